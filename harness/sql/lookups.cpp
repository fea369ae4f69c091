#include "harness/sql/lookups.hpp"

#include <sqlite3.h>

#include "codec/base/text.hpp"

namespace tor::sql {
namespace {

bool is_equality(int comparison) {
  return comparison == SQLITE_INDEX_CONSTRAINT_EQ || comparison == SQLITE_INDEX_CONSTRAINT_IS;
}

bool is_upper_bound(int comparison) {
  return comparison == SQLITE_INDEX_CONSTRAINT_LT || comparison == SQLITE_INDEX_CONSTRAINT_LE;
}

bool is_bound(int comparison) {
  return is_upper_bound(comparison) || comparison == SQLITE_INDEX_CONSTRAINT_GT ||
         comparison == SQLITE_INDEX_CONSTRAINT_GE;
}

Value value_of(sqlite3_value* value) {
  const int type = sqlite3_value_type(value);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_INTEGER) return static_cast<std::int64_t>(sqlite3_value_int64(value));
  if (type == SQLITE_FLOAT) return sqlite3_value_double(value);
  const auto* const data = type == SQLITE_TEXT
                               ? sqlite3_value_text(value)
                               : static_cast<const std::uint8_t*>(sqlite3_value_blob(value));
  const ByteSpan bytes(data, static_cast<std::size_t>(sqlite3_value_bytes(value)));
  return type == SQLITE_BLOB ? Value(bytes) : Value(as_text(bytes));
}

/// What the cells of a column must be to equal `value`. Nothing where SQLite might convert them.
std::optional<Value> key_value(Type column, sqlite3_value* value) {
  const int type = sqlite3_value_type(value);
  const bool is_number = type == SQLITE_INTEGER || type == SQLITE_FLOAT;
  if (column == Type::text || column == Type::name) {
    if (is_number) return std::nullopt;
  } else if (column == Type::u64) {
    if (type == SQLITE_FLOAT && sqlite3_value_double(value) >= 0x1p63) return std::nullopt;
  } else if (column != Type::bytes && type == SQLITE_TEXT) {
    // Converting the value itself would change it for the rest of the statement.
    const std::unique_ptr<sqlite3_value, void (*)(sqlite3_value*)> copy(sqlite3_value_dup(value),
                                                                        sqlite3_value_free);
    if (!copy) throw std::bad_alloc();
    if (sqlite3_value_numeric_type(copy.get()) != SQLITE_TEXT) return value_of(copy.get());
  }
  return value_of(value);
}

}  // namespace

Type Lookups::type_of(int column) const {
  return column == row_id_column ? Type::integer : rows_.shape().columns[column].type();
}

void Lookups::plan(sqlite3_index_info& info) {
  constexpr double all_rows = 1 << 20;
  std::vector<std::pair<int, Constraint>> equalities;
  std::vector<std::pair<int, Constraint>> bounds;
  double rows_read = all_rows;
  double share_kept = 1;
  for (int at = 0; at < info.nConstraint; ++at) {
    const auto& offered = info.aConstraint[at];
    if (offered.usable == 0 || !(is_equality(offered.op) || is_bound(offered.op))) continue;
    const int column = offered.iColumn;
    const Constraint constraint{
        {column, !equal_any_case(sqlite3_vtab_collation(&info, at), "BINARY")}, offered.op};
    const auto source =
        column == row_id_column ? TableColumn::Source::cell : rows_.shape().columns[column].source;
    sqlite3_value* constant = nullptr;
    if (is_bound(offered.op)) {
      const bool on_entry = source == TableColumn::Source::entry && !constraint.key.loose;
      if (on_entry && sqlite3_vtab_rhs_value(&info, at, &constant) != SQLITE_OK) {
        bounds.emplace_back(at, constraint);
      }
    } else if (at >= 32 || sqlite3_vtab_in(&info, at, -1) != 0) {
      // SQLite says which constraints are an IN only for the first 32.
      // A lookup for each value of the list would take the rows out of file order.
      share_kept /= 2;
    } else {
      equalities.emplace_back(at, constraint);
      // So would one for each side of an OR, which SQLite would choose if constants made it cheap.
      if (sqlite3_vtab_rhs_value(&info, at, &constant) == SQLITE_OK) {
        share_kept /= 4;
      } else if (source != TableColumn::Source::cell) {
        rows_read /= 64;
      } else {
        rows_read /= type_of(column) == Type::integer ? 1024 : 512;
      }
    }
  }
  const bool by_range = rows_read == all_rows && !bounds.empty();
  if (by_range) rows_read /= 4;
  Plan plan;
  for (const auto& [at, constraint] : by_range ? bounds : equalities) {
    plan.constraints.push_back(constraint);
    info.aConstraintUsage[at].argvIndex = static_cast<int>(plan.constraints.size());
  }
  for (int at = 0; at < info.nConstraint && plan.file_match == 0; ++at) {
    const auto& offered = info.aConstraint[at];
    const bool is_match =
        offered.op == SQLITE_INDEX_CONSTRAINT_LIKE || offered.op == SQLITE_INDEX_CONSTRAINT_GLOB;
    if (offered.usable == 0 || !is_match || offered.iColumn == row_id_column ||
        rows_.shape().columns[offered.iColumn].source != TableColumn::Source::file) {
      continue;
    }
    plan.file_match = offered.op;
    if (in_any_order) rows_read /= 16;
    info.aConstraintUsage[at].argvIndex = static_cast<int>(plan.constraints.size()) + 1;
  }
  info.idxNum = static_cast<int>(plans_.size());
  info.estimatedCost = 1 + rows_read;
  info.estimatedRows = 1 + static_cast<sqlite3_int64>(rows_read * share_kept);
  plans_.push_back(std::move(plan));
}

std::optional<FoundRows> Lookups::find(int plan, std::span<sqlite3_value* const> values) {
  Plan& chosen = plans_.at(plan);
  // One pass is cheaper than an index, so only a second lookup builds one.
  if (chosen.constraints.empty() || !std::exchange(chosen.used, true)) return std::nullopt;
  values = values.first(chosen.constraints.size());
  for (std::size_t at = 0; at < values.size(); ++at) {
    const bool is_null = sqlite3_value_type(values[at]) == SQLITE_NULL;
    if (is_null && chosen.constraints[at].comparison != SQLITE_INDEX_CONSTRAINT_IS) {
      return FoundRows();
    }
  }
  return is_equality(chosen.constraints.front().comparison) ? find_equal(chosen, values)
                                                            : find_between(chosen, values);
}

std::vector<StoredRows::Span> Lookups::scan(int plan,
                                            std::span<sqlite3_value* const> values) const {
  const int match = plans_.at(plan).file_match;
  if (match == 0 || sqlite3_value_type(values.back()) != SQLITE_TEXT) return {{0, rows_.size()}};
  const std::string pattern(std::get<std::string_view>(value_of(values.back())));
  // SQLite refuses a pattern that could take too long, when it tests the first row.
  constexpr std::size_t longest_pattern = 1000;
  if (pattern.size() > longest_pattern) return {{0, rows_.size()}};
  return rows_.rows_of_files([&](const std::string& file) {
    return (match == SQLITE_INDEX_CONSTRAINT_LIKE
                ? sqlite3_strlike(pattern.c_str(), file.c_str(), 0)
                : sqlite3_strglob(pattern.c_str(), file.c_str())) == 0;
  });
}

std::vector<StoredRows::WantedCell> Lookups::wanted_cells(
    int plan, std::span<sqlite3_value* const> values) const {
  std::vector<StoredRows::WantedCell> wanted;
  const std::vector<Constraint>& constraints = plans_.at(plan).constraints;
  for (std::size_t at = 0; at < constraints.size(); ++at) {
    const auto& [key, comparison] = constraints[at];
    if (!is_equality(comparison) || key.column == row_id_column) continue;
    const TableColumn& column = rows_.shape().columns[key.column];
    const int type = sqlite3_value_type(values[at]);
    std::optional<Cell> cell;
    if (column.type() == Type::integer && type == SQLITE_INTEGER) {
      cell = sqlite3_value_int64(values[at]);
    } else if (column.type() == Type::name && type == SQLITE_TEXT && !key.loose) {
      cell = column.rules.names->number_of(std::get<std::string_view>(value_of(values[at])));
    }
    if (cell) wanted.push_back({key.column, *cell});
  }
  return wanted;
}

std::optional<FoundRows> Lookups::find_equal(const Plan& plan,
                                             std::span<sqlite3_value* const> values) {
  std::vector<KeyColumn> key;
  std::vector<Value> wanted;
  for (std::size_t at = 0; at < values.size(); ++at) {
    const KeyColumn& column = plan.constraints[at].key;
    if (const std::optional<Value> value = key_value(type_of(column.column), values[at])) {
      key.push_back(column);
      wanted.push_back(*value);
    }
  }
  if (key.empty()) return std::nullopt;
  return by_key_.try_emplace(key, rows_, key).first->second.find(wanted);
}

FoundRows Lookups::find_between(const Plan& plan, std::span<sqlite3_value* const> values) {
  if (!by_entry_) by_entry_.emplace(rows_, plan.constraints.front().key.column);
  FoundRows found = by_entry_->all();
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (sqlite3_value_type(values[at]) != SQLITE_TEXT) continue;
    const int comparison = plan.constraints[at].comparison;
    const auto [before, rest] = by_entry_->split(
        found, std::get<std::string_view>(value_of(values[at])),
        comparison == SQLITE_INDEX_CONSTRAINT_LE || comparison == SQLITE_INDEX_CONSTRAINT_GT);
    found = is_upper_bound(comparison) ? before : rest;
  }
  return found;
}

void Lookups::end_statement() {
  for (Plan& plan : plans_) plan.used = false;
  by_key_.clear();
  by_entry_.reset();
}

}  // namespace tor::sql
