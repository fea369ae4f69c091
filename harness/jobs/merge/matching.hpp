#pragma once

#include <unordered_map>

#include "codec/core/schema.hpp"
#include "harness/jobs/merge/court.hpp"

/// Which item of a side's list is which of the base's.
namespace tor::merging {

/// A row, a run of steps or an entry, as hashes.
struct Item {
  std::uint64_t content = 0;
  std::uint64_t key = 0;   ///< What it is found by; or else what people would know it by.
  std::uint64_t body = 0;  ///< All but that.
  Cell rank = 0;           ///< Orders keyed items that different sides add at one place.
};

using Items = std::vector<Item>;

/// Both lists are by the base's item.
struct Matching {
  std::vector<std::size_t> in_side;  ///< `none` if the side lacks it.
  std::vector<bool> doubtful;        ///< It could as well be another of the side's.
};

/// For items that have only their places. The matches are in ascending order.
Matching match_by_place(const Items& base, const Items& side);

/// For items that have keys, which may repeat. No match is doubtful.
Matching match_by_key(const Items& base, const Items& side);

/// For each of `side_size` items, the base's item that it matches.
std::vector<std::size_t> inverse_of(const Matching& matching, std::size_t side_size);

/// Where each hash lies, if it occurs just once.
class Occurrences {
 public:
  void add(std::uint64_t hash, std::size_t place);
  bool contains(std::uint64_t hash) const { return places_.contains(hash); }

  /// `none` if it is absent or repeated.
  std::size_t only(std::uint64_t hash) const;

 private:
  std::unordered_map<std::uint64_t, std::size_t> places_;
};

}  // namespace tor::merging
