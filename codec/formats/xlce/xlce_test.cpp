#include "fixtures/generator/tactics_ogre/story.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

PageText sheet_page(const std::string& places, const std::string& heading = "Mine") {
  return {"xlce", "mine.md",
          "## " + heading + "\n\n| Sheet | Path | Entries | Ids |\n|-|-|-|-|\n" + places +
              "\n\n| Offset | Size | Type | Name |\n|-|-|-|-|\n| 0 | 2 | u16 | n |\n"};
}

TEST(Sheets, ADescribedStringCanChangeLengthOrBecomeNull) {
  Tree tree = decode_blob(fixtures::texts({"a", "b", "", "d"}));
  Table& rows = tree.root.content.tables.at(0);
  rows[0][1] = rows.store(as_bytes("much longer"));
  rows[0][2] = std::nullopt;
  EXPECT_EQ(encode_blob(tree), fixtures::texts({"much longer", {}, "", "d"}));
  rows[0][1] = rows.store(as_bytes(Blob("a\0b", 3)));
  EXPECT_THAT(encode_messages(tree), ElementsAre(HasSubstr("key: expected no NUL")));
}

TEST(Sheets, OneThatItsRecordDoesNotFitStaysHexAndSaysWhy) {
  for (const std::uint64_t offset : {std::uint64_t{8}, std::uint64_t{999}, ~std::uint64_t{0}}) {
    const Blob bytes = fixtures::texts({"a", "b", "c", "d"}).replace(24, 8, le(offset, 8));
    const Tree tree = decode_blob(bytes);
    EXPECT_NE(tree.root.content.find("txte_raw"), nullptr);
    EXPECT_THAT(tree.root.remarks.at(0).message, HasSubstr("text of row 0"));
    EXPECT_EQ(tree.root.tally.typed, 0U);
    EXPECT_EQ(encode_blob(tree), bytes);
  }
}

TEST(Sheets, AnEditKeepsTheStringsOfColumnsThatAreNotDescribed) {
  const Registry mine({{"xlce", "mine.md",
                        "## Mine\n\n| Offset | Size | Type | Name |\n|-|-|-|-|\n"
                        "| 0 | 4 | str32 | known |\n| 4 | 4 | u32 | unknown |\n"}});
  const Blob heap("one\0two\0", 8);
  const Blob bytes = fixtures::sheet("xlce", 8, le(24, 4) + le(28, 4), heap);
  Tree tree = decode_blob(bytes, {}, "a", mine);
  EXPECT_EQ(encode_blob(tree), bytes);
  Table& rows = *tree.root.content.find("xlce_mine");
  rows[0][1] = rows.store(as_bytes("longer"));
  EXPECT_EQ(encode_blob(tree),
            fixtures::sheet("xlce", 8, le(32, 4) + le(28, 4), heap + "longer" + '\0'));
  rows.add_row({1, std::nullopt, 0});
  EXPECT_THAT(encode_messages(tree), Contains(HasSubstr("would move")));
}

TEST(Sheets, SharingCannotBlowASmallSheetUp) {
  Blob cells;
  for (int cell = 0; cell < 400; ++cell) cells += le(16 + 4 * 400, 4);
  const Tree tree = decode_blob(fixtures::sheet("txte", 16, cells, Blob(2000, 'x') + '\0'));
  EXPECT_NE(tree.root.content.find("txte_raw"), nullptr);
}

TEST(Sheets, RowsCannotBeAddedBeforeAHeapThatIsOnlyCarried) {
  const auto with_another_row = [](const Blob& heap) {
    Tree tree = decode_blob(fixtures::sheet("xlce", 2, "ab", heap));
    Table& rows = *tree.root.content.find("xlce_raw");
    rows.add_row({1, rows.store(as_bytes("cd"))});
    return tree;
  };
  EXPECT_EQ(encode_blob(with_another_row("")), fixtures::sheet("xlce", 2, "abcd"));
  EXPECT_THAT(encode_messages(with_another_row("text")), ElementsAre(HasSubstr("would move")));
}

TEST(Sheets, NormalizingKeepsEmptyStringsAtTheEndOfACarriedHeap) {
  for (std::size_t empties = 1; empties < 40; ++empties) {
    const Blob pack = fixtures::pakd({fixtures::sheet("xlce", 2, "ab", "x" + Blob(empties, '\0'))});
    EXPECT_EQ(encode_blob(decode_blob(pack), {.normalize = true}), pack) << empties;
  }
}

TEST(Sheets, APageSaysWhereARecordApplies) {
  const Blob one = fixtures::sheet("xlce", 2, "ab");
  const Blob pack = fixtures::pakd({one, fixtures::mlz0(one), one}, {5, 6, 7});
  const auto described = [&](const std::string& places) {
    const Registry mine({sheet_page(places)});
    const Tree tree = decode_blob(pack, {}, "menu/Shop.dat", mine);
    std::string entries;
    for (const Node& entry : tree.root.children) {
      if (entry.innermost().content.find("xlce_mine") != nullptr) entries += entry.entry;
    }
    return entries;
  };
  EXPECT_EQ(described(""), "#0#1#2");
  EXPECT_EQ(described("| Mine | `menu/shop.dat` | #1-#2 | |"), "#1#2");
  EXPECT_EQ(described("| Mine | `*` | | 5, 6 |"), "#0#1");
  EXPECT_EQ(described("| Mine | other.dat | | |"), "");
}

TEST(Sheets, MistakesInAPageAreReportedByLine) {
  EXPECT_THAT(page_error({sheet_page("| Mien | a | | |")}), HasSubstr("mine.md:5: Sheet:"));
  EXPECT_THAT(page_error({sheet_page("| Mine | a | | six |")}), HasSubstr("mine.md:5: Ids:"));
  EXPECT_THAT(page_error({sheet_page("| Mine | a | 3 | |")}), HasSubstr("mine.md:5: Entries:"));
  EXPECT_THAT(page_error({sheet_page("", "Raw")}), HasSubstr("xlce_raw is taken"));
}

TEST(Sheets, EmptyStringsOfColumnsThatAreNotDescribedStayEmpty) {
  const Registry mine({{"xlce", "mine.md",
                        "## Mine\n\n| Offset | Size | Type | Name |\n|-|-|-|-|\n"
                        "| 0 | 4 | str32 | known |\n| 4 | 4 | u32 | unknown |\n"}});
  const auto packed = [](const Blob& cells, const Blob& heap, std::size_t row_size = 8) {
    return fixtures::pakd({fixtures::sheet("xlce", row_size, cells, heap)});
  };
  const Blob heap("a\0\0", 3);
  Tree tree = decode_blob(packed(le(24, 4) + le(26, 4), heap), {}, "a", mine);
  EXPECT_EQ(encode_blob(tree, {.normalize = true}),
            packed(le(27, 4) + le(26, 4), heap + 'a' + '\0'));
  Table& rows = *tree.root.children.at(0).content.find("xlce_mine");
  rows[0][1] = rows.store(as_bytes("longer"));
  EXPECT_EQ(encode_blob(tree), packed(le(27, 4) + le(26, 4), heap + "longer" + '\0'));

  Tree hex = decode_blob(packed("x" + le(21, 4), Blob(1, '\0'), 5));
  Table& hex_rows = *hex.root.children.at(0).content.find("xlce_raw");
  hex_rows.add_row({1, hex_rows.store(as_bytes("ABCDE"))});
  EXPECT_THAT(encode_messages(hex), ElementsAre(HasSubstr("would move")));
}

TEST(Sheets, TheNulOfTextThatNoColumnClaimsIsNotThePacksPadding) {
  for (Blob text = "x"; text.size() < 20; text += 'x') {
    const Blob sheet = fixtures::sheet("txte", 16, Blob(16, '\0'), text + '\0');
    EXPECT_EQ(decode_blob(fixtures::pakd({sheet})).root.children.at(0).length, sheet.size());
  }
}

}  // namespace
}  // namespace tor::test
