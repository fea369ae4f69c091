#pragma once

#include <set>

#include "codec/core/registry.hpp"

namespace tor::version_1 {

/// The pages of version 1 rows, written so that they mean today what they did then. None if
/// `registry`, which was loaded from them, needs no change.
///
/// - The spelling of a cell could decide whether an array of numbers got a table of its own:
///   `u8[w*h]` did beside `Item[w * h]`. Today such an array is a column. Each that has one of the
///   `tables` which the rows are in gets it again.
/// - `char[8]` kept the NULs inside its text, as `char[8] with 00` does today.
std::vector<PageText> converted_pages(const Registry& registry, const std::vector<PageText>& pages,
                                      std::set<std::string> tables);

}  // namespace tor::version_1
