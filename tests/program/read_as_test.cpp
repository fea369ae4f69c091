// --as, and the payloads that a page must leave alone.

#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/pages.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class ReadAs : public ProgramTest {
 protected:
  ReadAs() {
    page("save", "#Root\n~ ~u8~gold\n~ ~u8~level");
    page("word", "#Root\n~ ~u16~value");
    write("in/a.sav", blob_of("05 07"));
  }

  void page(const std::string& name, const std::string& rows, const std::string& more = {}) const {
    write("docs/formats/" + name + ".md", brief_page(rows).text + more);
  }

  void expect_error(const std::string& command, const std::string& message) const {
    const Ran ran = tor(command);
    EXPECT_EQ(ran.code, 2) << command << ran;
    EXPECT_THAT(ran.err, HasSubstr(message)) << command;
  }

  /// How many layers of a format there are in the folder `in`.
  std::uint64_t layers(const std::string& format, const std::string& flags = {}) const {
    return tor_ok("round-trip in --docs docs --json " + flags)
        .json()["formats"][format]["total"]
        .count();
  }
};

TEST_F(ReadAs, NeedsNoMagicAndLeavesOtherPagesUnmentioned) {
  EXPECT_THAT(tor("round-trip in --docs docs").err, HasSubstr("--as save reads a file by it"));
  EXPECT_EQ(tor_ok("query 'select gold, level from save_root' in --docs docs --as save --csv").out,
            "gold,level\n5,7\n");
  EXPECT_THAT(tor_ok("round-trip in --docs docs --as word").err,
              Not(HasSubstr("applied to nothing")));
  expect_error("round-trip in --docs docs --as saev", "did you mean");
}

TEST_F(ReadAs, OutranksMagicsAndPaths) {
  page("text", "#Root\n~rest~raw[]~all");
  tor_ok("round-trip Data/event/event_data.dat --docs docs --as text --expect text=1");
  EXPECT_THAT(tor("round-trip in --as pakd --json").problems("rule"), ElementsAre("pakd.magic"));

  page("one", "#Root\n~ ~raw[4]~magic~\"SAME\"\n~ ~u8~a\n~ ~u8~b~1");
  page("two", "#Root\n~ ~raw[4]~magic~\"SAME\"\n~ ~u8~a~1\n~ ~u8~b");
  write("in/a.sav", blob_of("'SAME' 01 01"));
  EXPECT_THAT(tor("round-trip in --docs docs --json").problems("rule"),
              ElementsAre("pages.ambiguous"));
  EXPECT_EQ(layers("two", "--as two"), 1U);
}

TEST_F(ReadAs, AnExportRecordsIt) {
  tor_ok("export in --docs docs --as save --out gold");
  tor_ok("export in --docs docs --as save --out level");
  tor_ok("read-back in --docs docs --rows gold");
  edit("gold/a.sav.save/root.json", "5", "9");
  edit("level/a.sav.save/root.json", "7", "8");
  tor_ok("build gold --out built");
  EXPECT_EQ(read("built/a.sav"), blob_of("09 07"));
  tor_ok("lint gold --baseline in");
  EXPECT_THAT(tor("diff in gold").out, HasSubstr("gold: 5 -> 9"));
  EXPECT_THAT(tor("diff gold in").out, HasSubstr("gold: 9 -> 5"));
  tor_ok("merge gold level --base in --out merged");
  EXPECT_EQ(read("merged/a.sav"), blob_of("09 08"));

  tor_ok("build gold --docs docs --as save --out built");
  for (const char* command : {"build gold --out other", "lint gold", "read-back in --rows gold",
                              "merge gold level --base in --out other"})
    expect_error(command + std::string(" --docs docs --as word"), "the export has a.sav as save");
  tor_ok("export in --docs docs --as word --out words");
  EXPECT_THAT(tor("merge gold words --base in --docs docs --out other").out,
              HasSubstr("it was exported --as word, and another copy --as save"));
  EXPECT_FALSE(has("other"));
}

TEST_F(ReadAs, GoldensAndReportsRecordIt) {
  tor_ok("accept in --docs docs --as save --golden set");
  tor_ok("gate in --docs docs --golden set --expect save=1");
  tor_ok("gate in --docs docs --golden set --tolerant --expect save=1");
  expect_error("gate in --docs docs --golden set --as word", "the golden set has a.sav as save");
  EXPECT_NE(tor("gate in --golden set").code, 0);

  const std::string report =
      tor_ok("report in --docs docs --as save --out reports --json").json()["written"].dump();
  ASSERT_THAT(report, HasSubstr(".json"));
  EXPECT_THAT(sh("cat reports/2*.md").out, HasSubstr("each was read as save"));
  tor_ok("report in --docs docs --verify reports/2*.json");
  tor_ok("report --docs docs --check reports/2*.json");
  expect_error("report in --docs docs --as word --verify reports/2*.json",
               "the report has each file as save");

  edit("docs/formats/save.md", "u8", "i8");
  write("in/a.sav", blob_of("FF 07"));
  EXPECT_EQ(tor("gate in --docs docs --golden set").code, 1);
}

TEST_F(ReadAs, IsForTheEntryIfTheFormatHoldsNone) {
  write("a.pack", fixtures::pakd({blob_of("01 02"), blob_of("03 04")}));
  EXPECT_EQ(tor_ok("query 'select gold from save_root' a.pack#1 --docs docs --as save --csv").out,
            "gold\n3\n");
  EXPECT_THAT(tor_ok("show a.pack#1 --docs docs --as save").out, HasSubstr("level"));
  EXPECT_THAT(tor_ok("show a.pack#1 --as pakd").out, HasSubstr("a.pack#1"));
  expect_error("export a.pack#1 --docs docs --as save --out rows", "takes whole files");
}

TEST_F(ReadAs, APageIsNotAppliedToItsOwnPayload) {
  const std::string places = "\n| Path | Entries | Required | Layers |\n|-|-|-|-|\n";
  write("in/a.sav", blob_of("0A 0A 0A 0A"));
  page("box", "#Root\n~ ~u8~kind\n~rest~entry~body");
  EXPECT_EQ(layers("box", "--as box"), 1U);
  for (const char* required : {"no", "yes"}) {
    page("box", "#Root\n~ ~u8~kind\n~rest~entry~body",
         places + "| a.sav | file | " + required + " | |\n");
    EXPECT_EQ(layers("box"), 1U) << required;
  }
  page("box", "#Root\n~ ~u8~kind~10\n~rest~entry~body");
  EXPECT_EQ(layers("box"), 1U);
  page("box", "#Root\n~ ~u8~kind~10\n~1~entry~head\n~rest~entry~body");
  EXPECT_EQ(layers("box"), 1U);

  page("box", "#Root\n~ ~raw[4]~magic~\"BOX1\"\n~rest~entry~body");
  write("in/a.sav", "BOX1BOX1text");
  EXPECT_EQ(layers("box"), 2U);
}

}  // namespace
}  // namespace tor::test
