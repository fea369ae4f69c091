#pragma once

#include <set>

#include "codec/core/registry.hpp"

namespace tor::version_1 {

/// In version 1 the spelling of a cell could decide whether an array of numbers got a table of its
/// own: `u8[w*h]` did beside `Item[w * h]`. Today such an array is a column. Given the `tables`
/// that an export lists, this returns its pages with each such array written so that it has its
/// table again. It returns none if `registry`, which was loaded from those pages, needs no such
/// change.
std::vector<PageText> pages_with_own_tables(const Registry& registry,
                                            const std::vector<PageText>& pages,
                                            std::set<std::string> tables);

}  // namespace tor::version_1
