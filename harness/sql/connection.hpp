#pragma once

#include <memory>
#include <string>

struct sqlite3;
struct sqlite3_stmt;

namespace tor::sql {

/// A statement that is wrong, is not a query, or ran past its budget.
struct Error {
  std::string message;
};

using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

/// A private SQLite database. Its methods are for the program's own SQL, and throw Failure.
class Connection {
 public:
  Connection();

  sqlite3* get() const { return handle_.get(); }
  void execute(const std::string& sql) const;
  Statement prepare(const std::string& sql) const;
  void require_ok(int code) const;

 private:
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> handle_;
};

}  // namespace tor::sql
