#include "harness/diff/align.hpp"

#include <algorithm>
#include <span>

namespace tor {
namespace {

using Hashes = std::span<const std::uint64_t>;

/// Items `a` to `a_end` of one list stand where the other has `b` to `b_end`. Either can be empty.
struct Gap {
  std::size_t a = 0;
  std::size_t a_end = 0;
  std::size_t b = 0;
  std::size_t b_end = 0;
};

void add_gap(std::vector<Gap>& gaps, Gap gap) {
  if (!gaps.empty() && gaps.back().a_end == gap.a && gaps.back().b_end == gap.b) {
    gaps.back().a_end = gap.a_end;
    gaps.back().b_end = gap.b_end;
  } else {
    gaps.push_back(gap);
  }
}

/// Myers's shortest edit script, given up past a fixed number of edits.
bool align_few_edits(Hashes a, Hashes b, Gap within, std::vector<Gap>& gaps) {
  constexpr std::ptrdiff_t most_edits = 128;
  const auto width = static_cast<std::ptrdiff_t>(within.a_end - within.a);
  const auto height = static_cast<std::ptrdiff_t>(within.b_end - within.b);
  // reach[d][i] is how far along `a` d edits get, on the diagonal x - y = 2i - d.
  std::vector<std::vector<std::ptrdiff_t>> reach;
  const auto by_insertion = [&](std::ptrdiff_t d, std::ptrdiff_t i) {
    return i == 0 || (i != d && reach[d - 1][i - 1] < reach[d - 1][i]);
  };
  for (std::ptrdiff_t d = 0; d <= most_edits; ++d) {
    reach.emplace_back(d + 1);
    for (std::ptrdiff_t i = 0; i <= d; ++i) {
      std::ptrdiff_t x = d == 0               ? 0
                         : by_insertion(d, i) ? reach[d - 1][i]
                                              : reach[d - 1][i - 1] + 1;
      std::ptrdiff_t y = x - (2 * i - d);
      for (; x < width && y < height && a[within.a + x] == b[within.b + y]; ++y) ++x;
      reach[d][i] = x;
      if (x != width || y != height) continue;

      std::vector<Gap> edits;
      for (; d > 0; --d) {
        const bool inserted = by_insertion(d, i);
        if (!inserted) --i;
        const std::size_t at_a = within.a + reach[d - 1][i];
        const std::size_t at_b = within.b + reach[d - 1][i] - (2 * i - (d - 1));
        edits.push_back({at_a, at_a + (inserted ? 0 : 1), at_b, at_b + (inserted ? 1 : 0)});
      }
      std::for_each(edits.rbegin(), edits.rend(), [&](Gap edit) { add_gap(gaps, edit); });
      return true;
    }
  }
  return false;
}

std::vector<Pairing> anchors_within(Hashes a, Hashes b, Gap within) {
  const auto sorted = [](Hashes all, std::size_t from, std::size_t to) {
    std::vector<std::pair<std::uint64_t, std::size_t>> items;
    items.reserve(to - from);
    for (; from < to; ++from) items.emplace_back(all[from], from);
    std::ranges::sort(items);
    return items;
  };
  const auto is_unique = [](const auto& items, std::size_t at) {
    return (at == 0 || items[at - 1].first != items[at].first) &&
           (at + 1 == items.size() || items[at + 1].first != items[at].first);
  };
  const auto left = sorted(a, within.a, within.a_end);
  const auto right = sorted(b, within.b, within.b_end);
  std::vector<Pairing> shared;
  for (std::size_t at = 0, other = 0; at < left.size(); ++at) {
    while (other < right.size() && right[other].first < left[at].first) ++other;
    if (other < right.size() && right[other].first == left[at].first && is_unique(left, at) &&
        is_unique(right, other)) {
      shared.push_back({left[at].second, right[other].second});
    }
  }
  std::ranges::sort(shared, {}, &Pairing::a);

  std::vector<std::size_t> run_ends;
  std::vector<std::size_t> before(shared.size());
  for (std::size_t at = 0; at < shared.size(); ++at) {
    const auto place = std::ranges::lower_bound(run_ends, shared[at].b, {},
                                                [&](std::size_t end) { return shared[end].b; });
    before[at] = place == run_ends.begin() ? Pairing::none : place[-1];
    (place == run_ends.end() ? run_ends.emplace_back() : *place) = at;
  }
  std::vector<Pairing> anchors(run_ends.size());
  std::size_t at = run_ends.empty() ? Pairing::none : run_ends.back();
  for (auto slot = anchors.rbegin(); at != Pairing::none; at = before[at]) *slot++ = shared[at];
  return anchors;
}

void align_within(Hashes a, Hashes b, Gap gap, bool try_anchors, std::vector<Gap>& gaps) {
  for (; gap.a < gap.a_end && gap.b < gap.b_end && a[gap.a] == b[gap.b]; ++gap.a) ++gap.b;
  for (; gap.a < gap.a_end && gap.b < gap.b_end && a[gap.a_end - 1] == b[gap.b_end - 1];
       --gap.a_end) {
    --gap.b_end;
  }
  if (gap.a == gap.a_end && gap.b == gap.b_end) return;
  const bool one_sided = gap.a == gap.a_end || gap.b == gap.b_end;
  if (!one_sided && align_few_edits(a, b, gap, gaps)) return;
  if (one_sided || !try_anchors) return add_gap(gaps, gap);
  for (const Pairing anchor : anchors_within(a, b, gap)) {
    align_within(a, b, {gap.a, anchor.a, gap.b, anchor.b}, false, gaps);
    gap.a = anchor.a + 1;
    gap.b = anchor.b + 1;
  }
  align_within(a, b, gap, false, gaps);
}

void pair_within(const std::vector<std::vector<std::uint64_t>>& a,
                 const std::vector<std::vector<std::uint64_t>>& b, std::size_t way, Gap within,
                 std::vector<Pairing>& pairs) {
  if (way == a.size()) {
    for (std::size_t at = within.a; at < within.a_end; ++at) pairs.push_back({.a = at});
    for (std::size_t at = within.b; at < within.b_end; ++at) pairs.push_back({.b = at});
    return;
  }
  std::vector<Gap> gaps;
  align_within(a[way], b[way], within, true, gaps);
  gaps.push_back({within.a_end, within.a_end, within.b_end, within.b_end});
  for (const Gap& gap : gaps) {
    while (way > 0 && within.a < gap.a) {
      const Pairing pair{within.a++, within.b++};
      if (a[0][pair.a] != b[0][pair.b]) pairs.push_back(pair);
    }
    pair_within(a, b, way + 1, gap, pairs);
    within.a = gap.a_end;
    within.b = gap.b_end;
  }
}

}  // namespace

std::vector<Pairing> unique_anchors(Hashes a, Hashes b) {
  return anchors_within(a, b, {0, a.size(), 0, b.size()});
}

std::vector<Pairing> pair_up(const std::vector<std::vector<std::uint64_t>>& a,
                             const std::vector<std::vector<std::uint64_t>>& b) {
  std::vector<Pairing> pairs;
  pair_within(a, b, 0, {0, a.front().size(), 0, b.front().size()}, pairs);
  return pairs;
}

}  // namespace tor
