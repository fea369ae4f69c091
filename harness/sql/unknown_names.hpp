#pragma once

#include "harness/sql/table_shape.hpp"
#include "harness/sql/tokens.hpp"

namespace tor::sql {

/// A message for each constant that the statement compares with a column of names, or of their
/// numbers, and that the pages do not list. Such a comparison is silently never true.
///
/// sqlite3_vtab_rhs_value() would see only the plain terms of a WHERE: no IN, NOT, CASE or
/// `sum(op = 'x')`.
std::vector<std::string> unknown_names(const Token& statement,
                                       const std::vector<const TableShape*>& tables);

}  // namespace tor::sql
