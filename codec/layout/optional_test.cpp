// Pieces and views that are absent if they do not fit. The bytes are written by hand.
#include "tests/support/pages.hpp"

namespace tor::test {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::string_view optional_lists = R"(#Root
    ~~Item[2]~items
    #Item
    ~~u8~start
    at start, optional~~List~list
    #List
    ~~u8~count
    ~~Word[count]~words
    ~~u8~stop~0xFF
    #Word
    ~~cstr~text)";

TEST(Optional, AMisfitLeavesNoRowsAndItsBytesAreCarried) {
  const BriefFormat format(optional_lists);
  const std::string bytes = "02 06  01 'x' 00 EE  01 'y' 00 FF";
  EXPECT_THAT(format.rows(bytes), HasSubstr("text:y"));
  EXPECT_THAT(format.rows(bytes), Not(HasSubstr("text:x")));
  for (const bool ranges : {false, true}) {
    const Tree tree = format.read(bytes, {.ranges = ranges});
    // The four bytes of the list, and the offset that leads to them.
    EXPECT_EQ(tree.root.tally.carried, 5U);
    EXPECT_EQ(tree.root.tally.total(), 10U);
    ASSERT_EQ(tree.root.remarks.size(), 1U);
    EXPECT_THAT(tree.root.remarks[0].message, HasSubstr("items[0].list.stop: expected 0xff"));
  }
  EXPECT_TRUE(format.read("02 06  01 'x' 00 FF  01 'y' 00 FF").root.remarks.empty());
}

TEST(Optional, AnEditMovesNothingBesideAMisfit) {
  const BriefFormat format(optional_lists);
  const auto grown = [&](std::string_view bytes) {
    return format.edited(bytes, "word.jsonl", "\"x\"", "\"xx\"");
  };
  EXPECT_EQ(grown("02 06  01 'x' 00 FF  00 FF"), blob_of("02 07  01 'xx' 00 FF  00 FF"));
  EXPECT_THAT(grown("02 06  01 'x' 00 FF  00 EE"), HasSubstr("the edit moves what lay at 6"));
  EXPECT_THAT(grown("02 04  00 EE  01 'x' 00 FF"), HasSubstr("the edit moves what lay at 8"));
}

TEST(Optional, OnlyTheSubstreamOfAMisfitIsKeptStill) {
  const BriefFormat format(R"(#Root
    ~~cstr~title
    ~~u8~length
    ~length~substream Part~part
    #Part
    ~~u8~start
    ~~cstr~name
    at start, optional~~u32~extra)");
  const std::string bytes = "'t' 00 04  03 'n' 00 EE";
  EXPECT_EQ(format.edited(bytes, "root.json", "\"t\"", "\"tt\""),
            blob_of("'tt' 00 04  03 'n' 00 EE"));
  EXPECT_THAT(format.edited(bytes, "root.json", "\"n\"", "\"nn\""), HasSubstr("did not fit"));
}

TEST(Optional, WhatNeedsAMisfitHasNoValue) {
  const std::string page =
      "#Root\n~~u8~start\nat start, optional~~Head~head\n~~char[{}]~text\n"
      "#Head\n~~u8~length\n~~Cell[1]~cells\n#Cell\n~~u8~length";
  for (const char* length : {"head.length", "head.cells[0].length"}) {
    const BriefFormat format(fmt::format(fmt::runtime(page), length));
    EXPECT_THAT(format.rows("02 'a' 01 01"), HasSubstr("text:a"));
    EXPECT_THAT(format.refusal("02 'a' 01"), HasSubstr("no value for length"));
  }
}

TEST(Optional, APieceThatItLeadsToMustStillFit) {
  const BriefFormat format(R"(#Root
    ~~u8~start
    at start, optional~~Head~head
    #Head
    ~~u8~text_at
    at text_at~~char[2]~text)");
  EXPECT_THAT(format.refusal("01 02 'a'"), HasSubstr("head.text: expected 2 bytes"));
}

TEST(Optional, ALoopEndsAndTheRecordAroundAMisfitKeepsItsFields) {
  const BriefFormat format(R"(#Root
    ~~u8~first
    at first, optional, overlapping~~Node~node
    #Node
    ~~u8~next_at
    ~~u8~length
    at next_at, optional, overlapping~~Node~next
    ~~char[length]~text)");
  // The second node leads to itself in one, and to a node that is cut short in the other.
  for (const char* bytes : {"01  04 01 'a'  04 02 'bc'", "01  04 01 'a'  08 02 'bc'  00 09"}) {
    EXPECT_THAT(format.rows(bytes), HasSubstr("text:a"));
    EXPECT_THAT(format.rows(bytes), HasSubstr("text:bc"));
  }
  const Tree tree = format.read("01  04 01 'a'  04 02 'bc'");
  ASSERT_EQ(tree.root.remarks.size(), 1U);
  EXPECT_THAT(tree.root.remarks[0].message, HasSubstr("where the next around it starts"));
}

TEST(Optional, NeedsAPlaceOfItsOwn) {
  EXPECT_THROW(BriefFormat("#Root\n~~u8~start\nat start, optional~to next~char[]~text"), PageError);
  EXPECT_THROW(BriefFormat("#Root\n~~u8[2]~starts\nat starts, optional~~cstr~texts"), PageError);
}

}  // namespace
}  // namespace tor::test
