#include "tests/support/pages.hpp"

namespace tor::test {
namespace {

const Schema& schema_in(const BriefFormat& format, std::string_view file) {
  return *std::ranges::find(format.registry().find("t")->schemas(), file, &Schema::file);
}

TEST(PageSchemas, ListsOfOneCountAreParallelHoweverItIsSpelled) {
  const BriefFormat format(R"(#Root
    0~1~u8~n
    1~~Key[2 * n]~keys
    next~~Text[2*n]~texts
    #Key
    0~1~u8~id
    #Text
    0~~cstr~text)");
  for (const char* file : {"key", "text"}) {
    const std::vector<SharedCount>& counts = schema_in(format, file).links.at(0).shared_counts;
    ASSERT_EQ(counts.size(), 1U) << file;
    EXPECT_EQ(counts[0].name, "root.n");
    EXPECT_TRUE(counts[0].parallel);
  }
}

TEST(PageSchemas, TheNotesOfAParallelArrayBelongToTheRowsThatHoldIt) {
  const BriefFormat format(R"(#Root
    0~1~u8~n
    1~~u8[n]~flag~usually 0
    next~~Item[n]~items
    #Item
    0~1~u8~version~usually 1)");
  EXPECT_THAT(schema_in(format, "item").notes, ElementsAre("root.flag", "item.version"));
  EXPECT_THAT(schema_in(format, "root").notes, ElementsAre());
}

}  // namespace
}  // namespace tor::test
