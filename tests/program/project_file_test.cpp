#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class ProjectFile : public ProgramTest {
 protected:
  ProjectFile() {
    create_directories(dir / "pages/formats");
    write("pages/formats/invk.md", page_with("invk", "`warren_report`", "`my_name`").text);
    write("Data/event/old.bak", read("Data/event/event_data.dat"));
    write("tor.toml", settings);
  }

  static inline const std::string settings =
      "paths = ['Data']\ndocs = 'pages'\nroot = 'Data'\ngolden = 'set'\n"
      "expect = { invk = 21, task = 19 }\nexclude = ['*.bak']\nstrict = true\n";
};

TEST_F(ProjectFile, GivesTheGateAllThatItNeedsHoweverItIsSaved) {
  tor_ok("accept");
  EXPECT_THAT(read("set/tables.json"), HasSubstr("my_name"));
  EXPECT_THAT(read("set/sources.sha256"), Not(HasSubstr("old.bak")));
  const std::string said = tor_ok("gate").out;
  EXPECT_THAT(said,
              ::testing::StartsWith(
                  "from tor.toml: Data --docs pages --root Data --golden set --expect invk=21 "
                  "--expect task=19 --exclude '*.bak' --strict\n"));
  sh(R"(sed -i -e '1s/^/\xEF\xBB\xBF/' -e 's/$/\r/' tor.toml)");
  EXPECT_EQ(tor_ok("gate").out, said);
  EXPECT_THAT(tor("gate --no-config").err, HasSubstr("needs PATH and --golden DIR"));
}

TEST_F(ProjectFile, AFlagReplacesItsKey) {
  edit("tor.toml", "21", "20");
  EXPECT_THAT(tor("round-trip --json").problems("verdict"), ElementsAre("unexpected_count"));
  tor_ok("round-trip --expect invk=21");
  const std::string warned = "round-trip Data/WarrenReport --exclude nothing";
  EXPECT_THAT(tor(warned).out, HasSubstr("failed by --strict"));
  tor_ok(warned + " --no-strict");
  EXPECT_EQ(tor(warned + " --no-strict --strict").code, 2);
  edit("tor.toml", "true", "false");
  tor_ok(warned);
}

TEST_F(ProjectFile, ItsExcludeNeedNotMatchAnything) {
  remove(dir / "Data/event/old.bak");
  EXPECT_THAT(tor_ok("round-trip").err, Not(HasSubstr("matched nothing")));
}

TEST_F(ProjectFile, CountsHoldForItsOwnPathsAndFormatsThatAreDecoded) {
  edit("tor.toml", "19", "18");
  EXPECT_EQ(tor("round-trip ./Data/").code, 1);
  EXPECT_EQ(tor("round-trip --format task").code, 1);
  tor_ok("round-trip --format invk");
  EXPECT_THAT(tor_ok("round-trip Data/event").out,
              HasSubstr("expect is not used, as other paths are given"));
  add_fixture("wrappers/loose.invk");
  EXPECT_THAT(tor_ok("round-trip wrappers --no-strict").out, HasSubstr("root is not used"));
}

TEST_F(ProjectFile, LeavesNoFileOutOfABuildOrDiff) {
  tor_ok("export Data/event --no-config --out rows");
  tor_ok("build rows --out built");
  EXPECT_TRUE(has("built/event/old.bak"));
  write("built/event/old.bak", "other");
  EXPECT_THAT(tor("diff Data/event built/event").out, HasSubstr("different: event/old.bak"));
  EXPECT_THAT(tor_ok("show Data/event/old.bak#7").out, HasSubstr("--docs pages"));
  for (const char* command : {"show", "diff", "build --out x", "merge --base Data --out x"})
    EXPECT_THAT(tor(command).err, HasSubstr(" needs ")) << command;
}

TEST_F(ProjectFile, AReportRecordsACommandThatWorksWithoutIt) {
  write("tor.toml",
        "paths = 'Data/event'\ndocs = 'pages'\nexclude = ['/event/old.bak']\nstrict = "
        "true");
  tor_ok("report --out r && mv r/2*.json a.json");
  tor_ok("report --compare a.json a.json");
  const Json report = Json::parse(read("a.json"));
  EXPECT_EQ(report["predicate"]["tor"]["about"]["command"].string(),
            "tor report --out r Data/event --docs pages --exclude /event/old.bak --strict");
  EXPECT_THAT(tor("report --check a.json").out,
              HasSubstr("from tor.toml: --docs pages --strict\n"));
  EXPECT_THAT(tor("report Data/event --verify a.json --no-config --docs pages").out,
              HasSubstr("does not hold"));
}

TEST_F(ProjectFile, AFaultIsNamedWithItsLine) {
  const std::map<std::string, std::string> faults{
      {"path = 'Data'", "there is no key \"path\"; did you mean \"paths\"?"},
      {"allow = ['gate.failed_fact']", "there is no key \"allow\""},
      {"[gate]", "there is no key \"gate\""},
      {"strict = 'yes'", "strict: expected true or false, found 'yes'"},
      {"docs = ['a']", "docs: expected a path in quotes, found a list"},
      {"paths = [1]", "paths: expected a path in quotes, found 1"},
      {"paths = ''", "paths: expected a path in quotes"},
      {"paths = \"Data\\new\"", "paths: the path has a control character"},
      {"paths = '--force'", "paths: --force: No such file"},
      {"paths = 'Data/event/*.dat'", "paths: Data/event/*.dat: a pattern would hide"},
      {"expect = 'invk=21'", "expect: expected counts"},
      {"expect.invk = -1", "expect.invk: expected a count, found -1"},
      {"expect.nvk = 1\npaths = 'Data'", "expect: expected one of"},
      {"docs = 'absent'\npaths = 'Data'", "docs absent: no such folder"},
      {"docs = pages", "not valid TOML"},
      {"[=]", "not valid TOML"}};
  for (const auto& [text, cause] : faults) {
    write("tor.toml", "# first\n" + text + '\n');
    const Ran ran = tor("round-trip");
    EXPECT_EQ(ran.code, 2) << text;
    EXPECT_THAT(ran.err, HasSubstr("tor.toml:2: " + cause));
  }
  tor_ok("gate --help");
}

}  // namespace
}  // namespace tor::test
