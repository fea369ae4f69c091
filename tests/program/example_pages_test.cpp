// The pages of docs/examples, on real files from Debian's packages. Each format's own tool reads
// what tor wrote.

#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class ExamplePages : public ProgramTest {
 protected:
  /// Copies the files to `real`, and exports them to `rows`.
  Ran take(const std::string& files) const {
    const Ran copied = sh("mkdir real && cp " + files + " real");
    EXPECT_EQ(copied.code, 0) << "ci/test installs the package that has these\n" << copied;
    return tor_ok("export real --out rows" + docs);
  }

  std::string output_of(const std::string& command) const {
    const Ran ran = sh(command);
    EXPECT_EQ(ran.code, 0) << command << '\n' << ran;
    return ran.out;
  }

  const std::string docs = " --docs " + quoted_path(source_dir / "docs/examples");
};

TEST_F(ExamplePages, AnAddedThingIsInTheWadThatDeutexReads) {
  EXPECT_THAT(take("/usr/share/games/doom/freedoom1.wad").out, HasSubstr("1/1 wad entries"));
  // It wants a game to compare with, under the name that id gave it.
  output_of("mkdir game && ln -s ../real/freedoom1.wad game/doom.wad");
  const std::string list = "/usr/games/deutex -doom game -wadir ";
  const auto things = [&](const std::string& wad) {
    return std::stoul(
        output_of(list + wad + " | awk '$1 == \"THINGS\" { sum += $2 } END { print sum / 10 }'"));
  };
  const std::size_t before = things("real/freedoom1.wad");
  const std::string rows = read("rows/freedoom1.wad/thing.jsonl");
  EXPECT_EQ(std::ranges::count(rows, '\n'), before);
  write("rows/freedoom1.wad/thing.jsonl", rows.substr(0, rows.find('\n') + 1) + rows);
  tor_ok("build rows --out built");
  EXPECT_EQ(things("built/freedoom1.wad"), before + 1);
  // Every later lump has moved, and must still be found.
  const auto sounds = [&](const std::string& folder) {
    output_of("cd " + folder +
              " && /usr/games/deutex -doom ../game -sounds -extract freedoom1.wad");
    return snapshot(folder + "/sounds");
  };
  const auto real_sounds = sounds("real");
  EXPECT_GT(real_sounds.size(), 50U);
  EXPECT_TRUE(sounds("built") == real_sounds);
}

TEST_F(ExamplePages, AnEditedSoundIsReadByPythonsWave) {
  EXPECT_THAT(take("/usr/share/sounds/alsa/Front_*.wav").out, HasSubstr("3/3 wav entries"));
  edit("rows/Front_Left.wav/format.jsonl", "48000", "22050");
  write("rows/Front_Left.wav/chunk.body/1.bin", std::string(2000, 'x'));
  tor_ok("build rows --out built");
  EXPECT_EQ(output_of("python3 -c 'import wave; w = wave.open(\"built/Front_Left.wav\"); "
                      "print(w.getframerate(), w.getnframes(), set(w.readframes(9999)))'"),
            "22050 1000 {120}\n");
  EXPECT_LT(tor_ok("show real/Front_Left.wav" + docs).out.size(), 2000U) << "the samples are named";
  EXPECT_THAT(tor("diff real built" + docs).out, HasSubstr("frames_per_second: 48000 -> 22050"));
}

TEST_F(ExamplePages, AnAddedChunkPassesPngcheck) {
  EXPECT_THAT(take("/usr/share/icons/freedoom?.png").out, HasSubstr("2/2 png entries"));
  edit("rows/freedoom1.png/chunk.jsonl", "\n", "\n{\"row\":99,\"picture\":0,\"type\":\"tEXt\"}\n");
  write("rows/freedoom1.png/text.jsonl", R"({"chunk":99,"keyword":"Title","text":"Edited"})");
  tor_ok("build rows --out built");
  EXPECT_THAT(output_of("pngcheck -t built/freedoom1.png"), HasSubstr("Title:\n    Edited\nOK"));
}

TEST_F(ExamplePages, AnEditedTranslationIsReadByGettext) {
  const fs::path catalogue = "/usr/share/locale/de/LC_MESSAGES/gettext-runtime.mo";
  EXPECT_THAT(take(catalogue).out, HasSubstr("1/1 mo entries"));
  edit("rows/gettext-runtime.mo/translation.jsonl", "zu viele Argumente",
       "viel zu viele Argumente");
  tor_ok("build rows --out built");
  std::string expected = output_of("msgunfmt real/gettext-runtime.mo");
  expected.insert(expected.find("zu viele Argumente"), "viel ");
  EXPECT_EQ(output_of("msgunfmt built/gettext-runtime.mo"), expected);
}

TEST_F(ExamplePages, GateReportAndDuckDbWorkOnThem) {
  take("/usr/share/sounds/alsa/Front_Left.wav /usr/share/icons/freedoom1.png");
  tor_ok("accept real --golden golden" + docs);
  tor_ok("gate real --golden golden" + docs);
  EXPECT_THAT(tor_ok("report real --out reports --review R1" + docs).out,
              HasSubstr("rules refused exactly their own damage"));
  output_of("mkdir -p other/formats && cp " + quoted_path(source_dir / "docs/examples/formats") +
            "/*.md other/formats");
  edit("other/formats/wav.md", "| u16 | `channels`", "| u16be | `channels`");
  const Ran changed = tor("gate real --golden golden --docs other");
  EXPECT_EQ(changed.code, 1);
  EXPECT_THAT(changed.out, HasSubstr("rows_changed"));
  if (sh("command -v duckdb").code != 0) GTEST_SKIP() << "duckdb is not installed";
  const std::string sql =
      "select type, width from png_chunk c join png_header h on h.chunk = c.row";
  EXPECT_THAT(output_of("cd rows && duckdb -init views.sql -csv -c '" + sql + "'"),
              HasSubstr("IHDR,64"));
}

}  // namespace
}  // namespace tor::test
