#pragma once

#include "harness/jobs/merge/list_versions.hpp"
#include "harness/jobs/merge/shortest_edits.hpp"

namespace tor::merging {

/// One side's list, matched with the base's. docs/merging.md says which matchings are reasonable.
struct MatchedSide : Matching {
  std::size_t version = 0;
  std::vector<std::size_t> in_base;  ///< By the side's item.
  std::vector<std::uint32_t> keys;   ///< The same, if they have keys.
  bool keys_tell_apart = true;       ///< False if it is not clear which is which of a repeated key.

  /// By the base's item: what the side did to it lost a conflict.
  std::vector<bool> overruled;

  bool is_sure_of(std::size_t item) const { return in_side[item] != none && !doubtful[item]; }
};

/// One for each side that has the list.
std::vector<MatchedSide> match_sides(const ListVersions& lists);

}  // namespace tor::merging
