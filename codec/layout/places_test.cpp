// Where fields lie, and where they go after an edit. The bytes are written by hand.
#include "tests/support/pages.hpp"

namespace tor::test {
namespace {

using ::testing::HasSubstr;

TEST(Places, AFooterStaysAtTheEnd) {
  const BriefFormat sized("#Root\n~rest - 2~char[]~text\n~~u16~total~end");
  EXPECT_EQ(sized.edited("'ab' 04 00", "root.json", "\"ab\"", "\"abc\""), blob_of("'abc' 05 00"));
  const BriefFormat placed("#Root\nat end - 1~~u8~length\n~~char[length]~text");
  EXPECT_EQ(placed.edited("'ab' EE 02", "root.json", "\"ab\"", "\"abc\""), blob_of("'abc' EE 03"));
}

TEST(Places, ZerosAfterTheLastFieldFollowAnEdit) {
  const BriefFormat format("#Root\n~~u8~length\n~~char[length]~text");
  EXPECT_EQ(format.edited("01 'a' 00", "root.json", "\"a\"", "\"ab\""), blob_of("02 'ab' 00"));
}

TEST(Places, ALengthCountedFromHereIsDerived) {
  const BriefFormat format("#Root\n~~u8~stop\n~~cstr~name\n~~char[stop - here]~text\n~~u8~last");
  EXPECT_EQ(format.edited("05 'a' 00 'xy' 09", "root.json", "\"a\"", "\"ab\""),
            blob_of("06 'ab' 00 'xy' 09"));
}

TEST(Places, APadAtTheVeryEndMayBeMissing) {
  const BriefFormat format(R"(#Root
    ~~Chunk[]~chunks
    #Chunk
    ~~u16~length
    ~~char[length]~text
    ~~pad 2 with 20 if rest > 0~padding)");
  EXPECT_THAT(format.rows("01 00 'a' 20 01 00 'b'"), HasSubstr("text:b"));
  EXPECT_THAT(format.rows("01 00 'a' 20 01 00 'b' 20"), HasSubstr("text:b"));
  EXPECT_EQ(format.edited("01 00 'a'", "chunk.jsonl", "\n", "\n{\"root\":0,\"text\":\"b\"}\n"),
            blob_of("01 00 'a' 20 01 00 'b' 20"));
  EXPECT_EQ(format.edited("02 00 'ab'", "chunk.jsonl", "ab", "a"), blob_of("01 00 'a' 20"));
}

constexpr std::string_view two_pieces = R"(#Root
    ~~Item[2]~items
    #Item
    ~~u8~start
    ~~u8~length
    at start{}~~char[length]~text)";

TEST(Places, PiecesStayAligned) {
  const BriefFormat stated(fmt::format(fmt::runtime(two_pieces), ", aligned 4"));
  EXPECT_EQ(stated.rows("04 01 08 01 'a' 00 00 00 'b'").find("_gaps"), std::string::npos);
  const BriefFormat inferred(fmt::format(fmt::runtime(two_pieces), ""));
  for (const BriefFormat* format : {&stated, &inferred}) {
    EXPECT_EQ(format->edited("04 01 08 01 'a' 00 00 00 'b'", "item.jsonl", "\"a\"", "\"aaaaa\""),
              blob_of("04 05 0C 01 'aaaaa' 00 00 00 'b'"));
    EXPECT_EQ(format->edited("04 01 08 01 'a' 00 00 00 'b'", "item.jsonl", "\"a\"", "\"aa\""),
              blob_of("04 02 08 01 'aa' 00 00 'b'"));
  }
  EXPECT_EQ(inferred.edited("04 01 05 01 'ab'", "item.jsonl", "\"a\"", "\"aaa\""),
            blob_of("04 03 07 01 'aaab'"));
}

TEST(Places, WithNoFillerItTakesManyPiecesToShowAnAlignment) {
  EXPECT_EQ(BriefFormat(fmt::format(fmt::runtime(two_pieces), ""))
                .edited("04 04 08 01 'aaaab'", "item.jsonl", "aaaa", "a"),
            blob_of("04 01 05 01 'ab'"));
  const BriefFormat many("#Root\n~~u8[8]~starts\nat starts~~cstr~names");
  std::string names;
  for (const char letter : std::string_view("bcdefgh"))
    names += fmt::format(" '{0}{0}{0}' 00", letter);
  const std::string starts = "08 0C 10 14 18 1C 20 24";
  EXPECT_EQ(many.edited(starts + " 'aaa' 00" + names, "names.jsonl", "aaa", "a"),
            blob_of(starts + " 'a' 00 00 00" + names));
}

TEST(Places, APieceThatWasOutOfAlignmentIsAlignedOnceItMoves) {
  const BriefFormat format(fmt::format(fmt::runtime(two_pieces), ", aligned 4"));
  EXPECT_THAT(format.rows("04 01 05 01 'ab'"), HasSubstr("text:b"));
  EXPECT_EQ(format.edited("04 01 05 01 'ab'", "item.jsonl", "\"a\"", "\"aa\""),
            blob_of("04 02 08 01 'aa' 00 00 'b'"));
}

TEST(Places, FixedPiecesAndTheirGapsNeverMove) {
  const BriefFormat format(fmt::format(fmt::runtime(two_pieces), ", fixed"));
  const std::string bytes = "04 02 07 01 'ab' EE 'c'";
  EXPECT_EQ(format.edited(bytes, "item.jsonl", "\"ab\"", "\"a\""),
            blob_of("04 01 07 01 'a' 00 EE 'c'"));
  EXPECT_THAT(format.edited(bytes, "item.jsonl", "\"ab\"", "\"abx\""),
              HasSubstr("the bytes at 6 cannot move"));
}

TEST(Places, AnEmptyPieceMovesWithItsNeighbours) {
  const BriefFormat format(fmt::format(fmt::runtime(two_pieces), ""));
  EXPECT_EQ(format.edited("04 03 07 00 'abc'", "item.jsonl", "\"abc\"", "\"a\""),
            blob_of("04 01 05 00 'a'"));
}

TEST(Places, APieceCanEndWhereTheNextStarts) {
  const BriefFormat format("#Root\n~~u8[3]~starts\nat starts~to next~char[]~parts");
  EXPECT_THAT(format.rows("05 03 05 'abcde'"), HasSubstr("parts:ab,"));
  EXPECT_EQ(format.edited("05 03 05 'abcde'", "parts.jsonl", "\"ab\"", "\"x\""),
            blob_of("04 03 04 'xcde'"));
}

TEST(Places, OffsetsWithOneMoreAtTheEndAreAllDerived) {
  const BriefFormat format(R"(#Root
    ~~u8~count
    ~~u8[count + 1]~starts
    ~~Item[count]~items
    #Item
    at starts[index]~starts[index + 1] - starts[index]~char[]~text)");
  EXPECT_EQ(format.edited("02 04 05 07 'abc'", "item.jsonl", "\"a\"", "\"aaa\""),
            blob_of("02 04 07 09 'aaabc'"));
}

TEST(Places, NoFillerFollowsAPieceThatReachesUpToTheNext) {
  const BriefFormat format(R"(#Root
    ~~Item[2]~items
    #Item
    ~~u8~start
    at start~(index == 1 ? end : items[index + 1].start) - start~char[]~text)");
  EXPECT_EQ(format.edited("02 04 'abcd'", "item.jsonl", "ab", "abx"), blob_of("02 05 'abxcd'"));
  EXPECT_EQ(format.edited("02 04 'abcd'", "item.jsonl", "ab", ""), blob_of("02 02 'cd'"));
  EXPECT_THAT(
      BriefFormat("#Root\n~~u8[2]~starts\nat starts~to next~char[]~parts").rows("02 F0 'ab'"),
      HasSubstr("found_at:240"));
}

TEST(Places, ASuffixStaysSharedWhileItIsOne) {
  const BriefFormat format("#Root\n~~u8[2]~starts\nat starts~~cstr~names");
  const std::string bytes = "03 02 'abc' 00";
  EXPECT_THAT(format.rows(bytes), HasSubstr("names:bc,"));
  EXPECT_EQ(format.edited(bytes, "names.jsonl", "\"abc\"", "\"xabc\""), blob_of("04 02 'xabc' 00"));
  EXPECT_EQ(format.edited(bytes, "names.jsonl", "\"abc\"", "\"ab\""),
            blob_of("05 02 'ab' 00 'bc' 00"));
}

TEST(Places, OverlappingPiecesMustGoOnAgreeing) {
  const BriefFormat format(fmt::format(fmt::runtime(two_pieces), ", overlapping"));
  const std::string bytes = "04 02 05 02 'abc'";
  EXPECT_THAT(format.rows(bytes), HasSubstr("text:bc}"));
  EXPECT_EQ(format.edited(bytes, "item.jsonl", "\"ab\"", "\"xb\""), blob_of("04 02 05 02 'xbc'"));
  EXPECT_THAT(format.edited(bytes, "item.jsonl", "\"ab\"", "\"ax\""),
              HasSubstr("the two now differ"));
}

TEST(Places, APieceCanNameLaterFields) {
  const BriefFormat format(R"(#Root
    ~~Item[2]~items
    ~~u8~length
    #Item
    ~~u8~start
    ~~u8~sum~sum8(text)
    at start~~char[length]~text)");
  const std::string bytes = "05 61 06 62 01 'ab'";
  EXPECT_THAT(format.rows(bytes), HasSubstr("text:b}"));
  EXPECT_EQ(format.edited(bytes, "item.jsonl", "\"b\"", "\"c\""), blob_of("05 61 06 63 01 'ac'"));
  EXPECT_THAT(format.refusal("05 61 06 63 01 'ab'"), HasSubstr("t.sum at 3, items[1].sum"));
  EXPECT_THAT(page_error({brief_page("#Root\n~~raw[n]~a\n~~u8~n")}),
              HasSubstr("not read until line"));
}

TEST(Places, AViewChoosesACaseAndIsReadAgainAfterABuild) {
  const BriefFormat format(R"(#Root
    peek~~u8~tag
    ~~Body by tag~body
    ?Body
    0..127~u8
    other~u16be)");
  EXPECT_THAT(format.rows("81 02"), HasSubstr("33026"));
  EXPECT_EQ(format.edited("05", "root.json", "5", "6"), blob_of("06"));
  EXPECT_THAT(format.edited("05", "root.json", "5", "200").size(), ::testing::Gt(10U));
}

TEST(Places, AnEntryWhoseSizeIsAViewCannotOutgrowIt) {
  const BriefFormat format("#Root\npeek~~u8~length\n~~raw[1]~head\n~length~entry~body");
  EXPECT_EQ(format.edited("02 'ab'", "_1.raw/data.bin", "ab", "xy"), blob_of("02 'xy'"));
  EXPECT_THAT(format.edited("02 'ab'", "_1.raw/data.bin", "ab", "abc"), HasSubstr("other bytes"));
}

TEST(Places, SlackGivesWayAndKeepsWhatItCan) {
  const BriefFormat format(R"(#Root
    ~~u8~length
    ~length~Box~box
    #Box
    ~~cstr~name
    ~~slack~unused)");
  const std::string bytes = "05 'a' 00 00 EE FF";
  EXPECT_EQ(format.edited(bytes, "root.json", "\"a\"", "\"abc\""), blob_of("05 'abc' 00 FF"));
  EXPECT_EQ(format.edited(bytes, "root.json", "\"a\"", "\"\""), blob_of("05 00 00 00 EE FF"));
  EXPECT_EQ(format.edited(bytes, "root.json", "\"a\"", "\"abcdef\""), blob_of("07 'abcdef' 00"));
}

TEST(Places, AnEmptyPieceBeyondTheEndKeepsItsOffset) {
  const BriefFormat format("#Root\n~~u8[2]~starts\nat starts~to next~char[]~parts");
  EXPECT_THAT(format.rows("02 FF 'ab'"), HasSubstr("parts:ab,"));
}

TEST(Places, AnEmptyPieceThatGrowsLeavesTheOthersInOrder) {
  const BriefFormat format(R"(#Root
    ~~u8~a_at
    ~~u8~length
    at a_at~~char[length]~a
    ~~u8[2]~starts
    at starts~~cstr~names)");
  EXPECT_EQ(format.edited("04 00 06 04 'y' 00 'x' 00", "root.json", "\"\"", "\"aa\""),
            blob_of("04 02 08 06 'aay' 00 'x' 00"));
}

TEST(Places, PiecesThatLayInOnePlaceShowNoAlignment) {
  const BriefFormat format("#Root\n~~u16~a_at\n~~u16~b_at\nat a_at~~cstr~a\nat b_at~~cstr~b");
  EXPECT_EQ(format.edited("04 00 04 00 'x' 00", "root.json", "\"x\"", "\"y\""),
            blob_of("04 00 06 00 'y' 00 'x' 00"));
}

TEST(Places, APieceAtTheStartCountsOnce) {
  const auto counted = [](std::string_view page, std::string_view bytes) {
    return BriefFormat(page).read(bytes).root.tally.total();
  };
  EXPECT_EQ(counted("#Root\nat end - 1~~u8~length\n~~char[length]~text", "00"), 1U);
  EXPECT_EQ(counted("#Root\n~~u8~start\nat start~~u8~again", "00"), 1U);
  EXPECT_EQ(counted("#Root\n~~u8~start\nat start, overlapping~~u16~again", "00 07"), 2U);
}

}  // namespace
}  // namespace tor::test
