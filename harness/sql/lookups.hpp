#pragma once

#include "harness/sql/row_index.hpp"

struct sqlite3_index_info;
struct sqlite3_value;

namespace tor::sql {

/// Keeps a statement that looks rows up from reading a whole table for each. SQLite tests every
/// row that it is given, so a lookup may find too many, but never too few.
class Lookups {
 public:
  explicit Lookups(const StoredRows& rows) : rows_(rows) {}

  /// SQLite's xBestIndex. Its costs do not depend on the rows, and so neither does the plan.
  void plan(sqlite3_index_info& info);

  /// The rows for a plan's values, or nothing if all must be read.
  std::optional<FoundRows> find(int plan, std::span<sqlite3_value* const> values);

  /// The rows to read where find() gives nothing: those of the files that the plan's pattern fits.
  std::vector<StoredRows::Span> scan(int plan, std::span<sqlite3_value* const> values) const;

  /// The cells that the rows of such a scan must have.
  std::vector<StoredRows::WantedCell> wanted_cells(int plan,
                                                   std::span<sqlite3_value* const> values) const;

  /// For the plans from now on: rows may leave file order, as when they are only counted. SQLite
  /// then scans each side of `file like 'a' or file like 'b'` apart, which passes over the other
  /// files.
  bool in_any_order = false;

  /// Frees the indexes.
  void end_statement();

 private:
  struct Constraint {
    KeyColumn key;
    int comparison = 0;  ///< One of SQLITE_INDEX_CONSTRAINT_...
  };
  struct Plan {
    std::vector<Constraint> constraints;  ///< All equalities, or all bounds on `entry`.
    int file_match = 0;  ///< LIKE or GLOB, if the last value is a pattern for `file`.
    bool used = false;
  };

  std::optional<FoundRows> find_equal(const Plan& plan, std::span<sqlite3_value* const> values);
  FoundRows find_between(const Plan& plan, std::span<sqlite3_value* const> values);
  Type type_of(int column) const;

  const StoredRows& rows_;
  std::vector<Plan> plans_;
  std::map<std::vector<KeyColumn>, KeyIndex> by_key_;
  std::optional<TextIndex> by_entry_;
};

}  // namespace tor::sql
