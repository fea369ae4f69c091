// What a new user types by mistake, and what the answer must tell them.

#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class Slips : public ProgramTest {
 protected:
  /// Each must exit with 2 and its message, and write nothing.
  void expect_refused(const std::vector<std::pair<std::string, std::string>>& cases) const {
    const std::string before = sh("find . | sort").out;
    for (const auto& [arguments, message] : cases) {
      const Ran ran = tor(arguments);
      EXPECT_EQ(ran.code, 2) << arguments;
      EXPECT_THAT(ran.err, HasSubstr(message)) << arguments;
    }
    EXPECT_EQ(sh("find . | sort").out, before);
  }

  const std::string file = " Data/event/event_data.dat ";
};

TEST_F(Slips, NoFlagTakesTheNextFlagForItsValue) {
  expect_refused({
      {"export Data --out --quiet", "--out: expected DIR, found the option --quiet"},
      {"export Data --out -q", "write --out=-q"},
      {"export --out -- Data", "found the option --;"},
      {"export --out= Data Data/event", "--out: expected DIR, found nothing"},
      {"export Data --out", "--out: expected DIR, found nothing"},
      {"accept Data --golden --hashes-only", "--golden: expected DIR"},
      {"round-trip Data --junit --quite", "--junit: expected FILE"},
      {"round-trip Data --exclude --strict", "--exclude: expected GLOB"},
      {"report Data --reviewer --force", "--reviewer: expected NAME"},
      {"round-trip Data --format invk --format task", "--format: expected one NAME, found 2"},
  });
}

TEST_F(Slips, AValueCanStillStartWithADash) {
  tor_ok("export" + file + "--out=--x");
  tor_ok("export" + file + "--out ./--y");
  EXPECT_TRUE(has("--x/views.sql") && has("--y/views.sql"));
  write("in/a", "-lh5-");
  EXPECT_THAT(tor("survey in --magic -lh5").out, HasSubstr("-lh5: 1 entry"));
  sh("cp" + file + "./--out");
  tor_ok("round-trip -- --out");
}

TEST_F(Slips, AFolderWithoutItsFlagIsAnsweredWithWhatToType) {
  expect_refused({
      {"export Data rows", "to write to it, give --out rows"},
      {"report Data mine", "to write to it, give --out mine"},
      {"build rows mod", "needs --out DIR, as in: tor build data/game --out rebuilt"},
      {"merge A B Data both", "needs --base PATH and --out DIR, as in: tor merge"},
      {"accept Data golden", "needs --golden DIR, as in: tor accept Data --golden golden"},
      {"gate Data golden", "needs --golden DIR, as in: tor gate Data --golden golden"},
      {"cross-check Data invk", "needs --format NAME, as in: tor cross-check Data --format invk"},
      {"export Data lost.dat", "lost.dat: No such file or directory\n"},
  });
}

TEST_F(Slips, SuchAFolderThatExistsIsStillASourceButGetsAWarning) {
  sh("mkdir rows");
  EXPECT_THAT(tor_ok("export" + file + "rows").err, HasSubstr("rows was taken as a source"));
  EXPECT_TRUE(has("data/game/views.sql"));
  EXPECT_THAT(tor_ok("report" + file + "rows").err, HasSubstr("give --out rows"));
  tor_ok("export" + file + "--out rows");
  EXPECT_THAT(tor_ok("read-back" + file + "rows").err,
              HasSubstr("to check the rows in it, give --rows rows"));
  EXPECT_EQ(tor_ok("read-back" + file + "Data/WarrenReport").err, "");
  EXPECT_EQ(tor_ok("export Data/WarrenReport Data/event/event_data.dat#7").err, "");
}

TEST_F(Slips, APathThatItsQuotesDidNotHoldIsNamed) {
  sh("mkdir -p 'My Games/Ogre (US) 2' && cp -r Data 'My Games/Ogre (US) 2'");
  expect_refused({
      {"report My Games/Ogre '(US)' 2/Data", "needs quotes: \"My Games/Ogre (US) 2/Data\"\n"},
      {"round-trip Data My Games", "needs quotes: \"My Games\"\n"},
      {"report 'Data\" --expect invk=21'", "Data: its quotes were not closed"},
      {"report Your Games", "Your: No such file or directory\n"},
  });
}

TEST_F(Slips, QuerySaysWhereItsSqlGoes) {
  write("q.sql", "select 1");
  expect_refused({
      {"query Data 'select 1'", "SQL first, and then each PATH: tor query \"select 1\" Data"},
      {"query Dta Data 'WITH a as (select 1) select 2'", "expected the SQL first"},
      {"query q.sql Data", "expected the text of a SELECT"},
      {"query select id from invk Data", "expected the SQL in quotes"},
      {"query .tables Data", "sqlite_schema lists the tables"},
      {"query 'select * from wav_format' Data", "sqlite_schema lists the tables"},
      {"query 'select 1 from invk where op = \"all_of\"' Data", "text goes in single quotes"},
      {"query 'select \"opcod\" from invk' Data", "column: opcod; did you mean \"opcode\"?"},
  });
  sh("cp -r Data 'select 1'");
  tor_ok("query 'select 1' 'select 1'");
}

TEST_F(Slips, AnUnknownFlagIsPlacedOrCorrectedButNotGuessedAt) {
  expect_refused({
      {"accept Data --out x", "--out, which is for report, import, export, build, merge;"},
      {"export Data --junit=x", "which is for round-trip,"},
      {"export Data --output x", "did you mean \"--out\"?"},
      {"round-trip Data -quiet", "did you mean \"--quiet\"?"},
      {"round-trip Data --depth 3", "did you mean \"--max-depth\"?"},
      {"round-trip Data --dry", "no option --dry; see tor round-trip --help"},
      {"round-trip Data --debug", "no option --debug; see"},
      {"round-trip Data -j2", "options are written in full"},
      {"publish Data", "no command \"publish\"; see tor --help"},
      {"version", "did you mean \"--version\"?"},
  });
}

TEST_F(Slips, OnlyTheProgramsHelpListsTheCommonOptions) {
  const std::string common = tor_ok("--help").out;
  const std::string own = tor_ok("build --help").out;
  for (const char* option : {"--docs DIR", "--strict", "--max-LIMIT N", "--tolerant"}) {
    EXPECT_THAT(common, HasSubstr(option));
    EXPECT_THAT(own, Not(HasSubstr(option)));
  }
  EXPECT_THAT(own, ::testing::AllOf(HasSubstr("--changed-only  "), HasSubstr("tor --help lists")));
}

TEST_F(Slips, FindingNothingKnownSaysWhatToTryNext) {
  write("odd/a.bin", "nothing known");
  for (const char* command : {"round-trip odd", "lint odd", "show odd/a.bin"})
    EXPECT_THAT(tor(command).out, HasSubstr("tor survey PATH studies unknown files")) << command;
  tor_ok("export" + file + "--out rows");
  EXPECT_THAT(tor("read-back rows").out, HasSubstr("rows is an export"));
  write("notes/formats/a.md", "# a");
  expect_refused({
      {"round-trip odd --docs notes/formats/", "give --docs notes\n"},
      {"round-trip odd --docs notes/formats/a.md", "give --docs notes\n"},
      {"round-trip odd --format wav", "--docs DIR adds the formats"},
  });
}

TEST_F(Slips, TheWrongPartOfAnExportOrReportIsAnsweredWithTheRightOne) {
  tor_ok("export" + file + "--out rows");
  tor_ok("report" + file + "&& cp reports/2*.md r.md && cp reports/2*.html r.html");
  EXPECT_THAT(tor("lint rows/event/event_data.dat/7.invk/rows.jsonl").out,
              HasSubstr("is a part of an export; give the folder that it is in"));
  tor_ok("lint rows/event/event_data.dat/7.invk");
  expect_refused({
      {"build rows/event/event_data.dat --out mod", "one file of an export; build rows, with"},
      {"report --check r.md", "give r.json"},
      {"report Data --verify r.html", "give r.json"},
      {"report --verify r.json", "--verify needs the PATH of the data"},
  });
}

}  // namespace
}  // namespace tor::test
