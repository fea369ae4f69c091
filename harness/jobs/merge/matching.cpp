#include "harness/jobs/merge/matching.hpp"

#include <algorithm>
#include <iterator>
#include <map>
#include <optional>
#include <set>

namespace tor::merging {
namespace {

/// Sorted, and with repeats.
using Features = std::vector<std::uint64_t>;

std::size_t count_in(const Features& features, std::uint64_t one) {
  return std::ranges::equal_range(features, one).size();
}

Features without(const Features& features, const Features& others) {
  Features rest;
  std::ranges::set_difference(features, others, std::back_inserter(rest));
  return rest;
}

Features in_both(const Features& features, const Features& others) {
  Features both;
  std::ranges::set_intersection(features, others, std::back_inserter(both));
  return both;
}

class SideMatcher {
 public:
  SideMatcher(const ListVersions& lists, MatchedSide& side) : lists_(lists), side_(side) {}

  void match_by_order() {
    static_cast<Matching&>(side_) = match_in_order(contents(0), contents(side_.version));
    invert();
    doubt_exchanges();
  }

  void match_by_key(const std::vector<std::uint32_t>& base_keys) {
    side_.in_side.assign(base_keys.size(), none);
    side_.doubtful.resize(base_keys.size());
    repeated_.resize(base_keys.size());
    const std::vector<KeyedItem> left = sorted_by_key(base_keys);
    const std::vector<KeyedItem> right = sorted_by_key(side_.keys);
    auto other = right.begin();
    for (auto first = left.begin(), end = first; first != left.end(); first = end) {
      while (end != left.end() && end->first == first->first) ++end;
      while (other != right.end() && other->first < first->first) ++other;
      auto other_end = other;
      while (other_end != right.end() && other_end->first == first->first) ++other_end;
      if (end - first == 1 && other_end - other == 1) {
        side_.in_side[first->second] = other->second;
      } else if (other != other_end) {
        match_repeats({first, end}, {other, other_end});
      }
    }
    invert();
    doubt_exchanges();
    for (std::size_t item = 0; item < base_keys.size(); ++item) {
      if (repeated_[item] && side_.doubtful[item]) side_.keys_tell_apart = false;
      if (side_.in_side[item] != none && side_.in_side[item] != item) side_.renumbers = true;
    }
  }

 private:
  using KeyedItem = std::pair<std::uint32_t, std::size_t>;

  static std::vector<KeyedItem> sorted_by_key(const std::vector<std::uint32_t>& keys) {
    std::vector<KeyedItem> items;
    items.reserve(keys.size());
    for (const std::uint32_t key : keys) items.emplace_back(key, items.size());
    std::ranges::sort(items);
    return items;
  }

  std::vector<std::uint32_t> contents(std::size_t version) const {
    std::vector<std::uint32_t> all(lists_.size(version));
    for (std::size_t item = 0; item < all.size(); ++item) all[item] = lists_.content(version, item);
    return all;
  }

  /// For the items of one key. Unless they are unchanged and all different, only the order of the
  /// whole list can tell which is which.
  void match_repeats(std::span<const KeyedItem> before, std::span<const KeyedItem> after) {
    std::set<std::uint32_t> seen;
    const bool unchanged = std::ranges::equal(before, after, [&](KeyedItem one, KeyedItem other) {
      const std::uint32_t content = lists_.content(0, one.second);
      return content == lists_.content(side_.version, other.second) && seen.insert(content).second;
    });
    if (!unchanged && !by_order_) by_order_ = match_in_order(contents(0), contents(side_.version));
    for (std::size_t at = 0; at < before.size(); ++at) {
      const auto [key, item] = before[at];
      const std::size_t own = unchanged ? after[at].second : by_order_->in_side[item];
      const bool same_key = own != none && side_.keys[own] == key;
      repeated_[item] = true;
      side_.in_side[item] = same_key ? own : none;
      side_.doubtful[item] =
          !unchanged && (by_order_->doubtful[item] || (own != none && !same_key));
    }
  }

  void invert() {
    side_.in_base.assign(lists_.size(side_.version), none);
    for (std::size_t item = 0; item < side_.in_side.size(); ++item) {
      if (side_.in_side[item] != none) side_.in_base[side_.in_side[item]] = item;
    }
  }

  bool is_edited(std::size_t item) const {
    return side_.in_side[item] != none &&
           lists_.content(0, item) != lists_.content(side_.version, side_.in_side[item]);
  }

  /// Whether the base's item is surely in the side, and unchanged. `none` is not.
  bool is_untouched(std::size_t item) const {
    return item != none && side_.is_sure_of(item) && !is_edited(item);
  }

  /// A key of its own says which item it is, unless all the rest of it turns up under another.
  Features features(std::size_t version, std::size_t item, std::size_t base_item) const {
    const bool known = !repeated_.empty() && base_item != none && !repeated_[base_item];
    return known ? Features{lists_.body_hash(version, item)} : lists_.features(version, item);
  }
  Features before(std::size_t item) const { return features(0, item, item); }
  Features after(std::size_t own) const { return features(side_.version, own, side_.in_base[own]); }

  /// An item that seems edited may have been swapped or copied, if it lost something that another
  /// gained, or the reverse. It is still itself if it keeps what no other changed item has.
  void doubt_exchanges() {
    Features all_before;
    Features all_after;
    Features lost;
    Features gained;
    for (std::size_t item = 0; item < side_.in_side.size(); ++item) {
      if (is_untouched(item)) continue;
      const Features own = before(item);
      append(all_before, own);
      append(lost, side_.is_sure_of(item) ? without(own, after(side_.in_side[item])) : own);
    }
    for (std::size_t at = 0; at < side_.in_base.size() && !lost.empty(); ++at) {
      const std::size_t item = side_.in_base[at];
      if (is_untouched(item)) continue;
      const Features own = after(at);
      append(all_after, own);
      append(gained, item != none && side_.is_sure_of(item) ? without(own, before(item)) : own);
    }
    for (Features* all : {&lost, &gained}) std::ranges::sort(*all);
    const Features exchanged = in_both(lost, gained);
    if (exchanged.empty()) return;
    for (Features* all : {&all_before, &all_after}) std::ranges::sort(*all);

    std::multimap<std::uint64_t, std::size_t> passed_on;
    for (std::size_t item = 0; item < side_.in_side.size(); ++item) {
      const std::size_t own = side_.in_side[item];
      if (own == none ? !repeated_.empty() || side_.renumbers : !is_edited(item)) continue;
      const Features was = before(item);
      const Features is = own == none ? Features() : after(own);
      const auto is_its_alone = [&](std::uint64_t one) {
        return count_in(all_before, one) == 1 && count_in(all_after, one) == 1;
      };
      if (!side_.doubtful[item] && std::ranges::any_of(in_both(was, is), is_its_alone)) continue;
      // An item that a key identifies may well be made like another.
      const bool known = !repeated_.empty() && !repeated_[item];
      for (const std::uint64_t one : known ? Features() : without(is, was))
        side_.doubtful[item] = side_.doubtful[item] || count_in(exchanged, one) > 0;
      for (const std::uint64_t one : without(was, is)) {
        if (count_in(exchanged, one) == 0) continue;
        side_.doubtful[item] = true;
        if (repeated_.empty()) passed_on.emplace(one, item);
      }
    }
    if (!passed_on.empty()) unmatch_moved(passed_on);
  }

  /// An item was moved if something that only it had in the whole list is now another's.
  void unmatch_moved(const std::multimap<std::uint64_t, std::size_t>& passed_on) {
    std::map<std::uint64_t, std::size_t> owners;
    for (std::size_t item = 0; item < side_.in_side.size(); ++item) {
      for (const std::uint64_t one : before(item)) {
        if (passed_on.contains(one)) ++owners[one];
      }
    }
    for (const auto& [feature, item] : passed_on) {
      if (owners[feature] != 1) continue;
      side_.in_side[item] = none;
      side_.renumbers = true;
    }
    invert();
  }

  const ListVersions& lists_;
  MatchedSide& side_;
  std::vector<bool> repeated_;  ///< By the base's item, if they have keys: its key repeats.
  std::optional<Matching> by_order_;
};

}  // namespace

std::vector<MatchedSide> match_sides(const ListVersions& lists) {
  std::vector<std::vector<std::uint32_t>> keys;
  if (lists.rules().has_keys) keys = lists.number_keys();
  std::vector<MatchedSide> sides;
  for (std::size_t version = 1; version < lists.version_count(); ++version) {
    if (!lists.has(version)) continue;
    MatchedSide& side = sides.emplace_back();
    side.version = version;
    side.overruled.resize(lists.size(0));
    if (keys.empty()) {
      SideMatcher(lists, side).match_by_order();
    } else {
      side.keys = std::move(keys[version]);
      SideMatcher(lists, side).match_by_key(keys[0]);
    }
  }
  return sides;
}

}  // namespace tor::merging
