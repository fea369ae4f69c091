#include "fixtures/generator/tactics_ogre/story.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

/// The bytes are accepted as this format, and rebuilt. Returns the rows of its last table.
std::string rows_with(const PageText& page, const Blob& bytes) {
  const Registry with({page});
  const Tree tree = decode_blob(bytes, {}, "a", with);
  EXPECT_EQ(tree.root.format->name(), page.name);
  EXPECT_EQ(encode_blob(tree), bytes);
  return tree.root.content.tables.empty() ? "" : rows_text(tree.root.content.tables.back());
}

TEST(NamedFields, ThePageGivesTheMagic) {
  const Blob stock = fixtures::all().files.at("wrappers/loose.invk");
  const PageText page = page_with("invk", "`\"INVK\"`", "`\"XXXX\"`");
  EXPECT_THAT(rows_with(page, "XXXX" + stock.substr(4)), HasSubstr("\"op\":"));
  const Registry with({page});
  EXPECT_EQ(first_refusal(decode_blob(stock, {}, "a.invk", with)).rule, "invk.magic");
}

TEST(NamedFields, ThePageGivesWidthsAndByteOrder) {
  EXPECT_EQ(rows_with(page_with("pgrs", "| 2 | u16 | `count`", "| 4 | u32be | `count`"),
                      "PGRS" + le(3, 2) + le(0x01000000, 4) + "abc"),
            "{\"row\":0,\"hex\":\"616263\"}\n");
  const auto be = [](char low) { return Blob(3, '\0') + low; };
  const Blob header = "pakd" + be(1) + be(32) + be(48) + be(9) + Blob(12, '\0');
  EXPECT_EQ(rows_with(page_with("pakd", "## Header\n", "Byte order: big\n\n## Header\n"),
                      header + Blob(16, 'x')),
            "{\"index\":0,\"id\":9}\n");
}

TEST(NamedFields, WhatACodecAssumesIsCheckedByLine) {
  const std::vector<std::array<std::string, 4>> cases{
      {"pakd", "| 4 | u32 | `count`", "| 8 | u64 | `count`",
       "Type: the pakd codec expects an unsigned number of up to 32 bits, found u64"},
      {"pakd", "| `end` |", "| `last` |", "Name: the pakd codec expects \"end\" here, found last"},
      {"invk", "| u16 | `child_count`", "| u16be | `child_count`", "expects u16, found u16be"},
      {"invk", "`terminator` | `FF FF`", "`terminator` | `FF FE`", "Value: the invk codec expects"},
      {"invk", "`\"INVK\"`", "`\"INV\"`", "Value: expected 4 bytes"},
      {"pgrs", "| `0x06` | 2 | u16 | `count`", "| 7 | 2 | u16 | `count`",
       "expects 6 (0x6), found 7"},
      {"xlce", "\n\n## Messages", "\n| 16 | 4 | u32 | more |\n\n## Messages", "no further row"}};
  for (const auto& [name, from, to, message] : cases) {
    const std::string text = page_with(name, from, "\x01").text;
    const auto line = 1 + std::ranges::count(text.substr(0, text.find('\x01')), '\n') +
                      (from.starts_with('\n') ? 1 : 0);
    const std::string error = page_error({page_with(name, from, to)});
    EXPECT_THAT(error, ::testing::StartsWith(name + ".md:" + std::to_string(line) + ": "));
    EXPECT_THAT(error, HasSubstr(message));
  }
}

TEST(NamedFields, ATableWithNoValueColumnKeepsTheConstantsAndStillDrives) {
  const auto page = [](const std::string& name, const std::string& rows) {
    return PageText{name, "mine.md",
                    "## Header\n\n| Offset | Size | Type | Name |\n|-|-|-|-|\n"
                    "| 0 | 4 | raw[4] | magic |\n" +
                        rows};
  };
  EXPECT_EQ(rows_with(page("pgrs", "| 4 | 1 | u8 | row_size |\n| next | | u8 | count |\n"),
                      "PGRS\x02\x01\x01\x02"),
            "{\"row\":0,\"hex\":\"0102\"}\n");
  EXPECT_THAT(page_error({page("pgrs", "| 4 | 2 | u16 | width |\n")}),
              HasSubstr("mine.md:6: Name"));
  EXPECT_THAT(page_error({page("pgrs", "")}), HasSubstr("mine.md:5: expected a further row"));
  EXPECT_EQ(page_error({page("mlz0", "| 4 | 4 | u32 | plain_size |\n")}), "");
  for (const char* row : {"| 4 | 4 | u32be | plain_size |", "| 4 | 4 | u32 | length |"}) {
    EXPECT_THAT(page_error({page("mlz0", row)}), HasSubstr("mine.md:6: ")) << row;
  }
}

TEST(NamedFields, OneUnderAHeadingThatNoCodecReadsIsWarnedAbout) {
  const Registry with({page_with("pakd", "## Header", "## Head")});
  EXPECT_THAT(with.spec().warnings(), ElementsAre(HasSubstr("\"Head\" applies to nothing")));
}

}  // namespace
}  // namespace tor::test
