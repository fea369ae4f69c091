#include "codec/layout/record.hpp"
#include "codec/pages/table_text.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

const std::string record_head = "## Thing\n\n| Offset | Size | Type | Name |\n|-|-|-|-|\n";

std::string record_error(const std::string& rows) {
  try {
    const Spec spec({{"page", "page.md", record_head + rows}}, {}, {});
    Record(spec.table("page", "record")).columns({Column::position("row")});
    return {};
  } catch (const PageError& error) {
    return error.what();
  }
}

TEST(RecordTable, ErrorsNameTheFileAndLine) {
  const std::string first = "| 0 | 2 | u16 | a |\n";
  EXPECT_EQ(record_error(first + "| 2 | 1 | u8 | b |"), "");
  EXPECT_THAT(record_error(first + "| 1 | 1 | u8 | b |"),
              HasSubstr("page.md:6: \"b\" at offset 0x1 overlaps"));
  EXPECT_THAT(record_error(first + "| 3 | 1 | u8 | b |"),
              HasSubstr("page.md:6: \"b\" at offset 0x3 leaves a gap"));
  EXPECT_THAT(record_error(first + "| 2 | 1 | u8 | A |"),
              HasSubstr("page.md:6: the name \"A\" is repeated"));
  EXPECT_THAT(record_error(first + "| 2 | 1 | u16 | b |"),
              HasSubstr("page.md:6: Size: u16 is 2 bytes, not 1"));
  EXPECT_THAT(record_error("| 0 | 2 | u16:0..7 | a |\n| 1 | 1 | u8 | b |"),
              HasSubstr("page.md:5: Type: bit 8 of the word has no row"));
  EXPECT_THAT(record_error("| 0 | 1 | u8 | a |\n| 0 | 2 | u16:8..15 | b |"),
              HasSubstr("page.md:6: Type: bit 0 of the word has no row"));
}

TEST(RecordTable, ItsRowsMustBeFixedAndKnown) {
  for (const char* rows :
       {"| 0 | 4 × n | u32[] | a |\n| next | 2 | u16 | b |", "| 0 | 2 | word | a |",
        "| 0 | 2 | u16:0..3 | a |", "| 0 | 2 | u16:9..3 | a |", "| 0 | 2 | u8[x] | a |",
        "| 0 | 2 | u16 | two words |", "| 0 | 2 | u16 | row |"}) {
    EXPECT_THAT(record_error(rows), HasSubstr("page.md:")) << rows;
  }
}

TEST(RecordTable, ReadsAndWritesEveryType) {
  const Spec spec({{"page", "page.md", record_head + R"(| 0 | 2 | u16:0..3 | low |
| 0 | 2 | u16:4..15 | high |
| 2 | 2 | i8[2] | pair |
| 4 | 4 | f32 | real |
| 8 | 8 | u64 | wide |
| 16 | 4 | char[4] | tag |
| 20 | 2 | raw[2] | unknown |
)"}},
                  {}, {});
  const Record record(spec.table("page", "record", "thing"));
  const Schema schema{"thing", "rows", record.columns()};
  const Blob bytes =
      le(0xABC5, 2) + "\xFF\x7F" + le(0x3FC00000, 4) + le(~0ULL, 8) + "ab" + le(0, 2) + "\x01\x02";
  Table table(schema);
  Tally tally;
  Reader in(as_bytes(bytes), "test.truncated", tally, nullptr);
  record.read(in, table);
  EXPECT_EQ(
      rows_text(table),
      R"({"low":5,"high":2748,"pair_0":-1,"pair_1":127,"real":1.5,"wide":"18446744073709551615","tag":"ab","unknown":"0102"})"
      "\n");
  EXPECT_EQ(std::tie(tally.typed, tally.carried), std::tuple(20U, 2U));
  Writer out;
  record.write(out, table, 0);
  EXPECT_EQ(as_text(out.buffer()), bytes);
}

TEST(RecordTable, ArraysInBytePlanesAreGatheredAndScattered) {
  const Spec spec({{"page", "page.md", record_head + R"(| 0 | 2 | u16 | before |
| 2 | 6 | u16[3] | low |
| 8 | 6 | u24be[2] | high |
| 14 | 1 | u8:0..3 | a |
| 14 | 1 | u8:4..7 | b |
)"}},
                  {}, {});
  Record record(spec.table("page", "record", "thing"));
  record.put_arrays_in_byte_planes();
  const Schema schema{"thing", "rows", record.columns()};
  const Bytes bytes = *from_hex("0102 010203 000100 0100 0001 0203 21");
  Table table(schema);
  Tally tally;
  Reader in(bytes, "test.truncated", tally, nullptr);
  record.read(in, table);
  EXPECT_EQ(rows_text(table), R"({"before":513,"low_0":1,"low_1":258,"low_2":3,)"
                              R"("high_0":65538,"high_1":259,"a":1,"b":2})"
                              "\n");
  EXPECT_EQ(in.offset(), 15U);
  EXPECT_EQ(tally.typed, 15U);
  Writer out;
  record.write(out, table, 0);
  EXPECT_EQ(as_text(out.buffer()), as_text(bytes));
}

TEST(OutsidePage, ReplacesOnlyTheTablesThatItHas) {
  const Registry loaded({{"invk", "mine.md",
                          "# Mine\n\n| Colour | Taste |\n|-|-|\n| a | b |\n\n"
                          "| Section | Name |\n|-|-|\n| 0 | **`only`** |\n"},
                         {"recipes", "recipes.md", record_head + "| 5 | 1 | u16 | broken |"}});
  const Spec& spec = loaded.spec();
  EXPECT_EQ(spec.codec_tables("task"), registry().spec().codec_tables("task"));
  EXPECT_EQ(spec.table("invk", "sections").rows.at(0).cells,
            (std::vector<std::string>{"0", "only"}));
  EXPECT_FALSE(spec.table("invk", "record", "Header").outside);
  EXPECT_EQ(spec.required_in("event/event_data.dat").size(), 3U);
  EXPECT_THAT(spec.warnings(),
              ElementsAre(HasSubstr("mine.md:3: passed over the table under \"Mine\""),
                          HasSubstr("recipes.md: passed over, as it describes no format")));
  EXPECT_THAT(spec.notes(),
              ElementsAre("mine.md:9: 1 row of this page without a confidence or a source"));
}

TEST(OutsidePage, WarnsOfRowsAndTablesThatItPassesOver) {
  const Registry stray({page_with("invk", "| 15 | `warren_report`", "\n| 15 | `warren_report`")});
  EXPECT_THAT(stray.spec().warnings(), ElementsAre(HasSubstr("looks like a table row")));
  const Registry nearly({page_with("invk", "| Section | Name |", "| Section | Title |")});
  EXPECT_THAT(nearly.spec().warnings(), ElementsAre(HasSubstr("having no Name column")));
}

TEST(OutsidePage, JoinsTablesOfOneKind) {
  const Registry loaded({{"invk", "mine.md",
                          "Text right before.\n| Section | Name |\n|-:|-|\n| 0 | a |\n\n## More\n\n"
                          "| Section | Why | Name |\n|-|-|-|\n| 1 | x | b |\n"}});
  EXPECT_THAT(loaded.spec().codec_tables("invk"), HasSubstr("| 0 | a |\n| 1 | b |\n"));
}

TEST(OutsidePage, ThePaddingIsTheRootsWhereverItIsStated) {
  const std::string root =
      "## Header\n\n| Offset | Size | Type | Name | Value |\n|-|-|-|-|-|\n"
      "| 0 | 4 | raw[4] | magic | \"MINE\" |\n\n";
  const std::string message = "## Message\n\n" + record_head + "| 0 | 2 | u16 | speaker |\n\n";
  const std::string padding = "Padded in packs to: 8\n\n";
  for (const auto& [text, expected] : {std::pair{padding + root, 8U},
                                       {root + padding, 8U},
                                       {root, 0U},
                                       {message, 16U},
                                       {padding + message, 16U}}) {
    const Registry loaded({{"emes", "emes.md", text}});
    EXPECT_EQ(loaded.find("emes")->info().padded_to, expected) << text;
    const std::string copy = loaded.spec().codec_tables("emes");
    EXPECT_EQ(Registry({{"emes", "copy.md", copy}}).spec().codec_tables("emes"), copy) << text;
  }
}

TEST(OutsidePage, ASettingThatIsNoParagraphOfItsOwnIsNoticed) {
  std::vector<std::string> warnings;
  const auto stray_line = [&](const std::string& line) {
    const std::string page = "# t\n\n" + line + "\n\n| Offset | Type | Name | Value |\n|-|-|-|-|\n";
    return parse_tables({"t", "t.md", page}, warnings).front().stray_byte_order;
  };
  for (const char* line : {"- Byte order: big", "A format. Byte order: big", "Byte order : big",
                           "Byte-order: big", "### Byte order: big"}) {
    EXPECT_EQ(stray_line(line), 3U) << line;
  }
  for (const char* line : {"**Byte order:** big-endian", "Padded in packs to: 8", "A big file."})
    EXPECT_EQ(stray_line(line), 0U) << line;
  EXPECT_THAT(warnings, IsEmpty());
  stray_line("- Padded in packs to: 8");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("t.md:3: passed over")));
}

TEST(OutsidePage, ATableStartsAndEndsWhereGitHubSaysThatItDoes) {
  for (const char* after : {"<!--\n| 3 | 4 |\n-->\n", "```\n| 3 | 4 |\n```\n", "## Next\n"}) {
    std::vector<std::string> warnings;
    const std::vector<PageTable> tables = parse_tables(
        {"t", "t.md", std::string("Text\nright before.\n|a|b|\n|-|-|\n||`x\\|y`|\n") + after},
        warnings);
    ASSERT_EQ(tables.size(), 1U);
    ASSERT_EQ(tables[0].rows.size(), 1U) << after;
    EXPECT_EQ(std::pair(tables[0].line, tables[0].rows[0].line), std::pair(3UL, 5UL));
    EXPECT_THAT(tables[0].rows[0].cells, ElementsAre("", "x|y"));
    EXPECT_THAT(warnings, IsEmpty());
  }
}

TEST(OutsidePage, JoinedTablesKeepTheirOwnBuilds) {
  const std::string table = "| Claim | Confidence |\n|-|-|\n| a | guess |\n\n";
  const Spec spec(
      {{"page", "page.md", "## One\n\nBuild: `first`\n\n" + table + "## Two\n\n" + table}}, {}, {});
  EXPECT_EQ(spec.claims().at(0).build, "first");
  EXPECT_EQ(spec.claims().at(1).build, "");
}

TEST(OutsidePage, ErrorsNameTheLine) {
  const std::vector<std::array<std::string, 4>> cases{
      {"invk", "`section_2`", "`section_0`", "the name \"section_0\" is repeated"},
      {"invk", "| 2 | `section_2`", "| 1 | `section_2`", "each number from 0 to 15 once"},
      {"invk", "`section_2`", "two words", "expected a name of letters"},
      {"invk", "`section_2` | unresolved", "`section_2` | probably", "Confidence: expected"},
      {"invk", "| #7, #11, #16 |", "| 7 |", "Entries: expected"},
      {"invk", "| #11-#19 |", "| #19-#11 |", "Entries: expected"},
      {"invk", "#1 | obfuscation, zip, pakd", "#1 | rar", "\"rar\" is not a container"},
      {"invk", "`7b0230a11498", "`", "SHA-256: expected 64 hex digits"},
      {"task", "`set_local_flag`", "`set_global_flag`", "is repeated"},
      {"task", "target:u16 value:u8", "target:u16 target:u8", "\"target\" is repeated"},
      {"task", "target:u16 value:u8", "target:u12", "Operands: expected"},
      {"task", "target:u16 value:u8", "target:u32 value:u32 extra:u8", "at most 8 bytes"},
      {"task", "| action |", "| verb |", "Kind: expected"},
  };
  for (const auto& [name, from, to, message] : cases) {
    const std::string text = page_with(name, from, "\x01").text;
    const auto line = 1 + std::ranges::count(text.substr(0, text.find('\x01')), '\n');
    const std::string error = page_error({page_with(name, from, to)});
    EXPECT_THAT(error, ::testing::StartsWith(name + ".md:" + std::to_string(line) + ": "));
    EXPECT_THAT(error, HasSubstr(message));
  }
}

TEST(CanonicalText, IgnoresProseButNotEvidence) {
  const auto text_of = [](const Registry& loaded) {
    return canonical_text(loaded.spec().table("invk", "sections"), true);
  };
  EXPECT_EQ(text_of(Registry({page_with("invk", "A battle turn starts.", "Other words.")})),
            text_of(registry()));
  EXPECT_NE(
      text_of(Registry({page_with("invk", "`section_2` | unresolved", "`section_2` | guess")})),
      text_of(registry()));
}

}  // namespace
}  // namespace tor::test
