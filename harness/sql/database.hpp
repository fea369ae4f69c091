#pragma once

#include <list>

#include "harness/corpus/load.hpp"
#include "harness/sql/catalog.hpp"
#include "harness/sql/connection.hpp"
#include "harness/support/json.hpp"

namespace tor::sql {

struct VirtualTable;
class EntriesTable;

/// One read-only statement. It must not outlive its database.
struct Query {
  Statement statement;
  std::vector<std::string> columns;
  std::vector<const Schema*> schemas;  ///< Of the tables of rows that it reads.

  /// A message for each name, or number of one, that it looks for and that the pages do not list.
  std::vector<std::string> unknown_names;
};

struct Answer {
  std::vector<std::string> columns;
  std::vector<Json::Array> rows;  ///< Blobs are hex digits.
  std::uint64_t count = 0;        ///< Of all rows, whether kept or not.
};

/// A value of an answer as text. NULL is empty.
std::string value_text(const Json& value);

struct SelectOptions {
  std::size_t most_rows = std::numeric_limits<std::size_t>::max();  ///< The rest are only counted.
  bool bounded = false;  ///< Stop a statement that takes far more steps than its tables have rows.
};

/// The catalog's tables in SQLite. Prepare every query, then add the files, then select: only the
/// columns that the queries read are kept.
class Database {
 public:
  /// With `identities`, it takes only the entries that have one of them, or lie in one that has.
  explicit Database(const Catalog& catalog, std::vector<std::string> identities = {});
  ~Database();

  /// Throws Error. Its rows are read in file order, unless they may be `in_any_order`.
  Query prepare(std::string_view sql, bool in_any_order = false);

  /// Copies the rows of a file's accepted entries. Threads may call this together: the rows are
  /// ordered by `position`, not by arrival.
  void add(std::size_t position, const std::string& name, const Node& root);

  /// The same, for any source, and also fills `entries`. The workspace must outlive the database.
  void add(const Workspace& workspace, std::size_t position, const Source& source,
           const Loaded& loaded);

  bool reads_entries() const;
  std::uint64_t rows_in(const Schema& schema) const;

  /// Throws Error.
  Answer select(const Query& query, const SelectOptions& options = {});

 private:
  Statement compile(std::string_view sql) const;
  void require_exact_numbers(const Query& query) const;
  std::string explain_error(std::string_view sql) const;

  std::vector<std::string> identities_;
  std::list<VirtualTable> tables_;
  std::unique_ptr<EntriesTable> entries_;
  std::map<std::string, VirtualTable*> wanted_;  ///< The tables of rows that are read, by name.
  bool running_ = false;                         ///< Not compiling a statement that the user wrote.
  Connection connection_;
};

}  // namespace tor::sql
