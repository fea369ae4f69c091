#pragma once

#include <set>

#include "harness/sql/connection.hpp"
#include "harness/sql/table_shape.hpp"

namespace tor::sql {

/// A constant that a statement compares with a column of names, or of their numbers.
struct Comparison {
  enum class Kind { value, like, glob };

  std::string column;  ///< In lower case.
  std::string constant;
  bool is_text = false;
  Kind kind = Kind::value;
};

/// Reads comparisons from the program that SQLite compiles a statement to, over empty tables in
/// which each column of names has a collation of its own. SQLite carries that through aliases and
/// subqueries to every instruction that compares the column.
///
/// sqlite3_vtab_rhs_value() would be simpler, but it sees only the plain terms of a WHERE: no IN,
/// NOT, CASE or `sum(op = 'x')`.
class ComparisonFinder {
 public:
  explicit ComparisonFinder(const std::vector<const TableShape*>& tables);

  /// `sql` must be one sound query.
  std::vector<Comparison> find(std::string_view sql) const;

  /// The name of one of the `wide` columns that it would get wrong, if any. See wide_numbers.hpp.
  std::string find_misuse(std::string_view sql, const std::set<const TableColumn*>& wide) const;

 private:
  Connection connection_;
  std::map<std::string, std::string, std::less<>> columns_;  ///< By collation.
  std::map<int, const TableShape*> tables_;                  ///< By root page.
};

}  // namespace tor::sql
