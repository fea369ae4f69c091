// Each form of the page language, on bytes written by hand.

#include "tests/support/pages.hpp"

namespace tor::test {
namespace {

TEST(PageLanguage, NumbersFollowThePagesByteOrderUnlessTheySayOtherwise) {
  const BriefFormat format(R"(Byte order: big
    #Root
    0~2~u16~big
    2~2~u16le~little
    4~2~i16~negative
    6~2~u16:0..3~low
    6~2~u16:4..15~high
    8~2~u8[2]~pair
    10~1~u8 as Kinds~known
    11~1~u8 as Kinds~unknown
    =Kinds
    1~sword)");
  EXPECT_EQ(format.rows("01 02 01 02 FF FE 12 34 05 06 01 09"),
            "root {big:258,little:513,negative:-2,low:4,high:291,pair_0:5,pair_1:6,known:sword,"
            "unknown:9}\n");
}

TEST(PageLanguage, FieldsWhoseNamesJoinAlikeKeepTheirOwnCells) {
  const BriefFormat format(R"(#Root
    0~1~u8~pos_x
    1~~Point~pos
    2~~Point~vel
    3~2~u8[2]~a
    5~1~u8~a_0
    #Point
    0~1~u8~x)");
  EXPECT_EQ(format.rows("01 02 03 04 05 06"),
            "root {pos_x:1,pos_x_u8:2,vel_x:3,a_0:4,a_1:5,a_0_u8:6}\n");
  EXPECT_EQ(format.edited("01 01 03 04 05 04", "root.json", "\"pos_x\":1", "\"pos_x\":9"),
            blob_of("09 01 03 04 05 04"));
}

TEST(PageLanguage, FieldsWhoseNamesJoinAlikeKeepTheirOwnRowsAndNotes) {
  const BriefFormat format(R"(#Root
    0~1~u8~bag_kind~usually 1
    1~~Item[1]~bag_items
    2~~Bag~bag
    #Bag
    0~1~u8~kind~usually 1
    1~~Item[1]~items
    #Item
    0~1~u8~n)");
  EXPECT_EQ(format.rows("02 07 03 08"),
            "item {root:0,field:bag_items,n:7}{root:0,field:bag_items_,n:8}\n");
}

TEST(PageLanguage, AConstantPlacedAtAFixedOffsetIdentifiesTheFormat) {
  const BriefFormat format(R"(#Root
    0~~cstr~name
    at 4~4~raw[4]~magic~"TEST")");
  const auto is_taken = [&](std::string_view bytes) {
    const Blob blob = blob_of(bytes);
    return !decode(format.registry(), "a.bin", as_bytes(blob), {}).root.carried();
  };
  EXPECT_TRUE(is_taken("'ab' 00 00 'TEST'"));
  EXPECT_FALSE(is_taken("'ab' 00 00 'BEST'"));
}

TEST(PageLanguage, FixedTextDropsItsNulsAndCountedTextKeepsThem) {
  const BriefFormat format(R"(#Root
    0~4~char[4]~fixed
    4~1~u8~length
    5~~char[length]~counted
    next~~cstr~ended
    next~rest~raw[]~more)");
  const std::string bytes = "'ab' 00 00 02 'c' 00 'de' 00 01 02";
  EXPECT_EQ(format.rows(bytes), "root {fixed:ab,counted:c\\u0000,ended:de,more:0102}\n");
  EXPECT_EQ(format.edited(bytes, "root.json", "c\\u0000", "long"),
            blob_of("'ab' 00 00 04 'long' 'de' 00 01 02"));
  EXPECT_THAT(format.edited(bytes, "root.json", "de\"", "d\\u0000e\""), HasSubstr("would end it"));
}

TEST(PageLanguage, ALinearCountIsDerivedAndAnyOtherIsChecked) {
  const BriefFormat format(R"(#Root
    0~1~u8~size
    1~1~u8~shift
    2~2 × size + 2~Item[]~items
    next~1 &lt;&lt; shift~raw[]~block
    #Item
    0~2~u16~n)");
  const std::string bytes = "00 01 07 00 AA BB";
  EXPECT_EQ(format.rows(bytes), "root {row:0,shift:1,block:aabb}\nitem {root:0,n:7}\n");
  EXPECT_EQ(format.edited(bytes, "item.jsonl", "\n", "\n{\"root\":0,\"n\":8}\n"),
            blob_of("01 01 07 00 08 00 AA BB"));
  EXPECT_THAT(format.edited(bytes, "root.json", "aabb", "aabbcc"), HasSubstr("1 << shift"));
}

TEST(PageLanguage, TwoUsesOfOneCountThatDisagreeAreBothNamed) {
  const BriefFormat format(R"(#Root
    0~1~u8~length
    1~~char[length]~first
    next~~char[length]~second)");
  const std::string why = format.edited("01 'ab'", "root.json", "\"a\"", "\"xy\"");
  EXPECT_THAT(why, HasSubstr("first"));
  EXPECT_THAT(why, HasSubstr("second"));
}

TEST(PageLanguage, ArraysEndAtBytesOrAtAnItem) {
  const BriefFormat format(R"(#Root
    0~~Item[] until FF FF~items
    next~~Part[] until last == 1~parts
    #Item
    0~2~u16~n
    #Part
    0~1~u8~last)");
  const std::string bytes = "01 00 FF 00 FF FF 00 01";
  EXPECT_EQ(format.rows(bytes),
            "item {root:0,n:1}{root:0,n:255}\npart {root:0,last:0}{root:0,last:1}\n");
  EXPECT_THAT(format.edited(bytes, "item.jsonl", "255", "65535"), HasSubstr("ends the array"));
  EXPECT_THAT(format.edited(bytes, "part.jsonl", "\"last\":0", "\"last\":1"),
              HasSubstr("last == 1"));
}

TEST(PageLanguage, ACaseHasItsOwnTableAndAnUnknownOneIsRefused) {
  const BriefFormat format(R"(#Root
    0~rest~Step[]~steps
    #Step
    0~1~u8~code
    1~~Operands by code~operands
    ?Operands
    1, 2~Jump
    3~nothing
    #Jump
    0~1~i8~by)");
  EXPECT_EQ(format.rows("03 02 FF"),
            "step {row:0,root:0,code:3}{row:1,root:0,code:2}\njump {step:1,by:-1}\n");
  EXPECT_EQ(format.refusal("03 09"),
            "t.operands at 2, steps[1].operands: expected a code that \"Operands\" has a case for, "
            "found 9 (0x9)");
}

TEST(PageLanguage, AConditionCanTestADerivedCount) {
  const BriefFormat format(R"(#Root
    0~1~u8~count
    1~~raw[2] if count == 0~marker~FF FF
    next~~u8 if count > 1~extra
    next~~Item[count]~items
    #Item
    0~1~u8~n)");
  EXPECT_EQ(format.rows("01 07"), "root {row:0,extra:null}\nitem {root:0,n:7}\n");
  EXPECT_EQ(format.edited("01 07", "item.jsonl", "{\"root\":0,\"n\":7}\n", ""),
            blob_of("00 FF FF"));
}

TEST(PageLanguage, ChecksumsGiveTheirPublishedCheckValues) {
  const BriefFormat format(R"(Byte order: big
    #Root
    0~4~char[4]~head
    4~5~char[5]~tail
    9~4~u32~crc~crc32(head..tail)
    13~4~u32~adler~adler32(head..tail)
    17~1~u8~small~sum8(head..tail)
    18~2~u16~sum~sum16(head..tail))");
  const std::string bytes = "'123456789' CB F4 39 26 09 1E 01 DE DD 01 DD";
  EXPECT_EQ(format.rows(bytes), "root {head:1234,tail:56789}\n");
  EXPECT_THAT(format.refusal("'123456788' CB F4 39 26 09 1E 01 DE DD 01 DD"),
              HasSubstr("t.crc at 9, crc: expected crc32(head..tail), which is 0x"));
}

TEST(PageLanguage, AnUnusualValueIsANoteWhileItHolds) {
  const BriefFormat format(R"(#Root
    0~1~u8~a
    1~1~u8~twice~usually 2 * a
    2~1~u8~b)");
  EXPECT_EQ(format.edited("03 06 00", "root.json", "\"a\":3", "\"a\":4"), blob_of("04 08 00"));
  EXPECT_EQ(format.edited("03 07 00", "root.json", "\"b\":0", "\"b\":1"), blob_of("03 07 01"));
  EXPECT_EQ(format.edited("03 07 00", "root.json", "\"a\":3", "\"a\":4"), blob_of("04 08 00"));
  EXPECT_EQ(encode_blob(format.read("03 07 00"), {.normalize = true}), blob_of("03 06 00"));
}

TEST(PageLanguage, PaddingFollowsAnEditAndOtherBytesThereAreKept) {
  const BriefFormat format(R"(#Root
    0~~cstr~name
    next~~pad 4~padding
    next~1~u8~last)");
  EXPECT_EQ(format.rows("'a' 00 EE EE 07"), "root {name:a,last:7}\n");
  EXPECT_EQ(format.edited("'a' 00 00 00 07", "root.json", "\"a\"", "\"abcd\""),
            blob_of("'abcd' 00 00 00 00 07"));
}

constexpr std::string_view scattered_strings = R"(#Root
  0~1~u8~count
  1~~u8[count]~offsets
  at offsets~~Line[count]~lines
  #Line
  0~~cstr~text)";

TEST(PageLanguage, PiecesKeepTheirOrderAndGapsWhileTheirOffsetsMove) {
  const BriefFormat format(scattered_strings);
  const std::string bytes = "02 06 03 'b' 00 EE 'a' 00";
  EXPECT_EQ(format.edited(bytes, "line.jsonl", "\"b\"", "\"bbb\""),
            blob_of("02 08 03 'bbb' 00 EE 'a' 00"));
  EXPECT_EQ(format.edited(bytes, "line.jsonl", "\n", "\n{\"root\":0,\"text\":\"new\"}\n"),
            blob_of("03 07 09 04 'b' 00 EE 'a' 00 'new' 00"));
}

TEST(PageLanguage, PiecesThatCoincideAreSharedWhileTheyAreEqual) {
  const BriefFormat format(scattered_strings);
  const std::string bytes = "02 03 03 'a' 00";
  EXPECT_EQ(format.edited(bytes, "line.jsonl", "\"a\"", "\"a\""), blob_of(bytes));
  EXPECT_EQ(format.edited(bytes, "line.jsonl", "\"a\"", "\"b\""),
            blob_of("02 03 05 'b' 00 'a' 00"));
  EXPECT_THAT(format.refusal("02 02 04 'ab' 00"), HasSubstr("t.overlap at 2, lines[0]"));
}

TEST(PageLanguage, AnEmptyPieceKeepsItsOffsetWhateverItIs) {
  const BriefFormat format(R"(#Root
    0~1~u8~start
    1~1~u8~length
    2~~cstr~name
    at start~length~raw[]~data)");
  EXPECT_EQ(format.edited("F0 00 'a' 00", "root.json", "\"a\"", "\"ab\""),
            blob_of("F0 00 'ab' 00"));
}

TEST(PageLanguage, NumbersWithTheCountOfRecordsAreAColumnOfThem) {
  const BriefFormat format(R"(#Root
    0~1~u8~count
    1~~u8[count]~id
    next~~Item[count]~items
    #Item
    0~1~u8~n)");
  EXPECT_EQ(format.rows("02 0A 0B 01 02"), "item {root:0,n:1,id:10}{root:0,n:2,id:11}\n");
}

TEST(PageLanguage, ANestedEntryIsDecodedThroughItsStream) {
  const BriefFormat format(R"(#Root
    0~1~u8~plain
    1~~entry via zlib[plain]~body)");
  // One stored block, by RFC 1950 and 1951.
  const std::string stream = "78 01 01 03 00 FC FF 'abc' 02 4D 01 27";
  const Tree tree = format.read("03 " + stream);
  ASSERT_EQ(tree.root.children.size(), 1U);
  EXPECT_EQ(as_text(tree.root.children[0].source), "abc");
  EXPECT_EQ(encode_blob(tree), blob_of("03 " + stream));
  EXPECT_THAT(format.refusal("04 " + stream), HasSubstr("t.body at 0"));
}

TEST(PageLanguage, ARefusalGivesPathOffsetExpectedAndFound) {
  const BriefFormat format(R"(#Root
    0~1~u8~count
    1~~Item[count]~items
    #Item
    0~1~u8~version~1 or 2~old_version
    1~1~u8~size
    2~size~Body~body
    #Body
    0~1~u8~n)");
  EXPECT_EQ(format.refusal("02 01 01 00 03 01 00"),
            "t.old_version at 4, items[1].version: expected 1 or 2, found 3");
  EXPECT_EQ(format.refusal("01 01 02 00 00"),
            "t.body at 3, items[0].body: expected it to use all of its 2 bytes, found 1 left over");
  EXPECT_THAT(format.refusal("01 01 09 00"), HasSubstr("t.truncated at 3, items[0].body"));
}

TEST(PageLanguage, ARefusalLeavesNullInEachCellThatWasNotRead) {
  const BriefFormat format(R"(#Root
    0~1~u8~first
    1~~Item[2]~items
    next~1~u8~last
    #Item
    0~1~u8~id
    1~1~u8~length
    2~~char[length]~text
    next~1~u8~after)");
  for (const bool ranges : {false, true}) {
    const Tree tree = format.read("07  01 01 'a' 05  02 09 'bc'", {.ranges = ranges});
    EXPECT_EQ(first_refusal(tree).field, "items[1].text");
    EXPECT_EQ(rows_text(tree.root.content.tables.at(0)), "{\"row\":0,\"first\":7,\"last\":null}\n");
    EXPECT_EQ(rows_text(tree.root.content.tables.at(1)), R"({"root":0,"id":1,"text":"a","after":5}
{"root":0,"id":2,"text":null,"after":null}
)");
  }
}

TEST(PageLanguage, TheRootsRecordCanLieInsideItself) {
  const BriefFormat format("#Node\n0~1~u8~label\n1~1~u8~count\n2~~Node[count]~children");
  EXPECT_EQ(format.rows("07 02 08 01 09 00 0A 00"),
            "node {row:0,label:7}\ninner_node {row:0,node:0,inner_node:null,label:8}"
            "{row:1,node:null,inner_node:0,label:9}{row:2,node:0,inner_node:null,label:10}\n");
}

TEST(PageLanguage, TablesNeedNoSpacesOrBlankLines) {
  const PageText page{"t", "t.md",
                      "## Root\n|Offset|Size|Type|Name|Value|\n|-|-|-|-|-|\n|||Inner|inner||\n"
                      "## Inner\n|Offset|Size|Type|Name|\n|-|-|-|-|\n|||u8|n|\n"};
  EXPECT_EQ(Registry({page}).find("t")->schemas().front().columns.front().name, "n");
}

TEST(PageLimits, HugeCountsEndlessRecursionAndEmptyItemsAreRefused) {
  const std::string huge = "FF FF FF FF FF FF FF 7F";
  EXPECT_THAT(BriefFormat("#Root\n0~8~u64~n\n8~~Item[n]~items\n#Item\n0~1~u8~x").refusal(huge),
              HasSubstr("t.truncated"));
  const std::string empty_item = "\n#Item\n0~~u8 if n == 0~x";
  EXPECT_THAT(BriefFormat("#Root\n0~8~u64~n\n8~~Item[n]~items" + empty_item).refusal(huge),
              HasSubstr("limit.steps"));
  EXPECT_THAT(BriefFormat("#Root\n0~1~u8~n\n1~rest~Item[]~items" + empty_item).refusal("01 01"),
              HasSubstr("the array has no end"));
  EXPECT_THAT(BriefFormat("#Root\n0~1~u8~to\nat to~~Root[1]~again").refusal("00"),
              HasSubstr("limit.depth"));
  EXPECT_THAT(BriefFormat("#Root\n0~8~u64~n\n8~n * n * n~raw[]~cube").refusal(huge),
              HasSubstr("overflow"));
}

TEST(PageErrors, GiveTheFileLineCauseAndNearestSpelling) {
  const auto error = [](std::string_view rows) {
    return page_error(
        {brief_page("#Root\n0~1~u8~count\n" + std::string(rows) + "\n#Item\n0~1~u8~n")});
  };
  const std::vector<std::pair<std::string_view, std::string_view>> faults{
      {"1~~Item[cuont]~items", "\"count\""},
      {"1~~Itme[count]~items", "\"Item\""},
      {"1~2~uint16~n", "\"u16\""},
      {"nxet~1~u8~n", "\"next\""},
      {"2~1~u8~n", "leaves a gap"},
      {"1~4~u16~n", "is 2 bytes, not 4"},
      {"1~1~u8~Count", "is repeated"},
      {"1~~Root~again", "holds itself"},
      {"1~1~u8~n~n + 1", "itself"},
      {"1~1~u8:0..3~n", "bit 4"},
      {"1~~raw[0][]~items", "no bytes"},
      {"1~~Item[later]~items\nnext~1~u8~later", "later"},
      {"1~~raw[size(entry)]~body", "only a Value"},
  };
  for (const auto& [rows, cause] : faults) {
    EXPECT_THAT(error(rows), ::testing::StartsWith("t.md:8: ")) << rows;
    EXPECT_THAT(error(rows), HasSubstr(cause)) << rows;
  }
}

TEST(PageLanguage, EntitiesAndInlineHtmlReadAsGitHubShowsThem) {
  const BriefFormat format(R"(#Root
    0~1~<code>u8</code>~<b>n</b><!-- a count -->
    1~n &times; 2~raw&#91;&#93;~data)");
  EXPECT_EQ(format.rows("01 AA BB"), "root {data:aabb}\n");
}

}  // namespace
}  // namespace tor::test
