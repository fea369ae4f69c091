#pragma once

#include <map>

#include "harness/sql/program.hpp"

/// SQLite's integers end at 2^63 - 1, so a u64 beyond that is given as its digits. Those sort and
/// compare rightly under the collation below, but SQLite would round or clip them in a calculation.
namespace tor::sql {

inline constexpr std::string_view digits_collation = "digits";

/// The names of the columns that hold such a number, by their table's root page and their place.
using WideColumns = std::map<int, std::map<int, std::string>>;

/// Follows their values through a program. Returns the name of one that would give a wrong answer,
/// or else an empty string. In doubt it names the column.
std::string misused_column(const Program& program, const WideColumns& columns);

}  // namespace tor::sql
