#pragma once

#include "harness/jobs/merge/conflicts.hpp"

namespace tor::merging {

/// Merges the versions of a decoded file. The result points into them. A refused entry has no
/// rows, so it is carried.
Node merge_trees(const Layers& roots, const Resolver& resolver);

/// The version to take, of an entry that cannot be merged for this `reason`.
std::size_t choose_whole(const Layers& entries, std::string_view reason, const Resolver& resolver);

}  // namespace tor::merging
