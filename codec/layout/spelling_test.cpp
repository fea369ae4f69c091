// What a page means must not hang on how its cells are spelled, or on the names in another record.
#include <fmt/format.h>

#include "tests/support/pages.hpp"

namespace tor::test {
namespace {

TEST(PageSpelling, DoesNotDecideWhetherTwoCountsAreEqual) {
  for (const char* count : {"w * h", "w*h", "w × h", "(w * h)", "W * H"}) {
    const BriefFormat format(fmt::format(R"(#Root
      0~1~u8~w
      1~1~u8~h
      2~~u8[{}]~height
      next~~Tile[w * h]~tiles
      #Tile
      0~1~u8~kind)",
                                         count));
    EXPECT_EQ(format.rows("01 02 0A 0B 05 06"),
              "root {row:0,w:1,h:2}\ntile {root:0,kind:5,height:10}{root:0,kind:6,height:11}\n")
        << count;
  }
}

TEST(PageSpelling, DoesNotDecideWhetherTwoArraysHaveOneCondition) {
  const auto rows = [](const char* condition) {
    return BriefFormat(fmt::format(R"(#Root
      0~1~u8~f
      1~1~u8~n
      2~~u8[n] if {}~id
      next~~Item[n] if f & 1~items
      #Item
      0~1~u8~x)",
                                   condition))
        .rows("03 01 0A 05");
  };
  for (const char* condition : {"f & 1", "f&1", "(F & 0x1)"}) {
    EXPECT_EQ(rows(condition), "root {row:0,f:3}\nitem {root:0,x:5,id:10}\n") << condition;
  }
  EXPECT_EQ(rows("f & 2"), "root {row:0,f:3}\nid {root:0,id:10}\nitem {root:0,x:5}\n");
}

TEST(PageSpelling, DoesNotPartTheBitsOfAWord) {
  const std::string page = R"(#Root
    0~1~u8~f
    at f + 1~1~u8:0..3 if f & 1~low
    at f+1~1~u8:4..7 if {}~high)";
  EXPECT_EQ(BriefFormat(fmt::format(fmt::runtime(page), "f&1")).rows("01 00 21"),
            "root {low_found_at:2,low:1,high:2}\n_gaps {found_at:1,size:1}\n");
  EXPECT_THAT(page_error({brief_page(fmt::format(fmt::runtime(page), "f&2"))}),
              HasSubstr("the same \"if\""));
}

TEST(PageSpelling, BracketsInAValueDoNotMakeAnArrayOfColumns) {
  for (const char* value : {"a + 1", "(a + 1)"}) {
    const BriefFormat format(fmt::format("#Root\n0~1~u8~a\n1~2~u8[2]~b~{}", value));
    EXPECT_EQ(format.rows("01 02 02"), "root {a:1}\n") << value;
  }
}

TEST(PageSpelling, LetterCaseDoesNotHideAnArrayOfOffsets) {
  for (const char* offset : {"at starts", "at Starts", "AT (starts)"}) {
    const BriefFormat format(fmt::format("#Root\n0~2~u8[2]~starts\n{}~~cstr~lines", offset));
    EXPECT_EQ(format.rows("04 02 'a' 00 'b' 00"),
              "lines {root:0,lines:b,found_at:4}{root:0,lines:a,found_at:2}\n")
        << offset;
  }
}

TEST(PageSpelling, ANameInOneRecordLeavesTheColumnsOfAnother) {
  for (const char* name : {"length", "pos"}) {
    const BriefFormat format(fmt::format(R"(#Root
      0~2~u8[2]~pos
      2~~Item[1]~items
      #Item
      0~1~u8~{0}
      1~{0}~raw[]~data)",
                                         name));
    EXPECT_EQ(format.rows("07 08 01 AA"), "root {row:0,pos_0:7,pos_1:8}\nitem {root:0,data:aa}\n")
        << name;
  }
}

TEST(PageSpelling, AFieldMayBeNamedAfterAWordOfTheOffsetColumn) {
  EXPECT_EQ(BriefFormat("#Root\n0~2~u8[2]~next\nnext~1~u8~last").rows("01 02 03"),
            "root {next_0:1,next_1:2,last:3}\n");
}

TEST(PageSpelling, AnArrayStaysWholeForTheInnerRecordThatUsesIt) {
  for (const char* row : {"0~lengths~char[]~text", "0~~char[lengths]~text"}) {
    const BriefFormat format(
        fmt::format("#Root\n0~2~u8[2]~lengths\n2~~Item[2]~items\n#Item\n{}", row));
    EXPECT_EQ(format.rows("01 02 'abc'"), "item {root:0,text:a}{root:0,text:bc}\n") << row;
  }
}

TEST(PageSpelling, QuotedTextIsNoOperator) {
  const BriefFormat format("#Root\n0~1~char[1]~sign\n1~~u8 if sign == \"/\"~divisor");
  EXPECT_THAT(format.registry().find("t")->compiled_info().rules, ElementsAre("t.truncated"));
}

}  // namespace
}  // namespace tor::test
