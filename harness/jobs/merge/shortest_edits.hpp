#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tor::merging {

/// Which item of a side's list is which of the base's. Both vectors are by the base's item.
struct Matching {
  std::vector<std::size_t>
      in_side;                 ///< SIZE_MAX if the side lacks it, or nothing says which it is.
  std::vector<bool> doubtful;  ///< Another reasonable matching gives it another partner.
  bool renumbers = false;      ///< The side gives some of them other numbers.
};

/// Matches two lists of content numbers in their order. The reasonable matchings are those that
/// edit, insert and remove the fewest items, and an item is doubtful unless they all agree on it.
/// If one of them leaves every item at its number, that one is returned.
///
/// Time is near linear. A list with over a thousand changes is first cut at the items that occur
/// once in both lists. What is still too much to search is all doubtful.
Matching match_in_order(std::span<const std::uint32_t> base, std::span<const std::uint32_t> side);

}  // namespace tor::merging
