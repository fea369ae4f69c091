#include <fmt/core.h>

#include <unordered_map>

#include "codec/base/text.hpp"
#include "harness/diff/align.hpp"
#include "harness/diff/cells.hpp"
#include "harness/diff/changes.hpp"
#include "harness/diff/excerpt.hpp"

namespace tor {
namespace {

bool is_key(const Table& table, std::size_t column) {
  return std::ranges::count(table.schema().key, column) > 0;
}

/// A table cut into units: single rows, or runs of steps.
class Units {
 public:
  Units(const Node& owner, const Table& rows)
      : node(owner), table(rows), step_(rows.schema().step_column()) {
    const std::vector<Column>& columns = table.schema().columns;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      if (columns[column].role == Role::data && !is_key(table, column))
        body_columns_.push_back(column);
    }
    for (std::size_t row = 0, end = table.size(); row < end; ++row) {
      if (row == 0 || !step_ || table[row][*step_] == 0) begin_unit(row);
      hashes[0].back() = mix_hash(hashes[0].back(), table.row_hash(row));
      hashes[2].back() = mix_hash(hashes[2].back(), body_hash(row));
    }
    starts.push_back(table.size());
  }

  std::uint64_t body_hash(std::size_t row) const {
    std::uint64_t hash = 0;
    for (const std::size_t column : body_columns_)
      hash = mix_hash(hash, cell_hash(table, row, column));
    return hash;
  }

  std::string name(std::size_t unit) const {
    const Schema& schema = table.schema();
    std::vector<std::string> words;
    if (schema.file != "rows") words.push_back(schema.name);
    for (const std::size_t column : schema.key) {
      const std::string value = table.show(starts[unit], column);
      const Column& key = schema.columns[column];
      words.push_back(key.type == Type::name || key.type == Type::text ? value
                                                                       : key.name + ' ' + value);
    }
    if (schema.key.empty() && !schema.single)
      words.push_back(fmt::format("{} {}", schema.unit, unit));
    return join(words, " ");
  }

  std::string name(std::size_t unit, std::size_t row) const {
    return step_ ? fmt::format("{} {} {}", name(unit), step_word(), row - starts[unit])
                 : name(unit);
  }

  std::string step_word() const { return step_ ? table.schema().columns[*step_].name : "row"; }

  std::string content(std::size_t row) const { return show_cells(table, row, body_columns_); }

  ChangeSite site(std::size_t row, std::optional<std::size_t> column = {}) const {
    return {&node, &table, row, column};
  }

  const Node& node;
  const Table& table;
  std::vector<std::size_t> starts;
  /// Of each unit: all of it, its key, and all but its key.
  std::vector<std::vector<std::uint64_t>> hashes{3};

 private:
  void begin_unit(std::size_t row) {
    starts.push_back(row);
    for (auto& list : hashes) list.push_back(0);
    for (const std::size_t column : table.schema().key) {
      hashes[1].back() = mix_hash(hashes[1].back(), cell_hash(table, row, column));
    }
  }

  std::optional<std::size_t> step_;
  std::vector<std::size_t> body_columns_;
};

class TableComparison {
 public:
  TableComparison(const Units& a, const Units& b, Changes& changes)
      : a_(a), b_(b), changes_(changes) {}

  void run() {
    const std::vector<Pairing> pairs = pair_up(a_.hashes, b_.hashes);
    // A unit that is removed here and inserted there has only moved.
    std::unordered_map<std::uint64_t, std::array<std::size_t, 2>> lone;
    for (const auto [a, b] : pairs) {
      if (b == Pairing::none) ++lone[a_.hashes[0][a]][0];
      if (a == Pairing::none) ++lone[b_.hashes[0][b]][1];
    }
    const auto moved = [&](std::uint64_t hash) { return lone[hash][0] == lone[hash][1]; };
    for (const auto [a, b] : pairs) {
      if (a == Pairing::none) {
        whole_unit(1, b, moved(b_.hashes[0][b]) ? "moved" : "inserted");
      } else if (b != Pairing::none) {
        compare_units(a, b);
      } else if (!moved(a_.hashes[0][a])) {
        whole_unit(0, a, "removed");
      }
    }
  }

 private:
  const Units& side(std::size_t which) const { return which == 0 ? a_ : b_; }

  void add_row(std::size_t which, std::size_t row, const std::function<Change()>& describe) {
    changes_.add([&] {
      Change change = describe();
      change.entry = a_.node.entry;
      change.sites[which] = side(which).site(row);
      return change;
    });
  }

  void whole_unit(std::size_t which, std::size_t unit, std::string_view what) {
    const Units& units = side(which);
    const std::size_t first = units.starts[unit];
    add_row(which, first, [&] {
      const Schema& schema = units.table.schema();
      const std::string content = schema.step_column()
                                      ? counted(units.starts[unit + 1] - first, units.step_word())
                                      : units.content(first);
      return Change{.place = units.name(unit),
                    .message = fmt::format("{} {} ({})", what, schema.unit, content)};
    });
  }

  void compare_units(std::size_t a, std::size_t b) {
    compare_cells(a, a_.starts[a], b_.starts[b], true);
    const auto steps = [](const Units& units, std::size_t unit) {
      std::vector<std::vector<std::uint64_t>> hashes(2);
      for (std::size_t row = units.starts[unit]; row < units.starts[unit + 1]; ++row) {
        hashes[0].push_back(units.body_hash(row));
        hashes[1].push_back(0);
      }
      return hashes;
    };
    for (const Pairing step : pair_up(steps(a_, a), steps(b_, b))) {
      if (step.a != Pairing::none && step.b != Pairing::none) {
        compare_cells(a, a_.starts[a] + step.a, b_.starts[b] + step.b, false);
        continue;
      }
      const std::size_t which = step.a == Pairing::none ? 1 : 0;
      const std::size_t unit = which == 0 ? a : b;
      const std::size_t row = side(which).starts[unit] + std::min(step.a, step.b);
      add_row(which, row, [&] {
        return Change{.place = side(which).name(unit, row),
                      .message = fmt::format("{} {} ({})", which == 0 ? "removed" : "inserted",
                                             a_.step_word(), side(which).content(row))};
      });
    }
  }

  void compare_cells(std::size_t unit, std::size_t a, std::size_t b, bool keys) {
    const std::vector<Column>& columns = b_.table.schema().columns;
    for (std::size_t column = 0; column < columns.size(); ++column) {
      if (columns[column].role != Role::data || is_key(b_.table, column) != keys ||
          cell_hash(a_.table, a, column) == cell_hash(b_.table, b, column)) {
        continue;
      }
      changes_.add([&] {
        return Change{a_.node.entry,
                      keys ? a_.name(unit) : a_.name(unit, a),
                      columns[column].name,
                      show_transition(a_.table, a, b_.table, b, column),
                      {a_.site(a, column), b_.site(b, column)}};
      });
    }
  }

  const Units& a_;
  const Units& b_;
  Changes& changes_;
};

std::string shape_of(const Table& table) {
  std::vector<std::string> names;
  for (const Column& column : table.schema().columns) names.push_back(column.name);
  return fmt::format("{} ({})", table.schema().name, excerpt(join(names, ", "), 400));
}

}  // namespace

void compare_tables(const Node& a, const Node& b, Changes& changes) {
  if (compare_nested(a, b, changes)) return;
  // By the name of their file, which stays the same when a page renames a record.
  std::map<std::string, std::array<const Table*, 2>> tables;
  for (const Table& table : a.content.tables) tables[table.schema().file][0] = &table;
  for (const Table& table : b.content.tables) tables[table.schema().file][1] = &table;
  for (const auto& named : tables) {
    const Table* const before = named.second[0];
    const Table* const after = named.second[1];
    if ((before != nullptr ? before : after)->schema().only_positions()) continue;
    if (before != nullptr && after != nullptr &&
        before->schema().columns.size() == after->schema().columns.size()) {
      TableComparison(Units(a, *before), Units(b, *after), changes).run();
      continue;
    }
    changes.add([&] {
      return Change{a.entry, "", named.first,
                    fmt::format("{} -> {}", before != nullptr ? shape_of(*before) : "no table",
                                after != nullptr ? shape_of(*after) : "no table")};
    });
  }
}

}  // namespace tor
