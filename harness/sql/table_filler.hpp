#pragma once

#include "harness/sql/catalog.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace tor::sql {

using Statement = std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)>;

/// Throws Failure unless `code` says that a step of making or filling the tables went well.
void require_loaded(sqlite3* connection, int code);

/// Copies the rows of one schema into its SQLite table, which must exist.
class TableFiller {
 public:
  TableFiller(sqlite3* connection, const Schema& schema);

  /// The rows get the ids after `row_id`, which is moved past them.
  void add(const Table& table, const std::string& file, const std::string& entry,
           std::int64_t& row_id);

  std::uint64_t rows() const { return rows_; }

  /// The most text and bytes that one row has held.
  std::size_t longest_row() const { return longest_row_; }

 private:
  /// A statement that inserts this many rows.
  sqlite3_stmt* insert_of(std::size_t rows);
  void bind_row(sqlite3_stmt* insert, int& slot, const Table& table, std::size_t row);

  sqlite3* connection_;
  std::string name_;
  std::vector<RowColumn> columns_;
  std::map<std::size_t, Statement> inserts_;
  std::uint64_t rows_ = 0;
  std::size_t longest_row_ = 0;
};

}  // namespace tor::sql
