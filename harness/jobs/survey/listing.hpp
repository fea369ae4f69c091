#pragma once

#include "harness/support/outcome.hpp"

namespace tor::survey {

/// Adds to the body a table of these keys of `rows`, which are objects. Unless `whole`, it stops
/// after the first rows and counts the rest.
void add_table(Outcome& outcome, const std::vector<std::string>& keys, const Json::Array& rows,
               bool whole = true);

}  // namespace tor::survey
