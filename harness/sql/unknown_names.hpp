#pragma once

#include "harness/sql/comparisons.hpp"

namespace tor::sql {

/// A message for each constant that no column of that name in `tables` can hold, because the pages
/// do not list it. Such a comparison is silently never true.
std::vector<std::string> unknown_names(const std::vector<Comparison>& comparisons,
                                       const std::vector<const TableShape*>& tables);

}  // namespace tor::sql
