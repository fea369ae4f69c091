#include "harness/sql/comparisons.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include "codec/base/text.hpp"
#include "harness/sql/wide_numbers.hpp"

namespace tor::sql {
namespace {

/// EXPLAIN cannot stand before an empty statement.
std::string_view without_empty_statements(const Connection& connection, std::string_view sql) {
  std::size_t start = 0;
  for (std::size_t end = sql.find(';'); end != sql.npos; end = sql.find(';', end + 1)) {
    const std::string first(sql.substr(start, end + 1 - start));
    if (sqlite3_complete(first.c_str()) == 0) continue;
    if (connection.prepare(first)) break;
    start = end + 1;
  }
  return sql.substr(start);
}

Program compile(const Connection& connection, std::string_view sql) {
  const Statement listing =
      connection.prepare(fmt::format("EXPLAIN {}", without_empty_statements(connection, sql)));
  sqlite3_stmt* const row = listing.get();
  const auto text = [&](int column) {
    const unsigned char* const letters = sqlite3_column_text(row, column);
    return letters == nullptr ? "" : reinterpret_cast<const char*>(letters);
  };
  Program program;
  while (sqlite3_step(row) == SQLITE_ROW) {
    program.push_back({text(1), sqlite3_column_int(row, 2), sqlite3_column_int(row, 3),
                       sqlite3_column_int(row, 4), text(5)});
  }
  connection.require_ok(sqlite3_reset(row));
  return program;
}

/// By register. The first instruction jumps to where they are loaded, once for the whole run.
std::map<int, const Instruction*> constants_of(const Program& program) {
  std::map<int, const Instruction*> constants;
  for (const Instruction& step : std::span(program).subspan(program.front().p2)) {
    if (step.loads_constant()) {
      constants[step.p2] = &step;
    } else if (!step.is({"Transaction", "TableLock", "Goto", "Null", "Real", "Blob"})) {
      // They are parts of a calculation, such as 16 - 1.
      for (const int operand : {step.p1, step.p2, step.p3}) constants.erase(operand);
    }
  }
  return constants;
}

class ProgramReader {
 public:
  ProgramReader(Program program, const std::map<std::string, std::string, std::less<>>& columns,
                const std::map<int, const TableShape*>& tables)
      : program_(std::move(program)),
        constants_(constants_of(program_)),
        columns_(columns),
        tables_(tables) {}

  std::vector<Comparison> read() {
    for (std::size_t at = 1; at + 1 < program_.size(); ++at) {
      const Instruction& step = program_[at];
      if (step.is({"OpenRead", "OpenEphemeral"})) cursors_[step.p1] = &step;
      if (step.is({"Eq", "Ne"})) read_comparison(step);
      if (step.is({"Lt", "Le", "Gt", "Ge"})) read_between(at);
      if (step.is({"MakeRecord"})) read_list_item(at);
      if (step.is({"Function"})) read_pattern(at);
    }
    return std::move(found_);
  }

 private:
  void add(const std::string& column, const Instruction& load,
           Comparison::Kind kind = Comparison::Kind::value) {
    found_.push_back({column, load.is({"Integer"}) ? std::to_string(load.p1) : load.p4,
                      load.is({"String8"}), kind});
  }

  /// p4 is the collation and its encoding: "c3-8".
  void read_comparison(const Instruction& step) {
    const auto column = columns_.find(step.p4.substr(0, step.p4.find('-')));
    for (const int operand : {step.p1, step.p3}) {
      const auto constant = constants_.find(operand);
      if (column == columns_.end() || constant == constants_.end()) continue;
      add(column->second, *constant->second);
    }
  }

  /// Only BETWEEN tests two bounds without reading the column again.
  void read_between(std::size_t at) {
    const Instruction& low = program_[at];
    do {
      ++at;
    } while (program_[at].is({"ZeroOrNull", "Integer"}));
    const Instruction& high = program_[at];
    if (!high.is({"Le", "Gt"}) || !low.is({"Ge", "Lt"}) || high.p3 != low.p3) return;
    read_comparison(low);
    read_comparison(high);
  }

  /// The list of an IN is a temporary index. Its records have affinities in their p4, unlike those
  /// of a UNION.
  void read_list_item(std::size_t at) {
    const Instruction& record = program_[at];
    const Instruction& insert = program_[at + 1];
    if (record.p4.empty() || !insert.is({"IdxInsert"}) || !cursors_.contains(insert.p1)) return;
    const std::vector<std::string_view> collations = cursors_[insert.p1]->collations();
    while (program_[--at].loads_constant()) {
      const auto field = static_cast<std::size_t>(program_[at].p2 - record.p1);
      if (field >= collations.size()) continue;
      const auto column = columns_.find(collations[field]);
      if (column != columns_.end()) add(column->second, program_[at]);
    }
  }

  /// A function gets no collation, so the column is the one that was just read.
  void read_pattern(std::size_t at) {
    const Instruction& call = program_[at];
    const Instruction& load = program_[at - 1];
    const auto pattern = constants_.find(call.p2);
    if ((call.p4 != "like(2)" && call.p4 != "glob(2)") || pattern == constants_.end()) return;
    if (!load.is({"Column"}) || !cursors_.contains(load.p1)) return;
    const Instruction& opened = *cursors_[load.p1];
    if (!opened.is({"OpenRead"}) || !tables_.contains(opened.p2)) return;
    const TableColumn& column = tables_.at(opened.p2)->columns.at(load.p2);
    if (column.type() != Type::name) return;
    add(lower(column.name), *pattern->second,
        call.p4 == "like(2)" ? Comparison::Kind::like : Comparison::Kind::glob);
  }

  Program program_;
  std::map<int, const Instruction*> constants_;
  const std::map<std::string, std::string, std::less<>>& columns_;
  const std::map<int, const TableShape*>& tables_;
  std::map<int, const Instruction*> cursors_;  ///< What opened each.
  std::vector<Comparison> found_;
};

/// The statements are never run.
int compare_nothing(void* /*data*/, int /*size*/, const void* /*text*/, int /*other_size*/,
                    const void* /*other*/) {
  return 0;
}

}  // namespace

ComparisonFinder::ComparisonFinder(const std::vector<const TableShape*>& tables) {
  // A lookup in an index would take the place of a comparison.
  connection_.execute("PRAGMA automatic_index = OFF");
  for (const TableShape* table : tables) {
    TableShape marked = *table;
    for (TableColumn& column : marked.columns) {
      if (!column.rules.names) continue;
      const std::string collation = fmt::format("c{}", columns_.size());
      columns_[collation] = lower(column.name);
      connection_.require_ok(sqlite3_create_collation(connection_.get(), collation.c_str(),
                                                      SQLITE_UTF8, nullptr, compare_nothing));
      column.declaration += " COLLATE " + collation;
    }
    connection_.execute(marked.create_statement());
  }
  const Statement pages = connection_.prepare("SELECT rootpage FROM sqlite_schema ORDER BY rowid");
  for (const TableShape* table : tables) {
    sqlite3_step(pages.get());
    tables_[sqlite3_column_int(pages.get(), 0)] = table;
  }
}

std::vector<Comparison> ComparisonFinder::find(std::string_view sql) const {
  return ProgramReader(compile(connection_, sql), columns_, tables_).read();
}

std::string ComparisonFinder::find_misuse(std::string_view sql,
                                          const std::set<const TableColumn*>& wide) const {
  WideColumns columns;
  for (const auto& [page, table] : tables_) {
    for (const TableColumn& column : table->columns) {
      if (wide.contains(&column))
        columns[page][static_cast<int>(&column - table->columns.data())] = column.name;
    }
  }
  return misused_column(compile(connection_, sql), columns);
}

}  // namespace tor::sql
