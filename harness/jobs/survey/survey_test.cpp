#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "fixtures/generator/tactics_ogre/emes.hpp"
#include "fixtures/generator/tactics_ogre/story.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::IsSupersetOf;
using ::testing::StartsWith;
using ::testing::UnorderedElementsAre;

class Survey : public ProgramTest {
 protected:
  using Maker = std::function<Blob()>;

  static Blob be(std::uint64_t value, std::size_t size) {
    const Blob bytes = le(value, size);
    return {bytes.rbegin(), bytes.rend()};
  }

  Blob word() {
    Blob letters(random.between(3, 11), ' ');
    for (char& letter : letters) letter = static_cast<char>('a' + random.below(26));
    return letters;
  }

  void add_files(const std::string& folder, int count, const Maker& make) const {
    for (int file = 0; file < count; ++file)
      write(fmt::format("{}/{:03}.bin", folder, file), make());
  }

  /// Under a magic that no page knows, as the game stores them.
  void add_hidden(int count, const Maker& make) const {
    add_files("in", count / 4, [&] {
      std::vector<Blob> entries(4);
      for (Blob& entry : entries) entry = "HIDE" + make().substr(4);
      return fixtures::game_file(fixtures::pakd(entries));
    });
  }

  /// "40 of 40: the u16 at 4 is 44"
  std::vector<std::string> hypotheses(const std::string& arguments) const {
    const Json found = tor_ok("survey --json " + arguments).json();
    std::vector<std::string> lines;
    for (const Json& one : found["hypotheses"].array())
      lines.push_back(fmt::format("{} of {}: {}", one["holds"].count(), one["of"].count(),
                                  one["text"].string()));
    return lines;
  }

  /// Saves the draft as the page "guess", and returns the round trip that it gives.
  Json round_trip_of_draft(const std::string& paths, const std::string& magic,
                           std::size_t entries) const {
    const Ran drafted = tor_ok(fmt::format("survey {} --magic {} --draft", paths, magic));
    EXPECT_THAT(drafted.err, Not(HasSubstr("says less")));
    for (const std::string_view line : split(drafted.out, '\n')) {
      if (line.starts_with("| ") && !line.starts_with("| Offset")) {
        EXPECT_THAT(line, HasSubstr("| guess |"));
      }
    }
    write("notes/formats/guess.md", drafted.out);
    const Json trip =
        tor_ok(fmt::format("round-trip {} --docs notes --strict --json", paths)).json();
    EXPECT_EQ(trip["formats"]["guess"]["identical"].count(), entries);
    return trip;
  }

  std::string rows(const std::string& sql, const fs::path& docs = "notes") const {
    const std::string csv =
        tor_ok("query " + quoted_path(sql) + " in --csv --docs " + quoted_path(docs)).out;
    return csv.substr(csv.find('\n') + 1);
  }

  fixtures::Random random{17};
};

TEST_F(Survey, MapsKnownFormatsAndThenUnknownMagicsLargestFirst) {
  write("in/a.dat",
        fixtures::game_file(fixtures::pakd(
            {"SND " + Blob(20, 1), fixtures::emes({{1, 2, "ab"}}), "SND " + Blob(40, 1)},
            {9, 5, 7})));
  write("in/b.bin", "\xDE\x12\x04\x95" + Blob(200, 1));
  for (const int size : {10, 11, 12})
    write(fmt::format("in/{}.bmp", size), "BM" + le(size, size - 4) + "..");
  const Json map = tor_ok("survey in --json").json();
  EXPECT_EQ(map["unknown"].dump(),
            R"([{"magic":"hex:de120495","entries":1,"bytes":204,"ids":[],"example":"b.bin"},)"
            R"({"magic":"SND ","entries":2,"bytes":80,"ids":[7,9],"example":"a.dat#2"},)"
            R"({"magic":"BM","entries":3,"bytes":33,"ids":[],"example":"12.bmp"}])");
  EXPECT_THAT(
      map["known"].dump(),
      HasSubstr(
          R"({"format":"emes","entries":1,"identical":1,"typed":6,"derived":15,"carried":0,)"));
  EXPECT_THAT(tor_ok("survey in").out, HasSubstr("SND                 2     80  7, 9  a.dat#2\n"));
  EXPECT_THAT(tor_ok("survey Data --format pakd --json").json()["unknown"].dump(),
              HasSubstr(R"({"magic":"INVK","entries":21,)"));
}

TEST_F(Survey, ReportsWhatItCouldNotOpen) {
  add_fixture("malformed/bad-stream.zip");
  for (const std::string mode : {"", "--magic PGRS", "--field pgrs.flags"}) {
    const Ran ran = tor("survey Data malformed --json " + mode);
    EXPECT_EQ(ran.code, 1);
    EXPECT_THAT(ran.problems("rule"), Contains("zip.stream"));
  }
}

TEST_F(Survey, FindsTheCountAndRecordsOfAHiddenPgrs) {
  std::size_t steps = 0;
  add_hidden(40, [&] {
    fixtures::Progress progress{{random.between(1, 60), {{"unknown_2b", 0xFF}}}};
    for (auto& step : progress.steps)
      step["scene_id"] = static_cast<unsigned>(random.below(60'000));
    steps += progress.steps.size();
    return progress.bytes();
  });
  const std::vector<std::string> found = hypotheses("in --magic HIDE");
  EXPECT_THAT(found, Contains("40 of 40: the u16 at 6 counts records of 44 bytes (as the u16 at 4 "
                              "says), after a header of 8 bytes, without the padding"));
  EXPECT_THAT(found,
              Contains("40 of 40: zeros fill it to a multiple of 16 bytes, which its pack adds"));
  EXPECT_THAT(found, Contains("40 of 40: the u16 at 4 is 44"));
  EXPECT_EQ(round_trip_of_draft("in", "HIDE", 40)["layout_notes"].dump(), "{}");
  EXPECT_EQ(rows("select count(*) from guess_record"), fmt::format("{}\n", steps));
}

TEST_F(Survey, FindsTheOffsetsOfAHiddenTask) {
  add_hidden(24, [&] {
    return fixtures::random_tasks(random, static_cast<unsigned>(random.below(30))).bytes();
  });
  EXPECT_THAT(
      hypotheses("in --magic HIDE"),
      ElementsAre(
          "24 of 24: the u16 at 4 counts ascending u32 offsets at 8 + 2 x count, rounded up to 4",
          "24 of 24: each piece ends with FF FF", HasSubstr("multiple of 16"),
          "24 of 24: the 2 bytes at 6 are FF FF"));
  round_trip_of_draft("in", "HIDE", 24);
}

TEST_F(Survey, FindsTheTextOfAHiddenEmesWhichCanThenBeEdited) {
  std::string texts;
  add_hidden(20, [&] {
    std::vector<fixtures::SceneMessage> messages(random.between(1, 9));
    for (auto& message : messages) {
      message = {static_cast<unsigned>(random.below(999)), static_cast<unsigned>(random.below(300)),
                 word()};
      texts += message.text + '\n';
    }
    return fixtures::emes(messages);
  });
  EXPECT_THAT(hypotheses("in --magic HIDE"),
              Contains("20 of 20: each piece is 2 bytes, then text up to a NUL"));
  EXPECT_EQ(round_trip_of_draft("in", "HIDE", 20)["layout_notes"].dump(), "{}");
  EXPECT_EQ(rows("select text from guess_item"), texts);

  write("one/a.bin", "HIDE" + fixtures::emes({{1, 2, "short"}, {3, 4, "next"}}).substr(4));
  tor_ok("export one --docs notes --out rows");
  edit("rows/a.bin.guess/item.jsonl", "short", "much longer");
  tor_ok("build rows --out built");
  EXPECT_EQ(read("built/a.bin"),
            "HIDE" + fixtures::emes({{1, 2, "much longer"}, {3, 4, "next"}}).substr(4));
}

TEST_F(Survey, FindsBigEndianFieldsAndScoresTheOddEntry) {
  int made = 0;
  add_files("in", 30, [&] {
    const std::size_t count = random.between(1, 300);
    Blob name = word();
    name.resize(12);
    Blob bytes = "BIGE" + be(28 + 6 * count, 4) + be(++made == 7 ? 2 : 3, 4) + name + be(count, 4);
    while (bytes.size() < 28 + 6 * count) bytes += random.bytes(4) + be(0xABCD, 2);
    return bytes;
  });
  EXPECT_THAT(hypotheses("in --magic BIGE"),
              UnorderedElementsAre(
                  "30 of 30: the u32be at 4 is the size",
                  "30 of 30: the u32be at 24 counts records of 6 bytes, after a header of 28 bytes",
                  "29 of 30: the u32be at 8 is 3", "30 of 30: the 12 bytes at 12 are text",
                  "30 of 30: the u16be at 4 of each record is 43981"));
  EXPECT_THAT(tor_ok("survey in --magic BIGE").out, HasSubstr("is 3; not in 006.bin"));
  round_trip_of_draft("in", "BIGE", 30);
  EXPECT_THAT(read("notes/formats/guess.md"),
              AllOf(HasSubstr("Byte order: big"), HasSubstr("| usually 3 |")));
}

TEST_F(Survey, FindsOffsetsThatHaveNoCount) {
  add_files("in", 12, [&] {
    const std::size_t count = random.between(2, 40);
    Blob offsets;
    Blob pieces;
    for (std::size_t piece = 0; piece < count; ++piece) {
      offsets += be(4 + 2 * count + pieces.size(), 2);
      pieces += random.bytes(random.between(1, 50));
    }
    return "BARE" + offsets + pieces;
  });
  EXPECT_THAT(hypotheses("in --magic BARE"),
              ElementsAre("12 of 12: ascending u16be offsets at 4 run up to the first piece"));
}

TEST_F(Survey, FindsARecordSizeThatVaries) {
  add_files("in", 12, [&] {
    const std::size_t size = 4 * random.between(2, 5);
    const std::size_t count = random.between(1, 90);
    return "ROWS" + le(size, 4) + le(count, 4) + random.bytes(size * count);
  });
  EXPECT_THAT(
      hypotheses("in --magic ROWS"),
      ElementsAre(HasSubstr("the u32 at 8 and the u32 at 4 are the count and size of records")));
  round_trip_of_draft("in", "ROWS", 12);
}

TEST_F(Survey, FindsATextAfterItsSizeAndItsPadding) {
  add_files("in", 20, [&] {
    Blob text;
    for (std::size_t words = random.between(4, 90); words > 0; --words)
      text += word() + " \xC3\xA9\n";
    Blob bytes = "NOTE" + le(text.size(), 4) + text;
    bytes.resize((bytes.size() + 63) / 64 * 64);
    return bytes;
  });
  EXPECT_THAT(hypotheses("in --magic NOTE"),
              ElementsAre("20 of 20: the u32 at 4 is the size, less 8, without the padding",
                          "20 of 20: all from 8 on is text",
                          "20 of 20: zeros fill it to a multiple of 64 bytes"));
  EXPECT_EQ(round_trip_of_draft("in", "NOTE", 20)["bytes"]["carried"].count(), 0U);
}

TEST_F(Survey, ScoresEveryEntryOfAGroupLargerThanItsSampleAlikeForAnyJobs) {
  int made = 0;
  add_files("in", 400, [&] {
    const std::size_t size = random.between(1, 500);
    return ++made == 300 ? "MANY" : "MANY" + le(size, 4) + random.bytes(size);
  });
  EXPECT_THAT(hypotheses("in --magic MANY"),
              ElementsAre("399 of 400: the u32 at 4 is the size, less 8"));
  EXPECT_EQ(tor_ok("survey in --magic MANY --draft --json --jobs 1").out,
            tor_ok("survey in --magic MANY --draft --json --jobs 5").out);
  round_trip_of_draft("in", "MANY", 400);
}

TEST_F(Survey, FindsNothingInRandomBytes) {
  for (const auto& [count, longest] :
       {std::pair{3, 40}, {3, 70'000}, {4, 300}, {9, 300}, {9, 70'000}, {60, 2000}}) {
    const std::string folder = fmt::format("in-{}-{}", count, longest);
    add_files(folder, count,
              [&, most = longest] { return "RAND" + random.bytes(random.between(8, most)); });
    EXPECT_THAT(hypotheses(folder + " --magic RAND"), IsEmpty()) << folder;
  }
  EXPECT_EQ(round_trip_of_draft("in-60-2000", "RAND", 60)["bytes"]["typed"].count(), 0U);
}

TEST_F(Survey, SaysWhenThereAreTooFewEntries) {
  add_files("in", 12, [&] { return "FEWS" + le(random.below(2), 8); });
  const Ran ran = tor_ok("survey in --magic FEWS");
  EXPECT_THAT(ran.out, HasSubstr("too few entries to tell: 2 distinct entries"));
  EXPECT_THAT(hypotheses("in --magic FEWS"), IsEmpty());
  round_trip_of_draft("in", "FEWS", 12);
}

TEST_F(Survey, StudiesAKnownFormatAsIfItWereNot) {
  const Ran drafted = tor_ok("survey Data --magic TASK --draft");
  EXPECT_THAT(
      drafted.err,
      HasSubstr("DIR/formats/task_draft.md, and use it with --docs DIR --format task_draft"));
  write("notes/formats/task_draft.md", drafted.out);
  tor_ok("round-trip Data --docs notes --format task_draft --expect task_draft=19");
  EXPECT_THAT(hypotheses("Data --magic PGRS"),
              Contains(HasSubstr("9 of 9: the u16 at 6 counts records of 44 bytes")));
  // Entries that are much alike offer many coincidences.
  EXPECT_THAT(hypotheses("Data --magic TASK"), Not(Contains(HasSubstr("counts records"))));
  EXPECT_THAT(
      hypotheses("Data --magic pakd"),
      ElementsAre(
          EndsWith("the u32 at 4 counts ascending u32 offsets at 8; one more gives the end"),
          HasSubstr("multiple of 16")));
}

TEST_F(Survey, KeepsAnAwkwardMagicOutOfTheMarkup) {
  add_files("in", 5, [&] { return "|`\"\\" + random.bytes(30); });
  round_trip_of_draft("in", "hex:7c60225c", 5);
}

TEST_F(Survey, AnArchivesFoldersAreNoUnknownEntries) {
  write("mod.zip", fixtures::zip({{"a/", "", -1}, {"a\\b\\", "", -1}, {"a/empty", "", -1}}));
  const Json unknown = tor_ok("survey mod.zip --json").json()["unknown"];
  ASSERT_EQ(unknown.array().size(), 1U);
  EXPECT_EQ(unknown.array()[0]["entries"].integer(), 1);
  EXPECT_EQ(unknown.array()[0]["example"].string(), "mod.zip#2");
}

TEST_F(Survey, NamesTheCauseOfAWrongRequest) {
  for (const auto& [arguments, code, message] :
       std::vector<std::tuple<std::string, int, std::string>>{
           {"--magic pgrs", 1, "did you mean PGRS?"},
           {"--magic DE120495", 1, "write hex:de120495"},
           {"--magic hex:D", 2, "pairs of digits"},
           {"--draft", 2, "--draft needs --magic"},
           {"--field pgrs.unknown_2", 2, "did you mean \"pgrs.unknown_2a\""},
           {"--field emes.speaker", 1, "found no row of emes_message"}}) {
    const Ran ran = tor("survey Data " + arguments);
    EXPECT_EQ(ran.code, code) << ran;
    EXPECT_THAT(ran.out + ran.err, HasSubstr(message));
  }
}

TEST_F(Survey, FindsTheColumnsThatPredictAField) {
  std::size_t ones = 0;
  unsigned scene = 0;
  add_files("in", 5, [&] {
    fixtures::Progress progress;
    progress.steps.resize(60);
    for (auto& step : progress.steps) {
      const auto pick = [&](unsigned limit) { return static_cast<unsigned>(random.below(limit)); };
      const unsigned is_battle = pick(2);
      ones += is_battle;
      ++scene;
      step = {{"scene_id", scene},       {"next_scene_id", scene + 1},
              {"unknown_2a", is_battle}, {"battle_stage_id", is_battle * (1 + pick(60'000))},
              {"weather", pick(4)},      {"flags", (pick(256) & ~8U) | is_battle << 3},
              {"day_night", pick(3)},    {"next_place", is_battle == 1 ? 1 + 4 * pick(2) : 3}};
    }
    return progress.bytes();
  });
  const auto predictors = [&](const std::string& column) {
    const Json found = tor_ok("survey in --json --field pgrs." + column).json();
    std::vector<std::string> lines;
    for (const Json& one : found["predictors"].array())
      lines.push_back(fmt::format("{} {}: {}", one["right"].count(), one["column"].string(),
                                  one["rule"].string()));
    return lines;
  };
  EXPECT_THAT(
      predictors("unknown_2a"),
      UnorderedElementsAre("300 battle_stage_id: 0 gives 0, any other gives 1",
                           "300 flags: clear gives 0, set gives 1", StartsWith("300 next_place:")));
  EXPECT_THAT(predictors("next_scene_id"), ElementsAre("300 scene_id: add 1"));
  EXPECT_THAT(predictors("weather"), IsEmpty());
  const Json study = tor_ok("survey in --json --field PGRS.Unknown_2a").json();
  ASSERT_EQ(study["values"].array().size(), 2U);
  for (const Json& value : study["values"].array())
    EXPECT_EQ(value["rows"].count(), value["value"].count() == 1 ? ones : 300 - ones);
}

// The answers are in docs/examples/formats/, and for BMP in Microsoft's BITMAPFILEHEADER.
class SurveyOfRealFiles : public Survey {
 protected:
  /// Returns how many there are.
  std::size_t copy_from(const std::string& package, const std::string& extension) const {
    sh(fmt::format(R"(mkdir in; dpkg -L {} | grep '\.{}$' | cat -n | )"
                   R"(while read -r number file; do cp "$file" "in/$number.bin"; done)",
                   package, extension));
    return snapshot("in").size();
  }
};

TEST_F(SurveyOfRealFiles, Wav) {
  const std::size_t files = copy_from("alsa-utils", "wav");
  if (files == 0) GTEST_SKIP() << "alsa-utils is not installed";
  EXPECT_THAT(hypotheses("in --magic RIFF"),
              IsSupersetOf({EndsWith("the u32 at 4 is the size, less 8"),
                            EndsWith("the u32 at 40 is the size, less 44"),
                            EndsWith("the 8 bytes at 8 are \"WAVEfmt \""),
                            EndsWith("the u32 at 24 is 48000")}));
  round_trip_of_draft("in", "RIFF", files);
}

TEST_F(SurveyOfRealFiles, Bmp) {
  const std::size_t files = copy_from("barrage", "bmp");
  if (files == 0) GTEST_SKIP() << "barrage is not installed";
  EXPECT_THAT(hypotheses("in --magic BM"),
              IsSupersetOf({EndsWith("the u32 at 2 is the size"), EndsWith("the u32 at 14 is 40"),
                            EndsWith("the u16 at 26 is 1")}));
  round_trip_of_draft("in", "BM", files);
}

TEST_F(SurveyOfRealFiles, Gettext) {
  const std::size_t files = copy_from("gettext-base", "mo");
  if (files == 0) GTEST_SKIP() << "the catalogues of gettext-base are not installed";
  const std::vector<std::string> found = hypotheses("in --magic hex:de120495");
  for (const int pointer : {12, 16}) {
    EXPECT_THAT(found,
                Contains(EndsWith(fmt::format("the u32 at 8 counts ascending u32 offsets where the "
                                              "u32 at {} points, at 4 in records of 8 bytes",
                                              pointer))));
  }
  round_trip_of_draft("in", "hex:de120495", files);
  EXPECT_EQ(rows("select text from guess_item2"),
            rows("select text from mo_translation", source_dir / "docs/examples"));
}

}  // namespace
}  // namespace tor::test
