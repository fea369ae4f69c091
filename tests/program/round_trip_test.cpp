#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using RoundTrip = ProgramTest;

TEST_F(RoundTrip, RebuildsTheGameFolder) {
  const std::string docs = " --docs " + quoted_path(source_dir / "docs");
  for (const std::string paths :
       {"Data/event/chapter Data/event/event_data.dat Data/WarrenReport/WarrenReport.dat",
        "Data/event Data/WarrenReport Data/event/chapter --quiet"}) {
    const Ran ran = tor_ok("round-trip " + paths + docs);
    EXPECT_THAT(ran.out, HasSubstr("21/21 invk entries byte-identical\n"));
    EXPECT_THAT(ran.out, HasSubstr("\n11/11 files byte-identical\n"));
    EXPECT_THAT(ran.out,
                ::testing::ContainsRegex("bytes: [0-9]+ typed, [0-9]+ derived, [0-9]+ carried"));
    EXPECT_EQ(ran.out.starts_with("root: Data\n"), !paths.ends_with("--quiet"));
    EXPECT_EQ(ran.err, "");
  }
}

TEST_F(RoundTrip, HashesEverySourceAsSha256sumDoes) {
  write("Data/unknown.bin", Blob(3'000'000, 'x'));
  const Json result = tor_ok("round-trip Data --json").json();
  EXPECT_EQ(result["files"]["skipped"].count(), 1U);
  std::string sums;
  for (const Json& source : result["sources"].array())
    sums += source["sha256"].string() + "  " + source["path"].string() + '\n';
  EXPECT_EQ(sh("cd Data && find * -type f | LC_ALL=C sort | xargs sha256sum").out, sums);
}

TEST_F(RoundTrip, OneRefusalHidesNoOtherResult) {
  std::vector<Blob> entries(18, fixtures::Invk().bytes());
  entries[7].replace(6, 2, le(0, 2));
  write("Data/event/event_data.dat", fixtures::game_file(fixtures::pakd(entries)));
  write("Data/WarrenReport/WarrenReport.dat", "no longer a game file at all");
  const Ran ran = tor("round-trip Data --format invk --json");
  EXPECT_EQ(ran.code, 1);
  EXPECT_EQ(ran.json()["formats"]["invk"].dump(),
            R"({"total":36,"identical":26,"different":0,"refused":10})");
  EXPECT_EQ(ran.json()["files"]["refused"].count(), 2U);
  EXPECT_EQ(
      ran.json()["problems"].array()[1].dump(),
      R"({"entry":"event/event_data.dat#7","verdict":"refused","rule":"invk.padding","offset":6,)"
      R"("field":"padding","message":"expected FF FF, found 00 00",)"
      R"("details":["000000  49 4E 56 4B 10 00 [00] 00 48 00 00 00 4C 00 00",)"
      R"("tor show 'Data/event/event_data.dat#7' --at 0x6 --format invk"]})");
}

TEST_F(RoundTrip, SaysWhenOnlySomeExpectedEntriesAreThere) {
  const Ran ran = tor_ok("round-trip Data/event/event_data.dat");
  EXPECT_THAT(ran.out, HasSubstr("  event/event_data.dat\n"));
  EXPECT_THAT(ran.out, HasSubstr("only 3 of the 21 expected"));
  EXPECT_THAT(tor_ok("round-trip Data/event/event_data.dat --root .").out,
              HasSubstr("  Data/event/event_data.dat\n"));
}

TEST_F(RoundTrip, FailsOnAnotherCountOrOnNothingVerified) {
  tor_ok("round-trip --expect invk=21 --expect files=11 Data --format invk");
  EXPECT_THAT(tor("round-trip Data --expect invk=20 --json").problems("verdict"),
              ElementsAre("unexpected_count"));
  write("other/unknown.dat", fixtures::obfuscate("obfuscated, but of no known format"));
  write("packs/one.pack", fixtures::pakd({"unknown"}));
  create_directory(dir / "empty");
  for (const std::string arguments : {"other", "empty", "packs --format invk"}) {
    const Ran ran = tor("round-trip --json " + arguments);
    EXPECT_EQ(ran.code, 1);
    EXPECT_THAT(ran.problems("verdict"), ElementsAre("nothing_verified"));
  }
}

TEST_F(RoundTrip, GivesTheSameOutputForAnyJobs) {
  for (const auto& [name, rule] : fixtures::all().refused_by) add_fixture(name);
  for (const std::string command : {"round-trip . --verbose", "read-back . --json"}) {
    EXPECT_EQ(tor(command + " --jobs 1").out, tor(command + " --jobs 5").out);
  }
}

TEST_F(RoundTrip, AResearchersPageDrivesTheRun) {
  write("mine/formats/invk.md", page_with("invk", "`section_14`", "`unit_dies`").text);
  EXPECT_THAT(tor_ok("export Data --docs mine").out,
              HasSubstr("tables from mine/formats/invk.md: "));
  EXPECT_THAT(read("data/game/event/event_data.dat/7.invk/rows.jsonl"), HasSubstr("\"unit_dies\""));
  tor_ok("build data/game --out rebuilt");
  EXPECT_TRUE(snapshot("rebuilt") == snapshot("Data"));

  edit("mine/formats/invk.md", "| 15 | `warren", "| 16 | `more` | guess | me | |\n| 15 | `warren");
  EXPECT_EQ(tor("round-trip Data --docs mine --json").problems("rule"),
            std::vector<std::string>(21, "invk.section_count"));
}

using Usage = ProgramTest;

TEST_F(Usage, MistakesExitWithTwoAndSayWhatToDo) {
  write("bad/formats/invk.md", page_with("invk", "`section_14`", "`section_13`").text);
  const std::vector<std::pair<std::string, std::string>> cases{
      {"roundtrip Data", "did you mean \"round-trip\"?"},
      {"round-trip", "needs PATH"},
      {"round-trip Dta", "Dta: No such file or directory"},
      {"round-trip ''", "empty argument"},
      {"round-trip Data --quite", "did you mean \"--quiet\"?"},
      {"round-trip Data --jobs 0", "--jobs: expected a number from 1"},
      {"round-trip Data --jobs", "--jobs"},
      {"round-trip Data --max-depth 1K", "--max-depth: expected a number from 1 to 256"},
      {"round-trip Data --edition none", "--edition"},
      {"build rows --ot x", "did you mean \"--out\"?"},
      {"round-trip Data --format invc", "did you mean \"invk\"?"},
      {"round-trip Data --expect invk", "expected FORMAT=N"},
      {"round-trip Data --docs Data", "found no formats/"},
      {"round-trip Data --docs bad", "bad/formats/invk.md:"},
      {"round-trip Data --root Data/event", "is not under the root"},
      {"--quiet round-trip Data", "expected a command before --quiet"},
      {"build Data --out x", "expected the folder that tor export wrote"},
      {"build a b --out x", "did not expect \"b\""},
      {"read-back Data --rows nowhere", "nowhere: no such folder"},
      {"round-trip Data >/dev/full", "cannot write to standard output"},
  };
  for (const auto& [arguments, message] : cases) {
    const Ran ran = tor(arguments);
    EXPECT_EQ(ran.code, 2) << arguments;
    EXPECT_EQ(ran.out, "") << arguments;
    EXPECT_THAT(ran.err, HasSubstr(message));
  }
  EXPECT_THAT(tor("round-trip Dta --json").problems("verdict"), ElementsAre("error"));
}

TEST_F(Usage, HelpHasExamples) {
  EXPECT_THAT(tor_ok("--help").out, HasSubstr("Examples:\n  tor round-trip Data"));
  EXPECT_THAT(tor_ok("build --help").out, HasSubstr("Usage: tor build DIR --out DIR [options]"));
  EXPECT_THAT(tor_ok("--version").out, ::testing::MatchesRegex("tor [0-9.]+ \\(commit .*\\)\n"));
}

TEST_F(Usage, LicencesStartWithTheProgramsOwn) {
  EXPECT_THAT(tor_ok("--licences").out, ::testing::StartsWith(read(source_dir / "LICENSE")));
}

TEST_F(Usage, ATerminalGetsProgressAndColourUnlessNoColorIsSet) {
  const std::string on_terminal = "TERM=xterm script -qec 'tor round-trip Data' /dev/null";
  EXPECT_THAT(sh("NO_COLOR= " + on_terminal).out,
              ::testing::AllOf(HasSubstr("\x1b[32m"), HasSubstr("\r[#")));
  EXPECT_THAT(sh("NO_COLOR=1 " + on_terminal).out,
              ::testing::AllOf(Not(HasSubstr("\x1b")), HasSubstr("21/21")));
}

TEST_F(Usage, TimingsGoToStandardError) {
  const Ran ran = tor_ok("round-trip Data --timings");
  EXPECT_EQ(ran.out, tor("round-trip Data").out);
  for (const char* stage : {"sha256", "inflate", "decode invk", "encode invk", "compare"})
    EXPECT_THAT(ran.err, HasSubstr(stage));
}

TEST_F(Usage, TimingsNameEachCommandsOwnWork) {
  const std::string file = " Data/event/event_data.dat";
  const std::vector<std::pair<std::string, std::vector<std::string>>> cases{
      {"export --out rows" + file, {"write rows", "write", "look for edits", "commit"}},
      {"build rows --out built", {"read", "parse rows", "commit"}},
      {"accept --golden golden" + file, {"write", "commit"}},
      {"report --out reports" + file, {"fill tables", "survey fields", "probe", "test facts"}},
      {"show" + file + "#1", {"describe"}},
  };
  for (const auto& [arguments, stages] : cases) {
    const Ran ran = tor_ok(arguments + " --timings");
    for (const std::string& stage : stages) EXPECT_THAT(ran.err, HasSubstr("  " + stage + '\n'));
  }
}

}  // namespace
}  // namespace tor::test
