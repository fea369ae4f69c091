#pragma once

#include <mutex>

#include "harness/sql/table_filler.hpp"
#include "harness/support/json.hpp"

namespace tor::sql {

/// A statement that is wrong, is not a query, or ran past its budget.
struct Error {
  std::string message;
};

struct Answer {
  std::vector<std::string> columns;
  std::vector<Json::Array> rows;  ///< Blobs are hex digits.
  std::uint64_t count = 0;        ///< Of all rows, whether kept or not.
};

struct SelectOptions {
  std::size_t most_rows = std::numeric_limits<std::size_t>::max();  ///< The rest are only counted.
  bool bounded = false;  ///< Stop a statement that takes far more steps than its tables have rows.
};

/// A temporary SQLite database, which spills to disk when it outgrows its cache. Every table of the
/// catalog exists, but only those that were asked for are filled.
class Database {
 public:
  /// With `identities`, it takes only the entries that have one of them, or lie in one that has.
  explicit Database(const Catalog& catalog, std::vector<std::string> identities = {});

  /// Makes add() fill the tables that `sql` reads. Throws Error, as select() would.
  void want(std::string_view sql);

  /// Adds the rows of a file's accepted entries. Threads may call this together: the rows are
  /// ordered by `position`, not by arrival.
  void add(std::size_t position, const std::string& name, const Node& root);

  /// Keeps a statement that looks rows up by `entry` from reading a whole table for each.
  /// Throws Error, as select() would.
  void index_entries_for(std::string_view sql);

  std::uint64_t rows_in(const Schema& schema) const;

  /// Runs one read-only statement. Throws Error.
  Answer select(std::string_view sql, const SelectOptions& options = {});

 private:
  void execute(const std::string& sql);
  void create(const Schema& schema);
  void create(const NameTable& table);
  Statement prepare_query(std::string_view sql);
  void add_node(const Node& node, const std::string& name, bool identified, std::int64_t& row_id);
  std::string explain_error(std::string_view sql) const;

  const Catalog& catalog_;
  std::vector<std::string> identities_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
  std::map<std::string, TableFiller> filled_;  ///< By table.
  bool guarded_ = false;
  std::mutex mutex_;
};

}  // namespace tor::sql
