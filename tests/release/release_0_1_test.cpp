// What release 0.1.0 wrote must go on working. SYNTHETIC.md says how it was made.

#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class Release01 : public ProgramTest {
 protected:
  Release01() { fs::copy(source_dir / "tests/release/1e2dbfc", dir, fs::copy_options::recursive); }

  const std::string report = "report/2026-12-30-release.json";
};

TEST_F(Release01, ItsExportBuildsToTheSameBytes) {
  tor_ok("build export --out built --strict");
  EXPECT_EQ(snapshot("built").size(), 20U);
  EXPECT_TRUE(snapshot("built") == snapshot("sources"));
  tor_ok("read-back sources --rows export --docs docs");
}

TEST_F(Release01, ItsEditedExportBuildsWhatItBuilt) {
  tor_ok("build export-edited --out built");
  EXPECT_EQ(snapshot("built").size(), 6U);
  EXPECT_TRUE(snapshot("built") == snapshot("built-edited"));
}

TEST_F(Release01, ItsTextKeepsANulInsideIt) {
  edit("export/odd.box/member.jsonl", R"("BLOB")", R"("B\u0000OB")");
  tor_ok("build export --out built");
  std::string expected = read("sources/odd.box");
  EXPECT_EQ(read("built/odd.box"), expected.replace(expected.rfind("BLOB") + 1, 1, 1, '\0'));

  // Today the text ends there, and the rest is a note.
  tor_ok("export built/odd.box --docs docs --out today");
  EXPECT_THAT(read("today/odd.box/member.jsonl"), HasSubstr(R"("name":"B",)"));
  tor_ok("build today --out again");
  EXPECT_EQ(read("again/odd.box"), expected);
}

TEST_F(Release01, AnExportWhoseTablesDependedOnSpellingStillBuilds) {
  tor_ok("build spelling/export --out built --strict");
  EXPECT_TRUE(snapshot("built") == snapshot("spelling/sources"));
  edit("spelling/export/a.grid/height.jsonl", R"("height":8)", R"("height":9)");
  tor_ok("build spelling/export --out built");
  EXPECT_EQ(read("built/a.grid"), read("spelling/sources/a.grid").replace(8, 1, "\x09"));
}

TEST_F(Release01, AGoldenSetOfSuchTablesOpensAndShowsThatTheRowsChanged) {
  const std::string arguments = " spelling/sources --docs spelling/docs --golden spelling/golden";
  EXPECT_THAT(tor("gate --json" + arguments).problems("verdict"),
              ::testing::AllOf(Not(IsEmpty()), ::testing::Each("rows_changed")));
  tor_ok("accept --allow accept.fewer_entries" + arguments);
  tor_ok("gate" + arguments);
}

TEST_F(Release01, ExportingOverItsExportKeepsEdits) {
  tor_ok("export sources --docs docs --out export");
  tor_ok("build export --out built --strict");
  EXPECT_TRUE(snapshot("built") == snapshot("sources"));

  const Ran ran = tor("export sources --docs docs --out export-edited --json");
  EXPECT_THAT(ran.problems("rule"), ::testing::Each("export.edited"));
  EXPECT_EQ(ran.problems("rule").size(), 5U) << ran;
}

TEST_F(Release01, ItsGoldenSetsPassAndStillBite) {
  const std::array<std::string, 2> sets{"golden", "golden-hashes"};
  for (const std::string& set : sets) {
    const Ran ran = tor_ok("gate sources --docs docs --json --golden " + set);
    EXPECT_EQ(ran.json()["files"]["passed"].count(), 20U) << set;
  }
  edit("docs/formats/box.md", "| i8 | x |", "| u8 | x |");
  for (const std::string& set : sets) {
    EXPECT_THAT(tor("gate sources --docs docs --json --golden " + set).problems("entry"),
                Contains("odd.box"));
  }
}

TEST_F(Release01, ItsReportIsStaleButSoundAndCanBeComparedWith) {
  const Ran checked = tor("report --docs docs --json --check " + report);
  EXPECT_THAT(checked.problems("verdict"),
              ::testing::AllOf(Not(IsEmpty()), ::testing::Each("stale")))
      << checked;

  const Json written =
      tor_ok("report sources --docs docs --json --out new --since " + report).json();
  EXPECT_THAT(read(written["written"].array().front().string()),
              HasSubstr("Changes since release of 2026-12-30"));
  tor_ok("report --compare " + report + " new/*.json");

  edit(report, R"("not run")", R"("passed")");
  EXPECT_THAT(tor("report --docs docs --json --check " + report).problems("verdict"),
              Contains("edited"));
}

}  // namespace
}  // namespace tor::test
