#include "codec/core/range_list.hpp"

#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

TEST(RangeList, GivesBackEachRangeAndKeepsTheFirstOfEachKind) {
  const Schema schema;
  fixtures::Random random(7);
  RangeList list;
  std::vector<Range> added;
  std::vector<Range> firsts;
  std::set<std::size_t> seen;
  for (std::size_t at = 0; at < 2000; ++at) {
    const std::size_t kind = random.below(240);
    Range& range = added.emplace_back(Range{at, kind % 5, static_cast<Use>(kind / 5 % 3),
                                            "field_" + std::to_string(kind / 15 % 4)});
    if (kind / 60 % 2 != 0) range.value = -static_cast<Cell>(at);
    if (kind / 120 != 0) range.schema = &schema;
    range.row = at;
    list.add(range);
    if (seen.insert(kind).second) firsts.push_back(range);
  }
  ASSERT_EQ(list.size(), added.size());
  for (std::size_t at = 0; at < added.size(); ++at) ASSERT_TRUE(list[at] == added[at]) << at;
  EXPECT_TRUE(list.kinds() == firsts);
}

}  // namespace
}  // namespace tor::test
