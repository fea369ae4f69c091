#include <fmt/format.h>

#include "fixtures/generator/iw8/zones.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class Iw8 : public ProgramTest {
 protected:
  /// Copies the only brush model of `rows/map.ff.zone`, as a user would.
  void copy_brush_model() const {
    const std::string models = "rows/map.ff.zone/brush_model.jsonl";
    const std::string row = read(models);
    write(models, row + row);
  }

  void expect_build_error(const std::string& message) const {
    const Ran ran = tor("build rows --out built --json");
    EXPECT_EQ(ran.code, 1) << ran;
    EXPECT_THAT(ran.problems("message"), ElementsAre(HasSubstr(message)));
    EXPECT_FALSE(has("built/map.ff"));
  }

  /// A zone of one string table, which has a row of cells with these strings and hashes.
  static Blob string_table(const std::vector<std::pair<std::string, std::uint32_t>>& cells) {
    using fixtures::iw8::follows;
    Blob indices;
    Blob hashes;
    Blob pointers;
    for (const auto& [text, hash] : cells) {
      indices += le(indices.size() / 2, 2);
      hashes += le(hash, 4);
      pointers += le(follows, 8);
    }
    fixtures::iw8::ZoneWriter zone;
    zone.begin({{54, follows}});
    zone.write("", 1, 8,
               le(follows, 8) + le(cells.size(), 4) + le(1, 4) + le(cells.size(), 8) +
                   le(follows, 8) + le(follows, 8) + le(follows, 8));
    zone.string("", "t.csv");
    zone.write("", 5, 2, indices);
    zone.write("", 5, 4, hashes);
    zone.write("", 5, 8, pointers);
    for (const auto& [text, hash] : cells) zone.string("", text);
    zone.reserved[5] = 1000;
    return fixtures::iw8::fastfile(zone);
  }

  /// Follows the errors until a second brush model builds.
  void add_brush_model(std::uint64_t block_5) const {
    tor_ok("export map.ff --out rows");
    copy_brush_model();
    expect_build_error("number its element on from the row before and raise modelCount");
    edit("rows/map.ff.zone/brush_model.jsonl", "}\n{\"path\":\"assets[0].models\",\"element\":0",
         "}\n{\"element\":1");
    expect_build_error("found 2: make modelCount 2");
    edit("rows/map.ff.zone/gfx_map.jsonl", "\"modelCount\":1", "\"modelCount\":2");
    expect_build_error(fmt::format("raise block_5 from {} to at least {}", block_5, block_5 + 96));
    edit("rows/map.ff.zone/_0.fastfile/header.json", fmt::format("\"block_5\":{}", block_5),
         fmt::format("\"block_5\":{}", block_5 + 96));
    tor_ok("build rows --out built");
    tor_ok("round-trip built/map.ff --expect zone=1");
  }
};

TEST_F(Iw8, AZoneWithOneBrushModelAddedIsWhatTheGeneratorWrites) {
  using fixtures::iw8::small_world;
  write("map.ff", fixtures::iw8::fastfile(small_world(1)));
  add_brush_model(small_world(1).reserved[5]);
  // The generator's second model differs from its first in one field.
  const std::string models = "rows/map.ff.zone/brush_model.jsonl";
  std::string rows = read(models);
  write(models, rows.replace(rows.rfind("\"firstSurface\":0"), 16, "\"firstSurface\":1"));
  tor_ok("build rows --out again");
  EXPECT_TRUE(read("again/map.ff") == fixtures::iw8::fastfile(small_world(2)));
}

TEST_F(Iw8, ABrushModelCanBeAddedToACompressedZone) {
  write("map.ff", fixtures::all().files.at("iw8/world.ff"));
  add_brush_model(fixtures::iw8::small_world(1).reserved[5]);
}

TEST_F(Iw8, AnAssetAddedBeforeAReferencesTargetIsRefusedUntilTheReferenceIsCorrected) {
  fixtures::iw8::ZoneWriter zone = fixtures::iw8::small_world(1);
  zone.reserved[5] += 100;
  write("map.ff", fixtures::iw8::fastfile(zone));
  tor_ok("export map.ff --out rows");
  const std::string folder = "rows/map.ff.zone/";
  edit(folder + "list.jsonl", "\"assetCount\":3", "\"assetCount\":4");
  write(folder + "asset_entry.jsonl",
        read(folder + "asset_entry.jsonl") +
            R"({"element":3,"type":"localize","item_ptr":"follows","rest":"00000000"})");
  write(folder + "localize.jsonl", R"({"element":0,"name_ptr":"follows","name":"NEW"})"
                                   "\n" +
                                       read(folder + "localize.jsonl"));
  expect_build_error("the localize row that says it is assets[1] is now assets[2]");
  edit(folder + "localize.jsonl", "ref:assets[1]", "ref:assets[2]");
  edit(folder + "localize.jsonl", R"("path":"assets[1]")", R"("path":null)");
  edit(folder + "localize.jsonl", R"("path":"assets[2]")", R"("path":null)");
  tor_ok("build rows --out built");
}

TEST_F(Iw8, TheHashOfAnEditedStringIsDerivedAndAnOddOneIsKept) {
  // By hand: "ab" is 31 * 97 + 98, and "ac" one more.
  write("t.ff", string_table({{"Ab", 3105}, {"b", 98}, {"odd", 1}}));
  EXPECT_THAT(tor_ok("lint t.ff --json").problems("place"), ElementsAre(HasSubstr("\"odd\"")));
  tor_ok("export t.ff --out rows");
  tor_ok("build rows --out built");
  EXPECT_TRUE(read("built/t.ff") == read("t.ff"));

  const std::string strings = "rows/t.ff.zone/string_ref.jsonl";
  edit(strings, "\"Ab\"", "\"AC\"");
  EXPECT_THAT(tor_ok("build rows --out built --strict").out,
              HasSubstr("string 0 \"AC\": derived its hash"));
  EXPECT_TRUE(read("built/t.ff") == string_table({{"AC", 3106}, {"b", 98}, {"odd", 1}}));

  ASSERT_EQ(sh("sed -i '$ {p; s/odd/c/; s/\"element\":2/\"element\":3/}' " + strings).code, 0);
  const std::string table = "rows/t.ff.zone/stringtable.jsonl";
  edit(table, "\"columnCount\":3", "\"columnCount\":4");
  edit(table, "\"uniqueCellCount\":3", "\"uniqueCellCount\":4");
  edit(table, "\"000001000200\"", "\"0000010002000300\"");
  tor_ok("build rows --out built --strict");
  EXPECT_TRUE(read("built/t.ff") == string_table({{"AC", 3106}, {"b", 98}, {"odd", 1}, {"c", 99}}));
}

TEST_F(Iw8, TwoModsCanEditOneStringTable) {
  write("base/t.ff", string_table({{"a", 97}, {"b", 98}}));
  write("one/t.ff", string_table({{"ab", 3105}, {"b", 98}}));
  write("two/t.ff", string_table({{"a", 97}, {"c", 99}}));
  EXPECT_EQ(tor_ok("merge one two --base base --out both").err, "");
  EXPECT_TRUE(read("both/t.ff") == string_table({{"ab", 3105}, {"c", 99}}));

  // Each raises the same count by one, which must not pass for one change.
  write("one/t.ff", string_table({{"a", 97}, {"b", 98}, {"c", 99}}));
  write("two/t.ff", string_table({{"d", 100}, {"a", 97}, {"b", 98}}));
  EXPECT_THAT(tor("merge one two --base base --out both --json").problems("verdict"),
              ElementsAre("conflict"));
}

TEST_F(Iw8, AnOutsidePageAddsAnAssetType) {
  add_fixture("iw8/untabulated.ff");
  EXPECT_THAT(tor_ok("round-trip iw8").out, HasSubstr("decoded up to offset 102"));
  write("mine/formats/zone.md",
        "### lightdef, 32 bytes\n\n| At | Field | Kind | Align | Element | Count |\n"
        "|---|---|---|---|---|---|\n| 0x0 | name | string | | | |\n| 0x8 | size | u32 | | | |\n"
        "| 0x10 | samples | array | 4 | 2 | size*3 |\n");
  EXPECT_THAT(tor_ok("export iw8 --docs mine --out rows").out, Not(HasSubstr("decoded up to")));
  EXPECT_EQ(read("rows/untabulated.ff.zone/reads.jsonl"), fixtures::iw8::untabulated().reads);
  tor_ok("build rows --out built");
  EXPECT_TRUE(read("built/untabulated.ff") == read("iw8/untabulated.ff"));
}

TEST_F(Iw8, SamplesRoundTripWithTheListedReads) {
  if (!exists(samples_dir)) GTEST_SKIP() << "no samples at " << samples_dir;
  const std::string samples = quoted_path(samples_dir / "iw8");
  tor_ok("round-trip --expect zone=4 " + samples);
  tor_ok("export --out rows " + samples);
  tor_ok("read-back --rows rows " + samples);
  for (const std::string name :
       {"conv_empty", "conv_world_nomesh", "link_eight_lz4", "link_eight_stored"}) {
    std::string listed = read(samples_dir / "iw8" / (name + ".spans.jsonl"));
    std::erase(listed, ' ');
    EXPECT_EQ(read("rows/" + name + ".ff.zone/reads.jsonl"), listed);
  }
}

TEST_F(Iw8, ABrushModelCanBeAddedToTheSampleWorld) {
  if (!exists(samples_dir)) GTEST_SKIP() << "no samples at " << samples_dir;
  write("map.ff", read(samples_dir / "iw8" / "conv_world_nomesh.ff"));
  add_brush_model(312);
}

}  // namespace
}  // namespace tor::test
