#include "harness/sql/database.hpp"

#include <sqlite3.h>

#include <chrono>
#include <cmath>

#include "codec/base/text.hpp"
#include "harness/sql/entries_table.hpp"
#include "harness/sql/unknown_names.hpp"
#include "harness/sql/virtual_table.hpp"
#include "harness/sql/wide_numbers.hpp"

namespace tor::sql {
namespace {

constexpr std::string_view only_queries = "expected a SELECT: the tables are read-only";

int authorize(void* running, int action, const char* first, const char* second,
              const char* /*database*/, const char* /*view*/) {
  // SQLite asks this when it first meets a table-valued function. It refuses a real update itself.
  if (action == SQLITE_UPDATE && std::string_view(first) == "sqlite_master") return SQLITE_OK;
  if (action == SQLITE_PRAGMA && *static_cast<const bool*>(running)) {
    // Only a function such as pragma_table_info() compiles a PRAGMA in a running statement.
    const std::string_view pragma = first;
    return pragma.starts_with("table_") || pragma.ends_with("_list") ? SQLITE_OK : SQLITE_DENY;
  }
  if (action == SQLITE_FUNCTION) {
    const bool reaches_out =
        equal_any_case(second, "load_extension") || equal_any_case(second, "fts3_tokenizer");
    return reaches_out ? SQLITE_DENY : SQLITE_OK;
  }
  const bool reads = action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_RECURSIVE;
  return reads ? SQLITE_OK : SQLITE_DENY;
}

/// Steps decide, so that the verdict is the same on every machine. The clock is for statements
/// whose single steps are slow.
struct Budget {
  static constexpr int steps_per_call = 1000;

  explicit Budget(std::uint64_t rows)
      : calls(50'000 + 5 * rows),
        deadline(std::chrono::steady_clock::now() + std::chrono::seconds(60 + rows / 1000)) {}

  static int spend(void* self) {
    Budget& budget = *static_cast<Budget*>(self);
    return --budget.calls == 0 || std::chrono::steady_clock::now() > budget.deadline ? 1 : 0;
  }

  std::uint64_t calls;
  std::chrono::steady_clock::time_point deadline;
};

Json value_at(sqlite3_stmt* statement, int column) {
  const int type = sqlite3_column_type(statement, column);
  if (type == SQLITE_NULL) return {};
  if (type == SQLITE_INTEGER) return sqlite3_column_int64(statement, column);
  if (type == SQLITE_FLOAT) {
    const double value = sqlite3_column_double(statement, column);
    return std::isfinite(value) ? Json(value) : Json(value < 0 ? "-inf" : "inf");
  }
  const auto* const data = static_cast<const std::uint8_t*>(sqlite3_column_blob(statement, column));
  const ByteSpan bytes(data, static_cast<std::size_t>(sqlite3_column_bytes(statement, column)));
  return type == SQLITE_BLOB ? Json(to_hex(bytes)) : Json(as_text(bytes));
}

void fill(StoredRows& rows, const NameTable& names) {
  const std::vector<TableColumn>& columns = rows.shape().columns;
  const Schema schema{.columns = {columns.front().rules, columns.back().rules}};
  Table table(schema);
  for (const auto& [number, name] : names.names->by_number()) {
    table.add_row(
        {number, names.confidence.empty()
                     ? std::nullopt
                     : std::optional(table.store(as_bytes(name_of(names.confidence.at(name)))))});
  }
  for (std::size_t at = 0; at < columns.size(); ++at) rows.keep(at);
  rows.add(0, "", {{"", &table}});
}

/// SQLite offers a virtual table each column of `(a, b) IN (SELECT ...)` as a plain `=`, which
/// sqlite3_vtab_in() does not tell from a join. If the table takes it, SQLite compares without the
/// IN's collation and affinity, and so loses rows. `... IN (1)` has the same value and precedence,
/// and is not offered. `tokens` are those of `sql`.
void hide_row_value_lists(std::string& sql, const Token& tokens) {
  // From the end, so that the earlier tokens keep their places.
  for (std::size_t at = tokens.inside.size(); at-- > 0;) {
    // The list is in parentheses, or is a table, which may have arguments.
    const bool has_arguments =
        tokens[at].is_parentheses() && tokens[at - 1].is_name() && tokens[at - 2].is({"in"});
    const std::size_t in = at - (has_arguments ? 2 : 1);
    if (tokens[in].is({"in"}) && tokens[in - 1].is_parentheses() &&
        !tokens[at + 1].is_parentheses())
      sql.insert(tokens[at].end, " IN (1) ");
    hide_row_value_lists(sql, tokens[at]);
  }
}

}  // namespace

std::string value_text(const Json& value) {
  return value.is_null() ? "" : value.is_string() ? value.string() : value.dump();
}

Database::Database(const Catalog& catalog, std::vector<std::string> identities)
    : identities_(std::move(identities)) {
  for (const Schema* schema : catalog.schemas) tables_.emplace_back(TableShape(*schema));
  for (const NameTable& names : catalog.name_tables) {
    fill(tables_.emplace_back(TableShape(names)).rows, names);
  }
  entries_ =
      std::make_unique<EntriesTable>(tables_.emplace_back(EntriesTable::shape()).rows, identities_);
  // Sorting takes this many KiB, and then spills to a temporary file.
  connection_.execute("PRAGMA cache_size = -16384");
  for (VirtualTable& table : tables_) table.create_in(connection_);
  sqlite3_set_authorizer(connection_.get(), authorize, &running_);
}

Database::~Database() = default;

std::string Database::explain_error(std::string_view sql) const {
  const int code = sqlite3_errcode(connection_.get());
  if (code == SQLITE_INTERRUPT) return "stopped: it takes far more steps than its tables have rows";
  std::string message = sqlite3_errmsg(connection_.get());
  // SQLite refuses most changes to a virtual table before it asks the authorizer.
  if (code == SQLITE_AUTH || message.ends_with("may not be modified") ||
      message.find("virtual tables") != message.npos) {
    return std::string(only_queries);
  }
  // Newer versions of SQLite put a name in its double quotes, and add a hint of their own.
  if (const std::size_t hint = message.rfind("\" - should this be"); hint != message.npos)
    message.erase(hint).erase(message.find('"'), 1);
  const std::string missing = message.substr(message.find_last_of(" .") + 1);
  std::vector<std::string> known;
  if (message.starts_with("no such table")) {
    for (const VirtualTable& table : tables_) known.push_back(table.rows.shape().name);
  }
  const bool lacks_column = message.starts_with("no such column");
  if (lacks_column) {
    const std::string words = lower(sql);
    for (const VirtualTable& table : tables_) {
      const TableShape& shape = table.rows.shape();
      if (words.find(lower(shape.name)) == words.npos) continue;
      for (const TableColumn& column : shape.columns) known.push_back(column.name);
    }
  }
  if (const std::string near = suggestion(missing, known); !near.empty()) return message + near;
  if (lacks_column && sql.find(missing + '"') != sql.npos)
    return message + "; text goes in single quotes";
  const std::string start = lower(trim(sql));
  // Other shells list their tables in these ways.
  if (message.starts_with("no such table") || start.starts_with('.') ||
      start.starts_with("show ") || start.starts_with("describe ")) {
    return message + "; select name, sql from sqlite_schema lists the tables";
  }
  return message;
}

Statement Database::compile(std::string_view sql) const {
  const std::string text(sql);
  const char* rest = text.c_str();
  const auto next = [&] {
    sqlite3_stmt* statement = nullptr;
    if (sqlite3_prepare_v2(connection_.get(), rest, -1, &statement, &rest) != SQLITE_OK) {
      throw Error{explain_error(sql)};
    }
    return Statement(statement, sqlite3_finalize);
  };
  Statement statement = next();
  if (!statement) throw Error{"expected a SELECT, found no statement"};
  if (sqlite3_stmt_readonly(statement.get()) == 0 || sqlite3_column_count(statement.get()) == 0) {
    throw Error{std::string(only_queries)};
  }
  if (next()) throw Error{"expected one statement, found more"};
  return statement;
}

Query Database::prepare(std::string_view sql, bool in_any_order) {
  running_ = false;
  for (VirtualTable& table : tables_) {
    table.planned = false;
    table.lookups.in_any_order = in_any_order;
  }
  Query query{compile(sql)};
  query.columns.resize(sqlite3_column_count(query.statement.get()));
  for (int at = 0; at < std::ssize(query.columns); ++at)
    query.columns[at] = sqlite3_column_name(query.statement.get(), at);
  const Token tokens = tokens_of(sql);
  std::string rewritten(sql);
  hide_row_value_lists(rewritten, tokens);
  if (rewritten != sql) query.statement = compile(rewritten);
  std::vector<const TableShape*> read;
  for (VirtualTable& table : tables_) {
    if (!table.planned) continue;
    const TableShape& shape = table.rows.shape();
    read.push_back(&shape);
    if (shape.schema == nullptr) continue;
    query.schemas.push_back(shape.schema);
    wanted_[shape.name] = &table;
  }
  query.unknown_names = unknown_names(tokens, read);
  return query;
}

void Database::add(std::size_t position, const std::string& name, const Node& root) {
  const std::string file = name_in_sql(name);
  std::map<VirtualTable*, std::vector<EntryRows>> found;
  const auto gather = [&](const auto& self, const Node& node, bool identified) -> void {
    identified = identified || std::ranges::count(identities_, node.identity) > 0;
    for (const Table& table : node.content.tables) {
      const auto wanted = wanted_.find(table.schema().name);
      if (wanted == wanted_.end() || !identified || !node.refusals.empty()) continue;
      if (!table.empty()) found[wanted->second].push_back({file + node.entry, &table});
    }
    for (const Node& child : node.children) self(self, child, identified);
  };
  gather(gather, root, identities_.empty());
  for (auto& [table, entries] : found) table->rows.add(position, file, std::move(entries));
}

void Database::add(const Workspace& workspace, std::size_t position, const Source& source,
                   const Loaded& loaded) {
  if (loaded.tree) add(position, source.name, loaded.tree->root);
  if (reads_entries()) entries_->add(workspace, position, source, loaded);
}

bool Database::reads_entries() const {
  return wanted_.contains(std::string(EntriesTable::name));
}

std::uint64_t Database::rows_in(const Schema& schema) const {
  const auto found = wanted_.find(schema.name);
  return found == wanted_.end() ? 0 : found->second->rows.size();
}

void Database::require_exact_numbers(const Query& query) const {
  std::set<std::string> wide;
  for (const Schema* schema : query.schemas) {
    for (const TableColumn* column : wanted_.at(schema->name)->rows.wide_columns())
      wide.insert(lower(column->name));
  }
  if (!wide.empty()) require_exact_uses(tokens_of(sqlite3_sql(query.statement.get())), wide);
}

Answer Database::select(const Query& query, const SelectOptions& options) {
  constexpr std::size_t largest_answer = std::size_t{1} << 30;
  sqlite3* const connection = connection_.get();
  const Statement& statement = query.statement;
  std::size_t longest_row = entries_->largest_entry();
  for (VirtualTable& table : tables_) {
    table.rows.put_in_order();
    longest_row = std::max(longest_row, table.rows.longest_row());
  }
  require_exact_numbers(query);
  std::uint64_t rows = 0;
  for (const Schema* schema : query.schemas) rows += rows_in(*schema);
  Budget budget(rows);
  if (options.bounded) {
    sqlite3_progress_handler(connection, Budget::steps_per_call, Budget::spend, &budget);
    sqlite3_limit(connection, SQLITE_LIMIT_LENGTH,
                  static_cast<int>(std::min(largest_answer, (1 << 20) + 8 * longest_row)));
  }

  Answer answer{.columns = query.columns};
  const int width = sqlite3_column_count(statement.get());
  std::size_t size = 0;
  int code = SQLITE_OK;
  running_ = true;
  while (size <= largest_answer && (code = sqlite3_step(statement.get())) == SQLITE_ROW) {
    if (answer.count++ >= options.most_rows) continue;
    Json::Array& row = answer.rows.emplace_back();
    row.reserve(width);
    for (int at = 0; at < width; ++at) {
      row.push_back(value_at(statement.get(), at));
      size += sizeof(Json) + sqlite3_column_bytes(statement.get(), at);
    }
  }
  sqlite3_progress_handler(connection, 0, nullptr, nullptr);
  sqlite3_reset(statement.get());
  for (VirtualTable& table : tables_) table.lookups.end_statement();
  if (code == SQLITE_ROW) {
    throw Error{"the answer needs over 1 GiB; add a LIMIT, or use DuckDB on an export"};
  }
  if (code != SQLITE_DONE) throw Error{explain_error({})};
  return answer;
}

}  // namespace tor::sql
