#include "harness/jobs/merge/matching.hpp"

#include <algorithm>
#include <array>
#include <numeric>

#include "harness/diff/align.hpp"

namespace tor::merging {
namespace {

using Hash = std::uint64_t Item::*;

/// The base's items `a` to `a_end` stand where the side has `b` to `b_end`.
struct Stretch {
  std::size_t a = 0;
  std::size_t a_end = 0;
  std::size_t b = 0;
  std::size_t b_end = 0;
};

Occurrences occurrences(const Items& items, Hash hash, std::size_t from, std::size_t to) {
  Occurrences found;
  for (; from < to; ++from) found.add(items[from].*hash, from);
  return found;
}

std::vector<std::vector<std::uint64_t>> contents_of(const Items& items) {
  std::vector<std::vector<std::uint64_t>> hashes(1);
  hashes[0].reserve(items.size());
  for (const Item& item : items) hashes[0].push_back(item.content);
  return hashes;
}

class PlaceMatcher {
 public:
  PlaceMatcher(const Items& base, const Items& side)
      : base_(base),
        side_(side),
        result_{std::vector(base.size(), none), std::vector<bool>(base.size())} {}

  Matching run() {
    const std::size_t shared = std::min(base_.size(), side_.size());
    std::size_t edits_in_place = 0;
    for (std::size_t at = 0; at < shared; ++at) edits_in_place += differs(at, at) ? 1 : 0;
    if (edits_in_place == 0) {
      pair_in_order({0, shared, 0, shared});
      return std::move(result_);
    }
    const std::size_t edits_aligned = align();
    // Among repeated items an alignment can find shifts where cells were only set.
    const std::size_t resized_by = std::max(base_.size(), side_.size()) - shared;
    if (edits_in_place + (resized_by == 0 ? 0 : resized_by + 1) <= edits_aligned) {
      pair_in_order({0, shared, 0, shared});
      for (std::size_t at = 0; at < shared; ++at)
        result_.doubtful[at] = resized_by > 0 && differs(at, at);
    } else {
      for (const Stretch& run : equal_runs_) pair_in_order(run);
      for (const Stretch& gap : gaps_) pair_gap(gap);
      doubt_shifted_repeats();
    }
    doubt_what_moved();
    return std::move(result_);
  }

 private:
  bool differs(std::size_t a, std::size_t b) const { return base_[a].content != side_[b].content; }

  /// Returns how many items were edited, added or removed.
  std::size_t align() {
    std::vector<bool> lone_a(base_.size());
    std::vector<bool> lone_b(side_.size());
    for (const Pairing lone : pair_up(contents_of(base_), contents_of(side_)))
      (lone.b == Pairing::none ? lone_a[lone.a] : lone_b[lone.b]) = true;
    std::size_t edits = 0;
    for (std::size_t a = 0, b = 0; a < base_.size() || b < side_.size();) {
      Stretch run{a, a, b, b};
      for (; a < base_.size() && b < side_.size() && !lone_a[a] && !lone_b[b]; ++a) ++b;
      equal_runs_.push_back({run.a, a, run.b, b});
      run = {a, a, b, b};
      while (a < base_.size() && lone_a[a]) ++a;
      while (b < side_.size() && lone_b[b]) ++b;
      gaps_.push_back({run.a, a, run.b, b});
      edits += std::max(a - run.a, b - run.b);
    }
    return edits;
  }

  void pair_in_order(const Stretch& stretch) {
    std::iota(result_.in_side.begin() + std::ptrdiff_t(stretch.a),
              result_.in_side.begin() + std::ptrdiff_t(stretch.a_end), stretch.b);
  }

  /// Where an edit lies beside an insertion, only a body or a key can tell which is which.
  void pair_gap(const Stretch& gap) {
    if (gap.a_end - gap.a == gap.b_end - gap.b) return pair_in_order(gap);
    if (gap.a == gap.a_end || gap.b == gap.b_end) return;
    const Occurrences bodies_before = occurrences(base_, &Item::body, gap.a, gap.a_end);
    const Occurrences bodies = occurrences(side_, &Item::body, gap.b, gap.b_end);
    const Occurrences keys_before = occurrences(base_, &Item::key, gap.a, gap.a_end);
    const Occurrences keys = occurrences(side_, &Item::key, gap.b, gap.b_end);
    std::size_t next = gap.b;
    for (std::size_t a = gap.a; a < gap.a_end; ++a) {
      const Item& item = base_[a];
      const std::size_t by_body =
          bodies_before.only(item.body) == a ? bodies.only(item.body) : none;
      const std::size_t by_key = keys_before.only(item.key) == a ? keys.only(item.key) : none;
      // Keys may have been numbered afresh, so they count only if the body is gone.
      const std::size_t b = bodies.contains(item.body) ? by_body : by_key;
      if (b == none || b < next) continue;
      result_.in_side[a] = b;
      next = b + 1;
    }
  }

  /// Items that were shifted are known only between those that are unlike any other.
  void doubt_shifted_repeats() {
    const Occurrences before = occurrences(base_, &Item::content, 0, base_.size());
    for (const Stretch& run : equal_runs_) {
      if (run.a == run.b) continue;
      const auto is_repeat = [&](std::size_t a) { return before.only(base_[a].content) == none; };
      std::size_t first = run.a;
      for (; first < run.a_end && is_repeat(first); ++first) result_.doubtful[first] = true;
      if (run.a_end == base_.size() && run.b_end == side_.size()) continue;
      for (std::size_t end = run.a_end; end > first && is_repeat(end - 1); --end)
        result_.doubtful[end - 1] = true;
    }
  }

  /// An item that seems edited may have moved, if what set it apart turns up in another.
  void doubt_what_moved() {
    const std::vector<std::size_t> in_base = inverse_of(result_, side_.size());
    for (const Hash hash : std::array{&Item::content, &Item::key, &Item::body}) {
      Occurrences arrived;
      for (std::size_t b = 0; b < side_.size(); ++b) {
        if (in_base[b] == none || base_[in_base[b]].*hash != side_[b].*hash)
          arrived.add(side_[b].*hash, b);
      }
      std::optional<Occurrences> before;
      for (std::size_t a = 0; a < base_.size(); ++a) {
        const std::size_t b = result_.in_side[a];
        const std::uint64_t own = base_[a].*hash;
        if (b == none || own == side_[b].*hash || !arrived.contains(own)) continue;
        // An item whose body is unchanged was only numbered afresh.
        if (hash == &Item::key && base_[a].body == side_[b].body && a != b) continue;
        if (!before) before = occurrences(base_, hash, 0, base_.size());
        if (before->only(own) == a) result_.doubtful[a] = true;
      }
    }
  }

  const Items& base_;
  const Items& side_;
  Matching result_;
  std::vector<Stretch> equal_runs_;
  std::vector<Stretch> gaps_;
};

using KeyedPlaces = std::vector<std::pair<std::uint64_t, std::size_t>>;

KeyedPlaces sorted_by_key(const Items& items) {
  KeyedPlaces places;
  places.reserve(items.size());
  for (const Item& item : items) places.emplace_back(item.key, places.size());
  std::ranges::sort(places);
  return places;
}

/// The items of the key at `next`, which it moves past them.
Items take_key(const Items& items, const KeyedPlaces& places, std::uint64_t key,
               std::size_t& next) {
  Items taken;
  for (; next < places.size() && places[next].first == key; ++next)
    taken.push_back(items[places[next].second]);
  return taken;
}

}  // namespace

void Occurrences::add(std::uint64_t hash, std::size_t place) {
  const auto [found, added] = places_.try_emplace(hash, place);
  if (!added) found->second = none;
}

std::size_t Occurrences::only(std::uint64_t hash) const {
  const auto found = places_.find(hash);
  return found == places_.end() ? none : found->second;
}

std::vector<std::size_t> inverse_of(const Matching& matching, std::size_t side_size) {
  std::vector<std::size_t> in_base(side_size, none);
  for (std::size_t a = 0; a < matching.in_side.size(); ++a) {
    if (matching.in_side[a] != none) in_base[matching.in_side[a]] = a;
  }
  return in_base;
}

Matching match_by_place(const Items& base, const Items& side) {
  return PlaceMatcher(base, side).run();
}

Matching match_by_key(const Items& base, const Items& side) {
  Matching result{std::vector(base.size(), none), std::vector<bool>(base.size())};
  const KeyedPlaces left = sorted_by_key(base);
  const KeyedPlaces right = sorted_by_key(side);
  for (std::size_t a = 0, b = 0; a < left.size();) {
    const std::uint64_t key = left[a].first;
    while (b < right.size() && right[b].first < key) ++b;
    const std::size_t first_a = a;
    const std::size_t first_b = b;
    const Items before = take_key(base, left, key, a);
    const Items after = take_key(side, right, key, b);
    if (before.size() == 1 && after.size() == 1) {
      result.in_side[left[first_a].second] = right[first_b].second;
      continue;
    }
    const Matching repeats = match_by_place(before, after);
    for (std::size_t at = 0; at < before.size(); ++at) {
      const std::size_t other = repeats.in_side[at];
      if (other == none || (repeats.doubtful[at] && before[at].content != after[other].content))
        continue;
      result.in_side[left[first_a + at].second] = right[first_b + other].second;
    }
  }
  return result;
}

}  // namespace tor::merging
