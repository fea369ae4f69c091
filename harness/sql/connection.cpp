#include "harness/sql/connection.hpp"

#include <sqlite3.h>

#include "harness/sql/functions.hpp"
#include "harness/support/failure.hpp"

namespace tor::sql {

Connection::Connection() : handle_(nullptr, sqlite3_close_v2) {
  sqlite3* opened = nullptr;
  const int code =
      sqlite3_open_v2(":memory:", &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  handle_.reset(opened);
  require_ok(code);
  // Otherwise a misspelt "column" is taken for a string.
  sqlite3_db_config(opened, SQLITE_DBCONFIG_DQS_DML, 0, nullptr);
  sqlite3_limit(opened, SQLITE_LIMIT_ATTACHED, 0);
  add_functions(*this);
}

void Connection::execute(const std::string& sql) const {
  require_ok(sqlite3_exec(get(), sql.c_str(), nullptr, nullptr, nullptr));
}

Statement Connection::prepare(const std::string& sql) const {
  sqlite3_stmt* statement = nullptr;
  require_ok(sqlite3_prepare_v2(get(), sql.c_str(), -1, &statement, nullptr));
  return {statement, sqlite3_finalize};
}

void Connection::require_ok(int code) const {
  if (code != SQLITE_OK) throw Failure("SQLite failed: {}", sqlite3_errmsg(get()));
}

}  // namespace tor::sql
