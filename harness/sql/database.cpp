#include "harness/sql/database.hpp"

#include <sqlite3.h>

#include <chrono>
#include <cmath>

#include "codec/base/text.hpp"
#include "harness/sql/mentions.hpp"
#include "harness/support/failure.hpp"

namespace tor::sql {
namespace {

constexpr std::string_view only_queries = "expected a SELECT: the tables are read-only";

int authorize(void* guarded, int action, const char* /*first*/, const char* second,
              const char* /*database*/, const char* /*view*/) {
  if (!*static_cast<const bool*>(guarded)) return SQLITE_OK;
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

std::string_view sqlite_type(const Column& column) {
  // Any affinity would turn the digits of a u64 above the range of INTEGER into a rounded REAL.
  if (column.type == Type::u64) return "";
  if (column.type == Type::integer) return "INTEGER";
  if (column.type == Type::f32 || column.type == Type::f64) return "REAL";
  return column.type == Type::bytes ? "BLOB" : "TEXT";
}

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

}  // namespace

Database::Database(const Catalog& catalog, std::vector<std::string> identities)
    : catalog_(catalog),
      identities_(std::move(identities)),
      connection_(nullptr, sqlite3_close_v2) {
  sqlite3* opened = nullptr;
  const int code = sqlite3_open_v2(
      "", &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(opened);
  require_loaded(opened, code);
  // Otherwise a misspelt "column" is taken for a string.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  sqlite3_limit(opened, SQLITE_LIMIT_ATTACHED, 0);
  execute("PRAGMA page_size = 16384; PRAGMA cache_size = -16384; PRAGMA journal_mode = OFF; BEGIN");
  for (const Schema* schema : catalog.schemas) create(*schema);
  for (const NameTable& table : catalog.name_tables) create(table);
  sqlite3_set_authorizer(opened, authorize, &guarded_);
}

void Database::execute(const std::string& sql) {
  guarded_ = false;
  require_loaded(connection_.get(),
                 sqlite3_exec(connection_.get(), sql.c_str(), nullptr, nullptr, nullptr));
}

void Database::create(const Schema& schema) {
  std::string columns = "file TEXT, entry TEXT";
  for (const RowColumn& column : columns_of(schema)) {
    columns += fmt::format(", {} {}", quote_name(column.name),
                           column.is_number ? "INTEGER" : sqlite_type(schema.columns[column.cell]));
  }
  execute(fmt::format("CREATE TABLE {} ({})", quote_name(schema.name), columns));
}

void Database::create(const NameTable& table) {
  const std::string name = quote_name(table.names->sql_table);
  std::string sql = fmt::format("CREATE TABLE {} ({} INTEGER, name TEXT, confidence TEXT);", name,
                                quote_name(table.names->sql_column));
  for (const auto& [number, text] : table.names->by_number()) {
    sql += fmt::format(
        "INSERT INTO {} VALUES ({}, {}, {});", name, number, quote_text(text),
        table.confidence.empty() ? "NULL" : quote_text(name_of(table.confidence.at(text))));
  }
  execute(sql);
}

std::string Database::explain_error(std::string_view sql) const {
  const int code = sqlite3_errcode(connection_.get());
  if (code == SQLITE_AUTH) return std::string(only_queries);
  if (code == SQLITE_INTERRUPT) return "stopped: it takes far more steps than its tables have rows";
  const std::string message = sqlite3_errmsg(connection_.get());
  const std::string missing = message.substr(message.find_last_of(" .") + 1);
  std::vector<std::string> known;
  if (message.starts_with("no such table")) known = catalog_.table_names();
  if (message.starts_with("no such column")) {
    for (const Schema* schema : schemas_mentioned(catalog_, sql)) {
      for (const RowColumn& column : columns_of(*schema)) known.push_back(column.name);
    }
  }
  return message + suggestion(missing, known);
}

Statement Database::prepare_query(std::string_view sql) {
  guarded_ = true;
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

void Database::want(std::string_view sql) {
  prepare_query(sql);
  for (const Schema* schema : schemas_mentioned(catalog_, sql)) {
    filled_.try_emplace(schema->name, connection_.get(), *schema);
  }
}

void Database::add(std::size_t position, const std::string& name, const Node& root) {
  constexpr int bits_for_rows = 36;
  const std::scoped_lock lock(mutex_);
  guarded_ = false;
  auto row_id = static_cast<std::int64_t>(position << bits_for_rows);
  add_node(root, path_text(name), identities_.empty(), row_id);
}

void Database::add_node(const Node& node, const std::string& name, bool identified,
                        std::int64_t& row_id) {
  identified = identified || std::ranges::count(identities_, node.identity) > 0;
  for (const Table& table : node.content.tables) {
    const auto found = filled_.find(table.schema().name);
    if (found == filled_.end() || !identified || !node.refusals.empty()) continue;
    found->second.add(table, name, name + node.entry, row_id);
  }
  for (const Node& child : node.children) add_node(child, name, identified, row_id);
}

void Database::index_entries_for(std::string_view sql) {
  // Sorting the rows would be most of the cost of a statement that only scans them once.
  prepare_query(sql);
  const std::string explain = fmt::format("EXPLAIN QUERY PLAN {}", sql);
  sqlite3_stmt* prepared = nullptr;
  sqlite3_prepare_v2(connection_.get(), explain.c_str(), -1, &prepared, nullptr);
  std::size_t steps = 0;
  for (const Statement plan(prepared, sqlite3_finalize); sqlite3_step(plan.get()) == SQLITE_ROW;)
    ++steps;
  if (steps == 1) return;
  for (const Schema* schema : schemas_mentioned(catalog_, sql)) {
    execute(fmt::format("CREATE INDEX IF NOT EXISTS {} ON {} (entry)",
                        quote_name(schema->name + " by entry"), quote_name(schema->name)));
  }
}

std::uint64_t Database::rows_in(const Schema& schema) const {
  const auto found = filled_.find(schema.name);
  return found == filled_.end() ? 0 : found->second.rows();
}

Answer Database::select(std::string_view sql, const SelectOptions& options) {
  constexpr std::size_t largest_answer = std::size_t{1} << 30;
  sqlite3* const connection = connection_.get();
  sqlite3_progress_handler(connection, 0, nullptr, nullptr);
  const Statement statement = prepare_query(sql);
  std::uint64_t rows = 0;
  for (const Schema* schema : schemas_mentioned(catalog_, sql)) rows += rows_in(*schema);
  Budget budget(rows);
  if (options.bounded) {
    sqlite3_progress_handler(connection, Budget::steps_per_call, Budget::spend, &budget);
    std::size_t longest_row = 0;
    for (const auto& [table, filled] : filled_)
      longest_row = std::max(longest_row, filled.longest_row());
    sqlite3_limit(connection, SQLITE_LIMIT_LENGTH,
                  static_cast<int>(std::min(largest_answer, (1 << 20) + 8 * longest_row)));
  }

  Answer answer;
  const int width = sqlite3_column_count(statement.get());
  for (int at = 0; at < width; ++at) {
    answer.columns.emplace_back(sqlite3_column_name(statement.get(), at));
  }
  std::size_t size = 0;
  int code = SQLITE_OK;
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
  if (code == SQLITE_ROW) {
    throw Error{"the answer needs over 1 GiB; add a LIMIT, or use DuckDB on an export"};
  }
  if (code != SQLITE_DONE) throw Error{explain_error(sql)};
  return answer;
}

}  // namespace tor::sql
