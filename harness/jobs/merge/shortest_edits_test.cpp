#include "harness/jobs/merge/shortest_edits.hpp"

#include <algorithm>
#include <set>

#include "tests/support/codec.hpp"

namespace tor::test::shortest_edits {
namespace {

using List = std::vector<std::uint32_t>;
using Costs = std::vector<std::vector<std::size_t>>;

/// The textbook table: the distance from each start of `base` to each start of `side`.
Costs costs_of(const List& base, const List& side) {
  Costs costs(base.size() + 1, std::vector<std::size_t>(side.size() + 1));
  for (std::size_t x = 0; x <= base.size(); ++x) {
    for (std::size_t y = 0; y <= side.size(); ++y) {
      costs[x][y] = x == 0 || y == 0
                        ? x + y
                        : std::min({costs[x - 1][y] + 1, costs[x][y - 1] + 1,
                                    costs[x - 1][y - 1] + (base[x - 1] == side[y - 1] ? 0 : 1)});
    }
  }
  return costs;
}

TEST(ShortestEdits, AnItemIsSureJustIfEveryShortestScriptAgrees) {
  fixtures::Random random(5);
  const auto any_item = [&] { return static_cast<std::uint32_t>(random.below(3)); };
  for (int round = 0; round < 3000; ++round) {
    List base(random.between(1, 9));
    List side(random.between(1, 9));
    std::ranges::generate(base, any_item);
    std::ranges::generate(side, any_item);
    const Costs before = costs_of(base, side);
    const Costs after = costs_of({base.rbegin(), base.rend()}, {side.rbegin(), side.rend()});
    const merging::Matching found = merging::match_in_order(base, side);
    for (std::size_t x = 0; x < base.size(); ++x) {
      const std::vector<std::size_t>& rest = after[base.size() - x - 1];
      std::set<std::size_t> partners;
      for (std::size_t y = 0; y <= side.size(); ++y) {
        if (before[x][y] + 1 + rest[side.size() - y] == before.back().back())
          partners.insert(SIZE_MAX);
        if (y < side.size() &&
            before[x][y] + (base[x] == side[y] ? 0 : 1) + rest[side.size() - y - 1] ==
                before.back().back()) {
          partners.insert(y);
        }
      }
      SCOPED_TRACE(::testing::PrintToString(std::tuple(base, side, x)));
      ASSERT_TRUE(found.doubtful[x] || partners == std::set{found.in_side[x]});
      // A removal may be in doubt only for where it lies among insertions, which matters to none.
      ASSERT_TRUE(!found.doubtful[x] || partners.size() > 1 || partners.contains(SIZE_MAX));
    }
  }
}

}  // namespace
}  // namespace tor::test::shortest_edits
