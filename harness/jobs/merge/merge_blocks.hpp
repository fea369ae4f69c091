#pragma once

#include "harness/jobs/merge/list_versions.hpp"

namespace tor::merging {

/// For an array of numbers that is one item of the tree. `rows` are the base's and the sides', and
/// `resolver` is among those. The result points into their bytes.
NumberBlock merge_blocks(const RowTree& tree, const std::vector<ItemRef>& rows,
                         const PlaceIn& place, const Resolver& resolver);

/// Whether a side adds or removes numbers of an array, or may have moved some.
bool may_reshape(const NumberBlock& base, const NumberBlock& side);

}  // namespace tor::merging
