// Ukkonen's search for the shortest edit script, run from both ends so that it finds every one.
//
// A point (x, d) means that the first x items of the base became the first x + d of the side. The
// number d is its diagonal. An edit keeps to the diagonal, an insertion goes to the next one, and a
// removal to the one before.
#include "harness/jobs/merge/shortest_edits.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <ranges>

#include "harness/diff/align.hpp"

namespace tor::merging {
namespace {

using Contents = std::span<const std::uint32_t>;
using Index = std::ptrdiff_t;

/// What the matching that leaves every item at its number tells of the shortest one.
struct InPlace {
  InPlace(Contents base, Contents side) {
    std::vector<std::uint32_t> gone;
    std::vector<std::uint32_t> come;
    for (std::size_t at = 0; at < std::max(base.size(), side.size()); ++at) {
      if (at < base.size() && at < side.size() && base[at] == side[at]) continue;
      ++edits;
      if (at < base.size()) gone.push_back(base[at]);
      if (at < side.size()) come.push_back(side[at]);
    }
    std::ranges::sort(gone);
    std::ranges::sort(come);
    std::vector<std::uint32_t> novel;
    std::ranges::set_difference(come, gone, std::back_inserter(novel));
    most_removals = edits - std::ssize(novel);
  }

  Index edits = 0;

  /// Each novel item costs an edit or an insertion in any script, which leaves only so many.
  Index most_removals = 0;
};

/// For each number of edits and each diagonal, the greatest x that can be reached.
class Reach {
 public:
  /// False if that would take too long.
  template <class List>
  bool search(const List& base, const List& side, const InPlace& bound) {
    const Index size = std::ssize(base);
    const Index growth = std::ssize(side) - size;
    const Index most_points = (1 << 20) + 4 * (size + std::ssize(side));
    Index steps_left = 128 * (size + std::ssize(side)) + (1 << 22);
    for (Index edits = 0; steps_left > 0 && std::ssize(xs_) < most_points; ++edits) {
      const Index spare = bound.edits - edits;
      const Index low = std::max({-edits, -size, -bound.most_removals, growth - spare});
      const Index high =
          std::min({edits, size + growth, bound.most_removals + growth, growth + spare});
      rounds_.push_back({low, high, std::ssize(xs_)});
      for (Index d = low; d <= high; ++d) {
        const Index end = std::min(size, size + growth - d);
        const Index start =
            edits == 0
                ? 0
                : std::max({at(edits - 1, d) + 1, at(edits - 1, d + 1) + 1, at(edits - 1, d - 1)});
        Index x = std::min(start, end);
        while (x >= 0 && x < end && base[x] == side[x + d]) ++x;
        steps_left -= x - start;
        xs_.push_back(x < 0 ? unreached : x);
      }
      if (at(edits, growth) == size) return true;
    }
    return false;
  }

  Index distance() const { return std::ssize(rounds_) - 1; }
  auto diagonals(Index edits) const { return std::pair(rounds_[edits].low, rounds_[edits].high); }
  Index at(Index edits, Index d) const {
    const Round& round = rounds_[edits];
    return d < round.low || d > round.high ? unreached : xs_[round.first + d - round.low];
  }

 private:
  static constexpr Index unreached = -2;

  struct Round {
    Index low = 0;
    Index high = 0;
    Index first = 0;  ///< In `xs_`.
  };

  std::vector<Round> rounds_;
  std::vector<Index> xs_;
};

class OrderMatcher {
 public:
  OrderMatcher(Contents base, Contents side)
      : result{std::vector(base.size(), Pairing::none), std::vector<bool>(base.size())},
        base_(base),
        side_(side) {}

  /// `base` and `side` are parts of the whole lists.
  void match(Contents base, Contents side, bool may_cut) {
    if (base.empty() || side.empty()) return;
    const InPlace in_place(base, side);
    if (match_exactly(base, side, in_place) || (may_cut && cut_at_unique_items(base, side))) return;
    // Rows that shifted far would differ in most places, so scattered edits are searched in halves.
    if (base.size() == side.size() && 4 * in_place.edits <= std::ssize(base)) {
      const std::size_t half = base.size() / 2;
      match(base.first(half), side.first(half), false);
      return match(base.subspan(half), side.subspan(half), false);
    }
    result.renumbers = true;
    for (Index x = 0; x < std::ssize(base); ++x) result.doubtful[start_of(base) + x] = true;
  }

  Matching result;

 private:
  Index start_of(Contents base) const { return base.data() - base_.data(); }

  void pair(Contents base, Index x, Contents side, Index y) {
    const Index from = start_of(base) + x;
    const Index to = side.data() - side_.data() + y;
    result.in_side[from] = to;
    result.renumbers = result.renumbers || from != to;
  }

  bool match_exactly(Contents base, Contents side, const InPlace& in_place) {
    Reach forward;
    Reach backward;
    if (!forward.search(base, side, in_place) ||
        !backward.search(std::views::reverse(base), std::views::reverse(side), in_place)) {
      return false;
    }
    // A point lies on a shortest script if the edits before it and after it add up to the distance.
    const Index size = std::ssize(base);
    const Index growth = std::ssize(side) - size;
    std::vector<Index> lowest(size + 1, PTRDIFF_MAX);
    std::vector<Index> highest(size + 1, PTRDIFF_MIN);
    for (Index edits = 0; edits <= forward.distance(); ++edits) {
      const auto [low, high] = forward.diagonals(edits);
      for (Index d = low; d <= high; ++d) {
        const Index last = forward.at(edits, d);
        for (Index x = size - backward.at(forward.distance() - edits, growth - d); x <= last; ++x) {
          lowest[x] = std::min(lowest[x], d);
          highest[x] = std::max(highest[x], d);
        }
      }
    }
    const bool stays = forward.distance() == in_place.edits;
    result.renumbers = result.renumbers || !stays;
    for (Index x = 0; x < size; ++x) {
      const bool kept = highest[x] == lowest[x + 1];
      const bool removed = lowest[x] == highest[x] && lowest[x + 1] == highest[x + 1];
      result.doubtful[start_of(base) + x] = !kept && !removed;
      if (kept || (stays && x < std::ssize(side))) pair(base, x, side, kept ? x + highest[x] : x);
    }
    return true;
  }

  bool cut_at_unique_items(Contents base, Contents side) {
    const std::vector<Pairing> anchors =
        unique_anchors(std::vector<std::uint64_t>(base.begin(), base.end()),
                       std::vector<std::uint64_t>(side.begin(), side.end()));
    if (anchors.empty()) return false;
    Pairing next{0, 0};
    for (const auto [a, b] : anchors) {
      match(base.subspan(next.a, a - next.a), side.subspan(next.b, b - next.b), false);
      pair(base, static_cast<Index>(a), side, static_cast<Index>(b));
      next = {a + 1, b + 1};
    }
    match(base.subspan(next.a), side.subspan(next.b), false);
    return true;
  }

  Contents base_;
  Contents side_;
};

}  // namespace

Matching match_in_order(std::span<const std::uint32_t> base, std::span<const std::uint32_t> side) {
  OrderMatcher matcher(base, side);
  matcher.match(base, side, true);
  return std::move(matcher.result);
}

}  // namespace tor::merging
