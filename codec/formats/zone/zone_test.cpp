#include <set>

#include "fixtures/generator/iw8/zones.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

namespace made = fixtures::iw8;

Tree decode_zone_body(const made::ZoneWriter& zone) {
  return decode_as("zone", zone.body);
}

void set_number(Tree& tree, const char* table, std::size_t row, const char* column,
                std::optional<Cell> cell) {
  Table& rows = *tree.root.content.find(table);
  rows[row][*rows.schema().find(column)] = cell;
}

void set_text(Tree& tree, const char* table, std::size_t row, const char* column,
              std::string_view text) {
  set_number(tree, table, row, column, tree.root.content.find(table)->store(as_bytes(text)));
}

PageText lightdef_page(const std::string& rows) {
  return {"zone", "mine.md",
          "### lightdef, 32 bytes\n\n| At | Field | Kind | Align | Element | Count | Block |\n"
          "|---|---|---|---|---|---|---|\n" +
              rows + '\n'};
}

Tree decode_lightdef(const Registry& with, const Blob& rest) {
  made::ZoneWriter zone;
  zone.begin({{34, made::follows}});
  const Node guide{.format = with.find("zone")};
  return decode_blob(zone.body + rest, {.guide = &guide}, "test.bin", with);
}

/// The rows of the page's tables that these zones leave unused. A pointer counts only if it is set.
std::vector<std::string> unused_claims(const std::vector<made::ZoneWriter>& zones) {
  std::set<std::pair<std::string_view, std::string_view>> used;
  for (const made::ZoneWriter& zone : zones) {
    const Tree tree = decode_as("zone", zone.body, {.ranges = true});
    EXPECT_EQ(first_refusal(tree).message, "");
    for (const Range& range : tree.root.ranges) {
      if (!range.field.ends_with("_ptr") || range.value != 0) {
        used.emplace(range.heading, range.claim);
      }
    }
  }
  std::vector<std::string> unused;
  for (const Claim& claim : registry().spec().claims()) {
    if (claim.table->page == "zone" && claim.table->kind.drives_codec &&
        !used.contains({claim.table->heading, claim.name})) {
      unused.push_back(claim.table->heading + ": " + claim.name);
    }
  }
  return unused;
}

TEST(Zone, GeneratedZonesCoverEveryTableRow) {
  EXPECT_THAT(unused_claims({made::every_row(), made::every_type()}), IsEmpty());
  const std::vector<std::string> left_by_one_world = unused_claims({made::small_world(1)});
  EXPECT_THAT(left_by_one_world, Contains("cell, 40 bytes: portals"));
  EXPECT_THAT(left_by_one_world, Not(Contains("gfx_map, 17808 bytes: models")));
}

TEST(Zone, RowsHoldNamedFieldsAndSymbolicReferences) {
  const Tree world = decode_zone_body(made::small_world(1));
  EXPECT_THAT(rows_text(*world.root.content.find("zone_brush_model")),
              HasSubstr(R"("center_0":-0.0,"center_1":1.5,"center_2":"nan:0x7fc00001",)"
                        R"("halfSize_0":8.0,"halfSize_1":16.0,"halfSize_2":32.0,"radius":40.0,)"
                        R"("firstSurface":0,"surfaceCount":0,"mdaoVolume":-1,"rest":"00)"));
  const Tree tree = decode_zone_body(made::references("A"));
  const auto rows = [&](const char* table) { return rows_text(*tree.root.content.find(table)); };
  EXPECT_THAT(rows("zone_asset_entry"), HasSubstr(R"("type":"image","item_ptr":"ref:assets[1]")"));
  EXPECT_THAT(rows("zone_soundbanklist"), HasSubstr(R"("ref:assets[0].value+5")"));
  EXPECT_THAT(rows("zone_tex_def"), HasSubstr(R"("rel:assets[5].textureTable[0].image#slot")"));
  EXPECT_THAT(rows("zone_image"), HasSubstr(R"("pixels_ptr":"raw:0x7ff612340000")"));
}

TEST(Zone, AnEditMovesEveryKindOfBackReference) {
  for (const char* name : {"", "AB", "A_NAME_OF_ANOTHER_LENGTH"}) {
    Tree tree = decode_zone_body(made::references("A"));
    set_text(tree, "zone_localize", 0, "name", name);
    EXPECT_TRUE(encode_blob(tree) == made::references(name).body) << name;
  }
}

TEST(Zone, RebuildingNeedsNoRecordedPosition) {
  Tree tree = decode_zone_body(made::every_row());
  for (Table& table : tree.root.content.tables) {
    for (std::size_t at = 0; at < table.schema().columns.size(); ++at) {
      if (table.schema().columns[at].role != Role::position) continue;
      for (std::size_t row = 0; row < table.size(); ++row) table[row][at] = std::nullopt;
    }
  }
  EXPECT_TRUE(encode_blob(tree) == made::every_row().body);
}

TEST(Zone, RowsThatCannotBeWrittenSayWhy) {
  const auto error = [](const char* table, std::size_t row, const char* column, const char* text) {
    Tree tree = decode_zone_body(made::references("A"));
    set_text(tree, table, row, column, text);
    return ::testing::PrintToString(encode_messages(tree));
  };
  EXPECT_THAT(error("zone_localize", 0, "name_ptr", "next"), HasSubstr("name_ptr: expected null,"));
  EXPECT_THAT(error("zone_localize", 0, "name_ptr", "insert"), HasSubstr("only in an asset"));
  EXPECT_THAT(error("zone_localize", 0, "value", "a"), HasSubstr("a string loaded earlier"));
  EXPECT_THAT(error("zone_rawfile", 0, "name", "a"), HasSubstr("name: expected null"));
  EXPECT_THAT(error("zone_rawfile", 0, "name_ptr", "follows"), HasSubstr("name: expected a value"));
  EXPECT_THAT(error("zone_rawfile", 0, "buffer_data", "a"), HasSubstr("compressedLen"));
  EXPECT_THAT(error("zone_tex_def", 2, "image_ptr", "ref:assets[0]"), HasSubstr("of type image"));
  EXPECT_THAT(error("zone_tex_def", 2, "image_ptr", "rel:assets[1]"), HasSubstr("reaches only"));
  EXPECT_THAT(error("zone_image", 0, "pixels_ptr", "ref:assets"), HasSubstr("does not follow"));
  EXPECT_THAT(error("zone_localize", 0, "path", "assets[9]"), HasSubstr("no longer name the same"));
}

TEST(Zone, AnUntabulatedTypeEndsTheWalkAndFreezesTheLayout) {
  Tree tree = decode_zone_body(made::untabulated());
  ASSERT_EQ(tree.root.remarks.size(), 1U);
  // The list, three entries, a localize root and "LABEL".
  EXPECT_THAT(tree.root.remarks[0].message, HasSubstr("decoded up to offset 102 "));
  EXPECT_THAT(tree.root.remarks[0].message, HasSubstr("lightdef"));
  set_text(tree, "zone_localize", 0, "name", "TITLE");
  EXPECT_TRUE(encode_blob(tree) == made::untabulated().body.replace(96, 5, "TITLE"));
  set_text(tree, "zone_localize", 0, "name", "LONGER");
  EXPECT_THAT(encode_messages(tree), ElementsAre(HasSubstr("cannot be corrected")));
}

TEST(Zone, ALargeArrayIsKeptBesideTheRows) {
  made::ZoneWriter zone;
  zone.begin({{51, made::follows}});
  zone.body += le(0, 8) + le(2'000'000, 8) + le(made::follows, 8) + Blob(2'000'000, 'x');
  const Tree tree = decode_zone_body(zone);
  EXPECT_THAT(rows_text(*tree.root.content.find("zone_rawfile")), HasSubstr(R"(_data":null)"));
  EXPECT_TRUE(encode_blob(tree) == zone.body);
}

TEST(Zone, EveryTruncationIsRefusedAndEveryChangeRefusedOrRebuilt) {
  const Blob whole = made::references("A").body;
  for (std::size_t at = 0; at < whole.size() && !HasFailure(); ++at) {
    EXPECT_EQ(first_refusal(decode_as("zone", whole.substr(0, at))).rule, "zone.truncated") << at;
    for (const int change : {0x01, 0x10, 0xFF}) {
      const Blob bytes = Blob(whole).replace(at, 1, 1, static_cast<char>(whole[at] ^ change));
      const Tree tree = decode_as("zone", bytes);
      EXPECT_TRUE(tree.root.holds_refusal() || encode_blob(tree) == bytes) << at;
    }
  }
}

TEST(Zone, ViewListsTheReadsWithTheirAssets) {
  const Tree tree = decode_zone_body(made::small_world(1));
  const std::vector<std::string> lines = tree.root.format->view({tree.root, {}, Neighbours()});
  EXPECT_THAT(lines, Contains("      80    17808     1        0    17808  assets[0]  gfx_map "
                              "\"maps/mp/mp_test.d3dbsp\""));
}

TEST(ZonePage, MistakesAreReportedByFileAndLine) {
  for (const auto& [row, message] : std::vector<std::pair<std::string, std::string>>{
           {"| 0 | a | pointer |", "Kind: expected"},
           {"| 28 | a | string |", "past the record's"},
           {"| 0 | path | u8 |", "reserved"},
           {"| 0 | a | asset | | 33 |", "table of types"},
           {"| 0 | a | asset | | 19 | 4 |", "Count: expected nothing"},
           {"| 0 | a | array | 3 | 1 | 1 |", "power of two"},
           {"| 0 | a | array | 4 | nothing | 1 |", "Element: expected"},
           {"| 0 | a | array | 4 | cell | 1 | 4 |", "block 4 reads no bytes"},
           {"| 0 | a | array | 4 | 1 | n |", "unsigned field of lightdef, found \"n\""},
           {"| 0 | a | array | 4 | 1 | (1 |", "expected \")\""},
           {"| 0 | a | array | 4 | 1 | " + std::string(5000, '(') + " |", "at most 4000"},
           {"| 0 | a | embedded | | lightdef |", "embedded in itself"}}) {
    const std::string error = page_error({lightdef_page(row)});
    EXPECT_THAT(error, HasSubstr("mine.md:5: ")) << row;
    EXPECT_THAT(error, HasSubstr(message));
  }
  EXPECT_THAT(page_error({lightdef_page("| 0 | a | u32 |\n| 2 | b | u8 |")}),
              HasSubstr("mine.md:6: \"b\" at 0x2 overlaps \"a\""));
  EXPECT_THAT(page_error({page_with("zone", "### rawfile, 24", "### rawfile, 32")}),
              HasSubstr("the 24 bytes that the table of types gives"));
}

TEST(ZonePage, CountsBindAsInCAndNeverWrap) {
  const auto refusal = [](const std::string& count, std::size_t bytes) {
    const Registry with(
        {lightdef_page("| 0 | n | u64 |\n| 8 | a | array | 1 | 1 | `" + count + "` |")});
    const Blob root = le(6, 8) + le(made::follows, 8) + Blob(16, '\0');
    return first_refusal(decode_lightdef(with, root + Blob(bytes, 'x'))).rule;
  };
  EXPECT_EQ(refusal("1 + n * 2 - 8 / 4 << 1", 22), "");
  EXPECT_EQ(refusal("(n >> 1 & 3) + (n == 6) + (n != 6)", 4), "");
  for (const char* count : {"n << 63", "5 - n", "1 / (n - 6)", "n * 0x4000000000000000",
                            "n + 0xFFFFFFFFFFFFFFFF", "gfx_map.modelCount"}) {
    EXPECT_EQ(refusal(count, 0), "zone.count") << count;
  }
}

TEST(ZonePage, ARecordThatPointsToItselfCannotNestForEver) {
  const Registry with({lightdef_page("| 0 | next | array | 8 | lightdef | 1 |")});
  Blob chain(32, '\0');
  for (int links = 1; links <= 70; ++links) {
    chain.insert(0, le(made::follows, 8) + Blob(24, '\0'));
    if (links != 50 && links != 70) continue;
    EXPECT_EQ(first_refusal(decode_lightdef(with, chain)).rule, links == 50 ? "" : "zone.count");
  }
}

TEST(Zone, WhatTheCarriedRestDependsOnCannotBeEdited) {
  const Registry with(
      {lightdef_page("| 0 | next | asset | | 65 |\n| 8 | n | u32 |\n"
                     "| 12 | other | u32 |\n| 16 | a | array | 1 | 1 | n |")});
  const Blob root = le(made::follows, 8) + le(1, 4) + le(0, 4) + le(made::follows, 8) + le(0, 8);
  const auto messages = [&](const char* column, std::optional<Cell> cell) {
    Tree tree = decode_lightdef(with, root + Blob(20'000, 'x'));
    EXPECT_THAT(tree.root.remarks.at(0).message, HasSubstr("decoded up to offset"));
    set_number(tree, "zone_lightdef", 0, column, cell);
    return encode_messages(tree);
  };
  EXPECT_THAT(messages("other", 2), IsEmpty());
  EXPECT_THAT(messages("n", 2), ElementsAre(HasSubstr("cannot be corrected")));
  EXPECT_THAT(messages("a_ptr", std::nullopt), ElementsAre(HasSubstr("cannot be corrected")));

  Tree tree = decode_zone_body(made::untabulated());
  set_number(tree, "zone_asset_entry", 2, "type", 19);
  EXPECT_THAT(encode_messages(tree), ElementsAre(HasSubstr("cannot be corrected")));
}

TEST(Zone, EachLargeArrayStaysWithItsRow) {
  const auto raw_files = [](const std::string& fillers) {
    made::ZoneWriter zone;
    zone.begin({{51, made::follows}, {51, made::follows}});
    for (const char filler : fillers) {
      zone.body += le(0, 8) + le(2'000'000, 8) +
                   (filler == '-' ? le(0, 8) : le(made::follows, 8) + Blob(2'000'000, filler));
    }
    return zone;
  };
  Tree tree = decode_zone_body(raw_files("AB"));
  set_number(tree, "zone_rawfile", 0, "buffer_ptr", std::nullopt);
  EXPECT_TRUE(encode_blob(tree) == raw_files("-B").body);
  set_number(tree, "zone_rawfile", 1, "buffer_file", 2);
  EXPECT_THAT(encode_messages(tree), ElementsAre(HasSubstr("buffer_file: expected the number")));
  set_text(tree, "zone_rawfile", 1, "buffer_data", Blob(2'000'000, 'C'));
  EXPECT_THAT(encode_messages(tree), ElementsAre(HasSubstr("an array over 1 MiB must be")));
}

}  // namespace
}  // namespace tor::test
