#pragma once

#include <set>

#include "harness/sql/tokens.hpp"

/// SQLite's integers end at 2^63 - 1, so a u64 beyond that is given as its digits. Those sort and
/// compare rightly under the collation below, but SQLite would round or clip them in a calculation.
namespace tor::sql {

inline constexpr std::string_view digits_collation = "digits";

/// `columns` are the names, in lower case, of those that hold such a number. Throws Error unless
/// each use that the statement makes of them is one that is known to be exact.
void require_exact_uses(const Token& statement, const std::set<std::string>& columns);

}  // namespace tor::sql
