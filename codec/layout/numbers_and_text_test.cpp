// Bits, varints, numbers in text, byte orders and text. The bytes are from the formats' own specs.
#include "codec/core/probe.hpp"
#include "tests/support/pages.hpp"

namespace tor::test {
namespace {

using ::testing::HasSubstr;

TEST(BitStream, RunsAcrossBytesAndKeepsItsSpareBits) {
  const std::string page = "#Root\n~~b3~a\n~~b7~length\n~~char[length]~text";
  const BriefFormat high(page);
  EXPECT_EQ(high.rows("A0 45 'x'").substr(0, 16), "root {a:5,text:x");
  EXPECT_EQ(high.edited("A0 45 'x'", "root.json", "\"x\"", "\"xxxxx\""), blob_of("A1 45 'xxxxx'"));
  const BriefFormat low("Bit order: little\n" + page);
  EXPECT_EQ(low.edited("0D 80 'x'", "root.json", "\"x\"", "\"xx\""), blob_of("15 80 'xx'"));
}

TEST(BitStream, GoesOnThroughItemsAndRecords) {
  const BriefFormat format("#Root\n~~b1~flag\n~~Pair[]~pairs\n#Pair\n~~b2~a\n~~b1~b");
  EXPECT_EQ(format.rows("BC"), "root {row:0,flag:1}\npair {root:0,a:1,b:1}{root:0,a:3,b:0}\n");
  EXPECT_EQ(BriefFormat("#Root\n~~b4~a\n~~b64~b\n~~b4~c").rows("1F FF FF FF FF FF FF FF E2"),
            "root {a:1,b:18446744073709551614,c:2}\n");
}

TEST(Varints, AreReadAsTheirSpecsSay) {
  const BriefFormat format("#Root\n~~uleb~a\n~~sleb~b\n~~vlq~c");
  EXPECT_EQ(format.rows("E5 8E 26 C0 BB 78 FF FF 7F"), "root {a:624485,b:-123456,c:2097151}\n");
  EXPECT_EQ(format.edited("00 00 00", "root.json", "0,\"b\":0,\"c\":0", "128,\"b\":64,\"c\":128"),
            blob_of("80 01 C0 00 81 00"));
  EXPECT_THAT(format.refusal("80 80"), HasSubstr("t.truncated at 0"));
  EXPECT_THAT(format.refusal("FF FF FF FF FF FF FF FF FF 7F 00 00"), HasSubstr("t.a at 0"));
}

TEST(Varints, AreDerivedAndKeepALongerWidth) {
  const BriefFormat format(
      "#Root\n~~uleb~total~size(entry)\n~~uleb~length\n~length~Body~body\n#Body\n~~cstr~text");
  const std::string long_text(127, 'x');
  EXPECT_EQ(format.edited("04 02 'a' 00", "root.json", "\"a\"", '"' + long_text + '"'),
            blob_of("84 01 80 01 '" + long_text + "' 00"));
  EXPECT_EQ(format.edited("05 82 00 'a' 00", "root.json", "\"a\"", "\"ab\""),
            blob_of("06 83 00 'ab' 00"));
}

TEST(TextNumbers, KeepTheirFillingAndLendItToNewRows) {
  const BriefFormat format(
      "#Root\n~~Item[]~items\n#Item\n~~decimal[4]~length\n~~char[length]~text");
  const auto grown = [&](const std::string& bytes) {
    return format.edited(bytes, "item.jsonl", "a\"}\n",
                         "0123456789\"}\n{\"root\":0,\"text\":\"\"}\n");
  };
  EXPECT_EQ(grown("'1   a'"), "10  01234567890   ");
  EXPECT_EQ(grown("'   1a'"), "  100123456789   0");
  EXPECT_EQ(grown("'001' 00 'a'"), blob_of("'010' 00 '0123456789000' 00"));
  EXPECT_THAT(format.rows("'1   a0001b'"), HasSubstr("text:b"));
  EXPECT_THAT(format.refusal("'1x  a'"), HasSubstr("t.length at 0"));
  EXPECT_EQ(BriefFormat("#Root\n~~decimal[4]~a").edited("'-012'", "root.json", "-12", "-3"),
            "-003");
  const BriefFormat others("#Root\n~~octal[3]~a\n~~hex[2]~b");
  EXPECT_EQ(others.edited("'0171F'", "root.json", "15,\"b\":31", "8,\"b\":171"), "010AB");
  EXPECT_THAT(others.edited("'0171F'", "root.json", "15", "512"), HasSubstr("does not fit"));
}

TEST(WideNumbers, AreAsTheOthers) {
  EXPECT_EQ(BriefFormat("#Root\n~~i48~a\n~~u56be~b\n~~f16~c\n~~f16~d~1.5")
                .rows("FE FF FF FF FF FF 00 00 00 00 00 01 00 00 C0 00 3E"),
            "root {a:-2,b:256,c:-2.0}\n");
}

TEST(ByteOrder, ComesFromTheDataAfterTheFieldsThatItNames) {
  const BriefFormat format(R"(Byte order: big if mark == "MM"
    #Root
    ~~Head~head
    ~~u16~length
    ~~char[length]~text
    #Head
    ~~char[2]~mark~"II", "MM"
    ~~u16~magic~42)");
  EXPECT_THAT(format.rows("'MM' 00 2A 00 01 'a'"), HasSubstr("text:a"));
  EXPECT_EQ(format.edited("'MM' 00 2A 00 01 'a'", "root.json", "MM", "II"),
            blob_of("'II' 2A 00 01 00 'a'"));
}

TEST(ByteOrder, CanRestOnTheNameOfANumber) {
  const BriefFormat format(
      "Byte order: big if order == high\n#Root\n~~u8 as "
      "Orders~order\n~~u16~value\n=Orders\n1~high");
  EXPECT_EQ(format.rows("01 00 02"), "root {order:high,value:2}\n");
}

TEST(ByteOrder, UnderAHeadingIsForThatRecordAndThoseInsideIt) {
  const BriefFormat format(R"(#Root
    ~~Big~big
    ~~Word~little
    #Big
    Byte order: big
    ~~Word~inner
    #Word
    ~~u16~value)");
  EXPECT_EQ(format.rows("00 01 02 00"), "root {big_inner_value:1,little_value:2}\n");
  EXPECT_EQ(format.edited("00 01 02 00", "root.json", ":1", ":3"), blob_of("00 03 02 00"));
}

TEST(Text, EndsAtItsFirstNulAndKeepsWhatFollows) {
  const BriefFormat format("#Root\n~~char[6]~name\n~~char[3] with 20~code");
  EXPECT_THAT(format.rows("'ab' 00 'xyz' 'q  '"), HasSubstr("name:ab,code:q"));
  EXPECT_EQ(format.edited("'ab' 00 'xyz' 'q  '", "root.json", "\"ab\"", "\"abc\""),
            blob_of("'abc' 00 'yz' 'q  '"));
  EXPECT_THAT(format.edited("'ab' 00 'xyz' 'q  '", "root.json", "\"ab\"", "\"a\\u0000b\""),
              HasSubstr("would end it"));
}

TEST(Text, AMarkCanBeKeptLeftOrMissing) {
  const BriefFormat format(
      "#Root\n~~char[] through 7C~a\n~~char[] before 7C~b\n~~u8~bar\n~~char[] until 00 or end~c");
  EXPECT_THAT(format.rows("'a|b|c'"), HasSubstr("a:a|,b:b,bar:124,c:c"));
  EXPECT_THAT(format.rows("'a|b|c' 00"), HasSubstr("c:c"));
  EXPECT_THAT(format.edited("'a|b|c'", "root.json", "a|", "a"), HasSubstr("must end in"));
}

TEST(Text, AConstantKeepsWhatLooksLikeATag) {
  EXPECT_EQ(BriefFormat("#Root\n~~cstr~magic~\"!<arch>\"\n~~u8~a").rows("'!<arch>' 00 01"),
            "root {a:1}\n");
}

TEST(Text, IsInItsEncoding) {
  const BriefFormat format(
      "Encoding: latin1\n#Root\n~~u8~length\n~~char[length]~a\n~~cstr in utf16le~b");
  const std::string bytes = "01 E9 41 00 00 01 00 00";
  EXPECT_EQ(format.rows(bytes), "root {a:é,b:AĀ}\n");
  EXPECT_EQ(format.edited(bytes, "root.json", "é", "éü"), blob_of("02 E9 FC 41 00 00 01 00 00"));
}

TEST(Text, AnAlphabetsArgumentMayBeANul) {
  const BriefFormat format("#Root\n~~cstr in Glyphs~line\n@Glyphs\n01~a~\nFF 82~{colour}~2");
  EXPECT_EQ(format.rows("01 FF 82 00 07 01 00"), "root {line:a{colour 0 7}a}\n");
}

TEST(ShortTables, NeedOnlyATypeAndAName) {
  const Registry loaded(
      {{"t", "t.md",
        "## Root\n\n| Type | Name | Value |\n|-|-|-|\n| raw[4] | magic | \"MINE\" |\n"
        "| Point[2] | points | |\n\n## Point\n\n| Type | Name |\n|-|-|\n| u8 | x |\n"}});
  const Tree tree = decode_blob("MINEab", {}, "a.bin", loaded);
  EXPECT_EQ(tree.root.content.find("t_point")->size(), 2U);
  EXPECT_THAT(loaded.spec().warnings(), ::testing::IsEmpty());
  EXPECT_EQ(loaded.spec().notes().size(), 1U);
}

TEST(Varints, NeedNoFlagToSayThatTheyAreThere) {
  const BriefFormat format("#Root\npeek~~u8~tag\n~~u8~kind\n~~uleb if tag & 1~more");
  EXPECT_EQ(format.rows("01 05"), "root {kind:1,more:5}\n");
}

TEST(Probes, AreFoundWhereNoChangeOfOneByteBreaksTheRule) {
  for (const auto& [page, bytes] : std::vector<std::array<std::string, 2>>{
           {"#Root\n~~uleb~x", "05"},
           {"#Root\n~1~Box via xor(1)~box\n#Box\n~~u8~start\nat start in entry~~hex[2]~x",
            "00 '10'"},
           {"#Root\n~~u8~n\n~n~Box~box\n#Box\n~~vlq~x", "01 05"},
           {"#Root\n~~uleb~n\n~n~cstr~x", "02 'a' 00"},
           {"#Root\n~~decimal[2]~n\n~~char[n - 2]~x", "'13abcdefghijk'"},
           {"#Root\n~rest - 2~char[]~x\n~~u16~last", "'abc' 00 00"},
           {"#Root\n~~u8~n\n~n~Box~box\n#Box\n~~u16~a\n~rest - 2~char[]~x\n~~u16~last",
            "07 00 00 'abc' 00 00"}}) {
    const BriefFormat format(page);
    const Tree tree = format.read(bytes, {.ranges = true});
    EXPECT_EQ(run_probe(format.registry(), "test.bin", tree.root, "t.x", {}).refused_by, "t.x")
        << page;
  }
}

}  // namespace
}  // namespace tor::test
