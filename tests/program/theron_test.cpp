#include "fixtures/generator/theron/theron.hpp"

#include <fmt/format.h>

#include "harness/support/hash.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using fixtures::Edition;

class TheronProgram : public ProgramTest {
 protected:
  /// Writes a page under docs/ that publishes the hash of one synthetic file.
  void publish(const std::string& edition, const Blob& file, int pregap) const {
    write("docs/formats/theron.md",
          fmt::format("| Identity | Edition | Bytes | Pregap | MD5 | Confidence | Source |\n"
                      "|---|---|---|---|---|---|---|\n"
                      "| made-up | {} | {} | {} | {} | guess | this test |\n",
                      edition, file.size(), pregap, digest("md5", as_bytes(file))));
  }

  std::string all_output(const std::string& arguments) const {
    const Ran ran = tor_ok(arguments);
    return ran.out + ran.err;
  }
};

TEST_F(TheronProgram, AnEditedTileOfARawTrackBuildsWithCorrectChecks) {
  Blob image = fixtures::disc_image(Edition::jp).bytes;
  Blob track = fixtures::raw_track(Edition::jp, image);
  write("in/track.bin", track);
  EXPECT_THAT(all_output("round-trip in"), HasSubstr("no --edition was given"));
  EXPECT_THAT(all_output("round-trip in --edition jp --expect theron=1"),
              ::testing::AllOf(HasSubstr("unauthenticated"), HasSubstr("224 sectors of pregap"),
                               HasSubstr("74 zero sectors")));
  EXPECT_THAT(tor("round-trip in --edition us --json").problems("rule"),
              ElementsAre("theron.edition"));

  // Once authenticated it needs no option, and neither does the build of an edit to it.
  publish("jp", track, 224);
  EXPECT_THAT(all_output("round-trip in --docs docs --expect theron=1"),
              HasSubstr("authenticated as made-up"));
  tor_ok("export in --docs docs --out rows");
  edit("rows/track.bin.theron/tiles.jsonl", R"("family":"wall")", R"("family":"stairs")");
  tor_ok("build rows --out built");

  // The sources give this tile's place: file sector 308, at LBA 3674.
  constexpr std::size_t first_tile = 0x2A303;
  image[first_tile] |= 3 << 5;
  track.replace(308 * 2352, 2352,
                fixtures::mode1_sectors(image.substr(first_tile / 2048 * 2048, 2048), 3674));
  EXPECT_EQ(track[0xB10D3], image[first_tile]);
  EXPECT_TRUE(read("built/track.bin") == track);
  EXPECT_THAT(tor("diff in built --docs docs").out, HasSubstr("family: wall -> stairs"));
  EXPECT_THAT(tor("diff built in --docs docs").out, HasSubstr("family: stairs -> wall"));
  EXPECT_THAT(all_output("round-trip built --docs docs --edition jp"),
              HasSubstr("unauthenticated"));
}

TEST_F(TheronProgram, AnImageIsSkippedUnlessItsHashOrEditionIsKnown) {
  const Blob image = fixtures::disc_image(Edition::us).bytes;
  write("in/track.iso", image);
  EXPECT_EQ(tor("round-trip in").code, 1);
  const auto hint = HasSubstr("looks like theron, which --edition reads");
  EXPECT_THAT(tor("round-trip in").err, hint);
  EXPECT_THAT(tor("show in/track.iso").out, hint);
  for (const char* name : {"disc.cue", "empty.bram", "two-sectors.bin"}) {
    write(fs::path("in") / name, fixtures::all().files.at(std::string("theron/") + name));
  }
  tor_ok("round-trip in Data --edition us --expect theron=1 --expect cue=1 --expect bram=1");
  EXPECT_THAT(all_output("round-trip in/two-sectors.bin --edition us"),
              HasSubstr("the edition's first map header was not found"));
  publish("us", image, 0);
  tor_ok("report in/track.iso --docs docs --out reports --review T");
  EXPECT_THAT(sh("cat reports/*.md").out, HasSubstr("| `made-up` | guess | 1 |"));
  EXPECT_THAT(all_output("round-trip in --docs docs --edition jp --expect theron=1"),
              Not(HasSubstr("unauthenticated")));
}

TEST_F(TheronProgram, ShowDrawsTheMapsAndLintFindsTracksInAnyCase) {
  for (const char* name : {"synthetic-us.zip", "disc.cue", "two-sectors.bin"}) {
    add_fixture(std::string("theron/") + name);
  }
  EXPECT_THAT(tor_ok("show theron/synthetic-us.zip --edition us").out,
              ::testing::AllOf(HasSubstr("demon map 0: 5 x 7"), HasSubstr("0 # # # # #\n")));
  const std::string findings = tor("lint theron/disc.cue").out;
  EXPECT_THAT(findings,
              ::testing::AllOf(HasSubstr("cue.missing_file"), HasSubstr("mixed-sectors.bin"),
                               Not(HasSubstr("TWO-SECTORS.BIN"))));
}

TEST_F(TheronProgram, AnEditedSaveBuildsWithItsChecksum) {
  add_fixture("theron/first-dungeon.bram");
  tor_ok("export theron --out rows");
  edit("rows/first-dungeon.bram/slots.jsonl", R"("health":175)", R"("health":999)");
  tor_ok("build rows --out built");
  fixtures::SaveSlot slot = fixtures::first_dungeon_complete();
  slot.vitals[0] = 999;
  EXPECT_TRUE(read("built/first-dungeon.bram") ==
              fixtures::backup_ram({fixtures::theron_save({slot})}));
}

TEST_F(TheronProgram, RealSectorsSheetsAndSavesRebuild) {
  if (!exists(samples_dir / "theron")) GTEST_SKIP() << "the third-party samples are absent";
  const std::string samples = quoted_path(samples_dir / "theron");
  const std::string counts = " --expect cdtrack=1 --expect cue=3 --expect bram=3";
  tor_ok("round-trip " + samples + counts);
  tor_ok("export " + samples + " --out rows");
  tor_ok("read-back " + samples + " --rows rows" + counts);

  // Nothing but one row and the user data stands for the 302 sectors.
  const auto track = snapshot("rows/libcdio/isofs-m1.bin");
  EXPECT_EQ(track.size(), 3U);
  EXPECT_EQ(track.at("_1.raw/data.bin").size(), 302 * 2048U);
  EXPECT_EQ(track.at("_0.cdtrack/sectors.jsonl"),
            R"({"first_sector":0,"kind":"mode1","sectors":302,"lba":0,"damaged":0})"
            "\n");
}

}  // namespace
}  // namespace tor::test
