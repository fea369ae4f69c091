#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace tor {

/// An item of either list, or the two that stand for each other.
struct Pairing {
  static constexpr std::size_t none = SIZE_MAX;

  std::size_t a = none;
  std::size_t b = none;
};

/// The items that are not equal. `a` and `b` each hold one list of hashes for each way of matching:
/// the first is equality, and the rest pair up what is left, from the best way to the worst.
/// The result is minimal when there are few edits. With many it may not be, so that time stays near
/// linear.
std::vector<Pairing> pair_up(const std::vector<std::vector<std::uint64_t>>& a,
                             const std::vector<std::vector<std::uint64_t>>& b);

/// The longest ascending run of the items that occur once in each list, as in patience diff.
std::vector<Pairing> unique_anchors(std::span<const std::uint64_t> a,
                                    std::span<const std::uint64_t> b);

}  // namespace tor
