// Subscripts, lets, parameters and tests. The bytes are written by hand.
#include "tests/support/pages.hpp"

namespace tor::test {
namespace {

using ::testing::HasSubstr;

TEST(Expressions, ASubscriptDerivesALength) {
  const BriefFormat format(R"(#Root
    ~~u8~count
    ~~Head[count]~heads
    ~~Body[2]~bodies
    #Head
    ~~u8~length
    #Body
    ~~char[heads[index].length]~text)");
  const std::string bytes = "03 01 02 09 'abc'";
  EXPECT_THAT(format.rows(bytes), HasSubstr("text:bc}"));
  EXPECT_EQ(format.edited(bytes, "body.jsonl", "\"bc\"", "\"bcde\""),
            blob_of("03 01 04 09 'abcde'"));
  EXPECT_THAT(format.refusal("01 01 'ab'"), HasSubstr("found the index 1 into heads, which has 1"));
}

TEST(Expressions, NumbersThatItemsNameByIndexGoWithTheirRows) {
  const BriefFormat format(
      "#Root\n~~Head~head\n~~char[lengths[index]][count]~texts\n#Head\n~~u8~count\n~~u8[count]~"
      "lengths");
  EXPECT_EQ(format.edited("01 02 'ab'", "texts.jsonl", "\n", "\n{\"root\":0,\"texts\":\"c\"}\n"),
            blob_of("02 02 01 'abc'"));
}

TEST(Expressions, OperatorsBindAsTheContractSays) {
  const auto value = [](std::string_view expr) {
    const BriefFormat format(fmt::format("#Root\n~~u8~a\n~~i8~b~{}", expr));
    const Blob built = format.edited("00 00", "root.json", ":0", ":6");
    return static_cast<std::int8_t>(built.back());
  };
  EXPECT_EQ(value("a ^ a & 3"), 4);
  EXPECT_EQ(value("a ? a \\| 1 ^ 3 : 0"), 6);
  EXPECT_EQ(value("a == 0 ? 0 : a > 9 ? 1 : 12 / a"), 2);
  EXPECT_EQ(value("min(a, 4) + max(a, 0, -3)"), 10);
}

TEST(Expressions, SumMinAndMaxGoOverAnArray) {
  const BriefFormat format(R"(#Root
    ~~u8~total~sum(runs.length)
    ~~Run[] until sum(runs.length) >= 3~runs
    ~~u8[2]~order
    ~~u8[max(order) - min(order)]~more
    #Run
    ~~u8~length
    ~~char[length]~text)");
  const std::string bytes = "03 01 'a' 02 'bc' 05 04 07";
  EXPECT_THAT(format.rows(bytes), HasSubstr("more:7"));
  EXPECT_EQ(format.edited(bytes, "run.jsonl", "\"bc\"", "\"bcd\""),
            blob_of("04 01 'a' 03 'bcd' 05 04 07"));
  EXPECT_THAT(format.edited(bytes, "run.jsonl", "\"bc\"", "\"b\""),
              HasSubstr("the last item must have"));
}

TEST(Expressions, ALengthIsDerivedThroughALetAndAParameter) {
  const BriefFormat format(R"(#Root
    ~~u8~total
    ~~let~length~total - 1
    ~~Row(length)[2]~lines
    #Row
    Takes: width
    ~~char[width]~text)");
  const Tree tree = format.read("03 'abcd'");
  const Table& root = tree.root.content.tables.front();
  EXPECT_EQ(root[0][root.schema().find("length").value()], 2);
  EXPECT_EQ(format.rows("03 'abcd'").find("length"), std::string::npos);
  EXPECT_EQ(format.edited("03 'abcd'", "row.jsonl", "ab\"}\n{\"root\":0,\"text\":\"cd",
                          "a\"}\n{\"root\":0,\"text\":\"c"),
            blob_of("02 'ac'"));
  EXPECT_THAT(page_error({brief_page("#Root\n~~Row~a\n#Row\nTakes: width\n~~u8~b")}),
              HasSubstr("takes 1 argument: width, found 0"));
}

TEST(Expressions, AnItemCanPassALetToTheNext) {
  const std::string page = R"(#Root
    ~~Item(index > 0 ? items[index - 1].is_wide : 0)[3]~items
    #Item
    Takes: skips
    ~~u8 if not skips~tag
    ~~let~is_wide~)";
  const BriefFormat format(page + "skips ? 0 : tag == 5");
  EXPECT_THAT(format.rows("05 07"), HasSubstr("tag:7"));
  EXPECT_EQ(format.edited("05 07", "item.jsonl", ":7", ":8"), blob_of("05 08"));
  EXPECT_THAT(format.refusal("04 07"), HasSubstr("truncated"));
  EXPECT_THAT(page_error({brief_page(page + "text(tag)")}), HasSubstr("must be a number"));
}

TEST(Expressions, APathCanNameOneCase) {
  const BriefFormat format(R"(#Root
    ~~u8~kind
    ~~Body by kind~body
    ~~char[body.Counted.value]~text
    ?Body
    1~Counted
    2~Named
    #Counted
    ~~u8~value
    #Named
    ~~char[1]~value)");
  EXPECT_THAT(format.rows("01 02 'ab'"), HasSubstr("text:ab"));
  EXPECT_THAT(format.rows("02 'x'"), HasSubstr("value:x"));
}

TEST(Expressions, TextCanBePutTogether) {
  const BriefFormat format(R"(#Root
    ~~i8~number
    ~~let~label~"n" + text(number)
    ~~let~bytes~raw("AB")
    ~~let~large~0xFFFFFFFFFFFFFFFF
    ~~char[3]~name~check name == label)");
  const Tree tree = format.read("FE 'n-2'");
  const Table& root = tree.root.content.tables.front();
  EXPECT_EQ(root.schema().columns[root.schema().find("bytes").value()].type, Type::bytes);
  EXPECT_EQ(root[0][root.schema().find("large").value()], -1);
  EXPECT_THAT(format.rows("FE 'n-2'"), HasSubstr("name:n-2"));
  EXPECT_THAT(format.refusal("FD 'n-2'"), HasSubstr("expected name == label"));
  EXPECT_THAT(format.edited("FE 'n-2'", "root.json", ":-2", ":-3"), HasSubstr("name == label"));
}

TEST(Expressions, ARecordRecursWithArgumentsOrUnderACondition) {
  const BriefFormat format(R"(#Root
    ~~Link(2)~first
    #Link
    Takes: left
    ~~u8~value
    ~~Link(left - 1) if left > 0~next
    ~~u8~depth~left)");
  EXPECT_THAT(format.rows("07 08 09 00 01 02"), HasSubstr("value:9"));
}

TEST(Expressions, AVariantOfNumbersIsANumber) {
  const BriefFormat format(R"(#Root
    ~~u8~wide
    ~~Length by wide~length
    ~~char[length]~text
    ?Length
    0~u8
    1~u16)");
  EXPECT_EQ(format.edited("00 01 'a'", "root.json", "0,\"text\":\"a\"", "1,\"text\":\"ab\""),
            blob_of("01 02 00 'ab'"));
}

TEST(Expressions, ALetCanRestOnItselfInTheItemBefore) {
  const BriefFormat format(R"(#Root
    ~~Run[]~runs
    #Run
    ~~u8~given
    ~~let~width~given != 0 ? given : runs[index - 1].width
    ~~char[width]~text)");
  EXPECT_THAT(format.rows("02 'ab' 00 'cd'"), HasSubstr("given:0,text:cd"));
  EXPECT_THAT(format.edited("02 'ab' 00 'cd'", "run.jsonl", "cd", "c"), HasSubstr("width is 2"));
}

TEST(Expressions, AFieldWinsOverAWord) {
  EXPECT_EQ(BriefFormat("#Root\n~~u8~end\n~~char[end]~text\n~~u8~total~end()").rows("01 'a' 03"),
            "root {text:a}\n");
}

TEST(Expressions, ACaseCanBeABeginning) {
  const BriefFormat format(
      "#Root\n~~char[3]~name\n~~Body by name~body\n?Body\nstarts \"D\"~u8\nstarts "
      "\"DS\"~cstr\n\"DSX\"~nothing");
  EXPECT_THAT(format.rows("'DA1' 05"), HasSubstr(":5"));
  EXPECT_THAT(format.rows("'DS1' 'x' 00"), HasSubstr(":x"));
  EXPECT_THAT(format.rows("'DSX'"), HasSubstr("DSX"));
}

TEST(Values, RangesAndChecksHoldOnReadingAndAfterABuild) {
  const BriefFormat format(
      "#Root\n~~u8~kind~1..3, 9\n~~u8~length~check length % 2 == 0\n~~char[length]~text");
  EXPECT_EQ(format.rows("09 02 'ab'"), "root {kind:9,text:ab}\n");
  EXPECT_THAT(format.refusal("04 02 'ab'"),
              HasSubstr("t.kind at 0, kind: expected 1..3, 9, found 4"));
  EXPECT_THAT(format.refusal("01 01 'a'"), HasSubstr("t.length at 1"));
  EXPECT_THAT(format.edited("09 02 'ab'", "root.json", "ab", "abc"), HasSubstr("length % 2 == 0"));
  EXPECT_THAT(format.edited("09 02 'ab'", "root.json", "9", "8"), HasSubstr("1..3, 9"));
}

// The check values of the catalogue of CRC algorithms, for the text 123456789.
TEST(Values, AnyCrcCanBeStated) {
  for (const auto& [type, value, bytes] : std::vector<std::array<std::string, 3>>{
           {"u32be", "crc(32, 0x04C11DB7, 0xFFFFFFFF, 1, 0xFFFFFFFF, text)", "CBF43926"},
           {"u32be", "crc(32, 0x04C11DB7, 0, 0, 0xFFFFFFFF, text)", "765E7680"},
           {"u16be", "crc(16, 0x1021, 0xB2AA, 1, 0, text)", "63D0"},
           {"u8", "crc(5, 0x09, 0x09, 0, 0, text)", "00"},
           {"u8", "crc(7, 0x09, 0, 0, 0, text)", "75"},
           {"u64be", "crc(64, 0x42F0E1EBA9EA3693, 0, 0, 0, text)", "6C40DF5F0B497347"},
           {"u8", "xor8(text)", "31"}}) {
    const BriefFormat format(fmt::format("#Root\n~~char[9]~text\n~~{}~sum~{}", type, value));
    EXPECT_EQ(format.rows("'123456789'" + bytes), "root {text:123456789}\n") << value;
  }
}

TEST(Values, AChecksumCountsItsOwnFieldAsZeros) {
  const BriefFormat format("#Root\n~~u8~a\n~~u8~sum~sum8(a..b)\n~~u8~b");
  EXPECT_EQ(format.edited("01 03 02", "root.json", ":2", ":5"), blob_of("01 06 05"));
  EXPECT_THAT(format.refusal("01 04 02"), HasSubstr("t.sum at 1"));
}

TEST(Values, AFieldCanDependOnOneNumberOfEachItem) {
  const BriefFormat format(R"(#Root
    ~~u8~second_at~depends on each lines.start
    ~~Line[2]~lines
    #Line
    ~~let~start~here
    ~~cstr~text)");
  EXPECT_EQ(format.edited("03 'a' 00 'b' 00", "line.jsonl", "\"a\"", "\"x\""),
            blob_of("03 'x' 00 'b' 00"));
  EXPECT_THAT(format.edited("03 'a' 00 'b' 00", "line.jsonl", "\"a\"", "\"xy\""),
              HasSubstr("it depends on each lines.start"));
}

TEST(Values, AFieldThatDependsOnOthersCannotGoStale) {
  const BriefFormat format(R"(#Root
    ~~raw[1]~hash~depends on key
    ~~Key~key
    ~~u8~free
    #Key
    ~~u8~start
    at start~~cstr~name)");
  const std::string bytes = "AA 03 07 'k' 00";
  EXPECT_EQ(format.edited(bytes, "root.json", ":7", ":8"), blob_of("AA 03 08 'k' 00"));
  EXPECT_THAT(format.edited(bytes, "root.json", "\"k\"", "\"j\""),
              HasSubstr("hash: it depends on key"));
  EXPECT_EQ(format.edited(bytes, "root.json", "aa\",\"name_found_at\":3,\"name\":\"k",
                          "bb\",\"name_found_at\":3,\"name\":\"j"),
            blob_of("BB 03 07 'j' 00"));
}

}  // namespace
}  // namespace tor::test
