#include "codec/formats/theron/theron.hpp"

#include "codec/core/surroundings.hpp"
#include "fixtures/generator/theron/theron.hpp"
#include "harness/support/hash.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

using fixtures::Edition;

// Group 0 of the US edition.
constexpr std::size_t us_header = 0x2A0F1;
constexpr std::size_t us_tiles = 0x2A2D7;
constexpr std::size_t us_refs = 0x2A831;
constexpr std::size_t us_part_1 = 0x2AD0F;

const Blob& noisy_us() {
  static const Blob image = fixtures::disc_image(Edition::us, true).bytes;
  return image;
}

Tree decode_disc(const Blob& image, const std::string& edition = "us") {
  return decode_blob(image, {.settings = {{"edition", edition}}});
}

Table& disc_table(Tree& tree, const std::string& name) {
  return *tree.root.innermost().content.find("theron_" + name);
}

MutableRow::Reference disc_cell(Tree& tree, const std::string& table, std::size_t row,
                                std::string_view column) {
  Table& rows = disc_table(tree, table);
  return rows[row][rows.schema().find(column).value()];
}

TEST(Theron, PredictsThePublishedPointerTable) {
  EXPECT_EQ(sha256(theron::pointer_table({{5, 7}, {18, 12}, {18, 16}, {12, 11}}, 0x6A91)),
            "30fd48219520053e4588aecc357bd211a6c3a3f3cb217dfb40c41544426431db");
}

TEST(Theron, JapaneseNamesReadAsShiftJisUnlessAnOlderPageIsGiven) {
  Tree tree = decode_disc(fixtures::disc_image(Edition::jp, true).bytes, "jp");
  EXPECT_THAT(rows_text(disc_table(tree, "items")), HasSubstr(R"("name":"ア0")"));
  const Registry older({page_with("theron", "Encoding: shift_jis", "")});
  const std::list<Schema>& schemas = older.find("theron")->schemas();
  EXPECT_EQ(std::ranges::find(schemas, "theron_items", &Schema::name)->columns.back().encoding,
            nullptr);
}

TEST(Theron, ReadsBothEditionsAmongNoiseWithOrWithoutAPregap) {
  for (const Edition edition : {Edition::us, Edition::jp}) {
    const fixtures::DiscImage disc = fixtures::disc_image(edition, true);
    for (const std::size_t pregap : {0, 150, 224, 225}) {
      const Blob image = fixtures::Random(3).bytes(pregap * 2048) + disc.bytes;
      Tree tree = decode_disc(image, edition == Edition::us ? "us" : "jp");
      ASSERT_EQ(first_refusal(tree).message, "");
      EXPECT_EQ(disc_table(tree, "maps").size(), 34U);
      for (const auto& [file, rows] : disc.rows) {
        EXPECT_TRUE(rows_text(disc_table(tree, file.substr(0, file.find('.')))) == rows) << file;
      }
      EXPECT_EQ(tree.root.remarks.size(), 1U) << "every pointer table should be derived";
      EXPECT_TRUE(encode_blob(tree) == image);
    }
  }
}

TEST(Theron, TheEditionOptionClaimsNoOtherFile) {
  EXPECT_TRUE(decode_blob(noisy_us()).root.carried());
  for (const Blob& other : {fixtures::Random(4).bytes(1 << 20), Blob(1 << 20, '\0'),
                            Blob(1 << 20, '\x05'), Blob("small")}) {
    EXPECT_TRUE(decode_disc(other).root.carried());
  }
  const Refusal refusal = first_refusal(decode_disc(noisy_us(), "jp"));
  EXPECT_EQ(refusal.rule, "theron.edition");
  EXPECT_THAT(refusal.message, HasSubstr("try --edition us"));
}

TEST(Theron, APointerTableThatBreaksTheRuleIsCarried) {
  Blob image = noisy_us();
  image[us_tiles - 2] ^= 1;
  Tree tree = decode_disc(image);
  EXPECT_TRUE(disc_table(tree, "dungeons")[0].is_null(theron::column::pointer_base));
  EXPECT_EQ(disc_cell(tree, "dungeons", 1, "pointer_base"), 0x6A91);
  EXPECT_EQ(tree.root.remarks.back().name, "pointer_table");
  EXPECT_TRUE(encode_blob(tree) == image);
}

TEST(Theron, EveryChangedByteOfAHeaderIsRefusedOrRebuiltExactly) {
  std::size_t refused = 0;
  Blob image = noisy_us();
  for (std::size_t at = 0x1AA831; at < 0x1AA831 + 9 * 4 + 32; ++at) {
    image[at] ^= 0x1B;
    const Tree tree = decode_disc(image);
    if (tree.root.holds_refusal()) {
      ++refused;
    } else {
      EXPECT_TRUE(encode_blob(tree) == image) << at;
    }
    image[at] ^= 0x1B;
  }
  EXPECT_GT(refused, 0U);
}

TEST(Theron, ANewRecordUpdatesItsCountAndMovesNothingElse) {
  Tree tree = decode_disc(noisy_us());
  disc_table(tree, "door").add_row({0, 3, 0xFFFE, 1, 0, 0, 1, 0, 0, 0});
  Blob expected = noisy_us();
  expected[us_header + 9 * 4] = 4;
  expected.insert(us_part_1 + 3 * 4, le(0xFFFE, 2) + le(0x41, 2));
  expected.erase(us_part_1 + 4 + 3 * (4 + 6 + 4 + 8), 4);
  EXPECT_TRUE(encode_blob(tree) == expected);
  EXPECT_THAT(encode_messages(tree), ElementsAre(HasSubstr("cover 4 carried bytes")));
}

TEST(Theron, RejectsRowsThatTheDiscCannotHold) {
  const auto error = [](const std::string& table, std::string_view column, auto value) {
    Tree tree = decode_disc(noisy_us());
    if constexpr (std::is_integral_v<decltype(value)>) {
      disc_cell(tree, table, 0, column) = value;
    } else {
      disc_cell(tree, table, 0, column) = disc_table(tree, table).store(as_bytes(value));
    }
    return encode_messages(tree).at(0);
  };
  EXPECT_THAT(error("maps", "width", 6), HasSubstr("column for ak_tu_ba map 0 x 5, found none"));
  EXPECT_THAT(error("maps", "height", 6), HasSubstr("no tile for ak_tu_ba map 0 x 0 y 6"));
  EXPECT_THAT(error("tiles", "y", 1), HasSubstr("x 0 y 1, found a second"));
  EXPECT_THAT(error("tiles", "has_things", 1),
              HasSubstr("one reference for ak_tu_ba map 0 x 0 y 0"));
  EXPECT_THAT(
      error("door", "record", 9),
      HasSubstr("record 9, found one; expected one record for ak_tu_ba record 0, found none"));
  EXPECT_THAT(error("items", "name", "LONGER NAME"), HasSubstr("783 bytes"));
  EXPECT_THAT(error("strings", "text", "lower"), HasSubstr("expected A to Z"));
  EXPECT_THAT(error("strings", "text", "A"), HasSubstr("expected 1, where the string before"));
  EXPECT_THAT(error("strings", "padding", 32), HasSubstr("1 place left"));

  Tree tree = decode_disc(noisy_us());
  for (Cell record = 3; record < 1024; ++record) {
    disc_table(tree, "door").add_row({0, record, 0, 0, 0, 0, 0, 0, 0, 0});
  }
  EXPECT_THAT(encode_messages(tree), ElementsAre(HasSubstr("to end by offset 0x2b800")));
}

TEST(Theron, LintFollowsThingLists) {
  const auto findings = [](std::size_t offset, std::uint64_t reference) {
    std::vector<std::string> found;
    const Tree tree = decode_disc(Blob(noisy_us()).replace(offset, 2, le(reference, 2)));
    for (const EntryFinding& entry : lint(tree.root, Neighbours())) {
      found.push_back(entry.finding.rule + ' ' + entry.finding.place);
    }
    return found;
  };
  EXPECT_THAT(findings(us_refs, 0), IsEmpty());
  EXPECT_THAT(findings(us_refs, 3), ElementsAre("theron.broken_chain ak_tu_ba map 0 x 0 y 2"));
  EXPECT_THAT(findings(us_part_1 + 4, 0),
              ElementsAre("theron.shared_record ak_tu_ba map 0 x 0 y 2"));
  EXPECT_THAT(findings(0x2B802, 11 << 10),
              ElementsAre("theron.broken_chain ak_tu_ba map 0 x 4 y 2"));
}

TEST(Theron, DrawsEachMapByFamilyEvenWhenCutShort) {
  Blob image = noisy_us();
  for (std::size_t at = 0; at < 35; ++at) image[us_tiles + at] = static_cast<char>(at / 7 << 5);
  image[us_tiles + 1] = '\xE0';
  const auto drawn = [](const Blob& bytes) {
    const Tree tree = decode_disc(bytes);
    return tree.root.format->view({tree.root, {}, Neighbours()});
  };
  const std::vector<std::string> lines = drawn(image);
  EXPECT_THAT(
      std::vector(lines.begin() + 2, lines.begin() + 6),
      ElementsAre("ak_tu_ba map 0: 5 x 7", "    0 1 2 3 4", "  0 # . O S D", "  1 ? . O S D"));
  EXPECT_THAT(lines, Contains(HasSubstr(" map ")).Times(34));
  EXPECT_THAT(drawn(image.substr(0, us_tiles + 20)), Contains(HasSubstr(" map ")).Times(1));
}

TEST(Theron, MistakesInItsPageAreReported) {
  const auto error = [](const std::string& from, const std::string& to) {
    return page_error({page_with("theron", from, to)});
  };
  EXPECT_THAT(error("0x02A2D7", "0x000001"), HasSubstr("Tiles: expected at least 0x2a0f1"));
  EXPECT_THAT(error("| jp | 6 |", "| us | 6 |"), HasSubstr("in order"));
  EXPECT_THAT(error("`cloud` | Cloud", "`cloud` | Fog"), HasSubstr("Fog"));
  EXPECT_THAT(error("`cloud` | Cloud", "`Tiles` | Cloud"), HasSubstr("is taken"));
  EXPECT_THAT(error("f23601102138", "x"), HasSubstr("32 hex digits"));
}

TEST(Theron, TheBytesBetweenAGrownHeaderAndItsPointerTableStayPut) {
  Tree tree = decode_disc(noisy_us());
  const Kept between = tree.root.content.kept.at({KeptKind::carried, "after_header"});
  ASSERT_GT(between.bytes.size(), 8U);
  disc_cell(tree, "maps", 0, "width") = 6;
  disc_table(tree, "columns").add_row({0, 0, 5, 0});
  for (Cell y = 0; y < 7; ++y) disc_table(tree, "tiles").add_row({0, 0, 5, y, 0, 0, 0});
  // The new column takes two bytes from each end.
  const std::size_t start = noisy_us().find(as_text(between.bytes), us_header) + 2;
  const std::size_t size = between.bytes.size() - 4;
  EXPECT_EQ(encode_blob(tree).substr(start, size), noisy_us().substr(start, size));
}

}  // namespace
}  // namespace tor::test
