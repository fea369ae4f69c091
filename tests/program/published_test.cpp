// Real entries of the PSP release, which the generator writes from their recipes.

#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "harness/support/hash.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class Published : public ProgramTest {
 protected:
  Published() {
    add_fixture(invk);
    add_fixture(task);
    write("SYNTHETIC.md", "");
  }

  Json provenance(const std::string& paths) const {
    return tor_ok("report --json --force --out reports " + paths).json()["provenance"];
  }

  const std::string invk = "published/psp-warren-report-17.invk";
  const std::string task = "published/psp-empty.task";
};

TEST_F(Published, EntriesHaveTheHashesThatEspPublishes) {
  EXPECT_EQ(sha256(read(invk)), "f9d634f3ddd2a2e03783b7de848d0b8efeafcab282797f5c0911c3a0f6226226");
  EXPECT_EQ(sha256(read(task)), "2f93a9a226b7de3187d9ba420c29a966fd066b0088a323fd71d370c9f4478697");
}

TEST_F(Published, EntriesAreStockAndCleanInEveryJob) {
  const Json trip = tor_ok("round-trip published --json --expect invk=1 --expect task=1").json();
  EXPECT_EQ(trip["bytes"]["carried"].count(), 0U);
  EXPECT_EQ(trip["layout_notes"].dump(), "{}");
  EXPECT_THAT(tor_ok("lint published --json").problems("rule"), IsEmpty());
  tor_ok("accept published --golden g");
  tor_ok("gate published --golden g");
  tor_ok("export published --out rows");
  tor_ok("build rows --normalize --out built");
  EXPECT_TRUE(snapshot("built") == snapshot("published"));
}

TEST_F(Published, AReportNamesThemAndDoesNotCallThemSynthetic) {
  const Json found = provenance("published");
  EXPECT_EQ(found["status"], "identified");
  EXPECT_EQ(found["published"]["psp-warren-report-17.invk"], "PSP Warren Report #17");
  EXPECT_EQ(found["published"].object().size(), 2U);
  EXPECT_EQ(sh("grep -il synthetic reports/*.md reports/*.json").out, "");
  tor_ok("report published --verify reports/*.json --allow report.warned");
}

TEST_F(Published, InAPackOnlyTheWholeSpanMatches) {
  const Blob unpadded = read(invk).substr(0, 1005);
  write("made/stock.dat", fixtures::game_file(fixtures::pakd({"other", unpadded})));
  write("made/tight.pack", fixtures::pakd({unpadded}, {}, fixtures::Padding::none));
  write("made/edited.invk", Blob(read(invk)).replace(134, 1, "\x7F"));
  const Json found = provenance("made");
  EXPECT_EQ(found["status"], "synthetic");
  EXPECT_EQ(found["published"].dump(), R"({"stock.dat#1":"PSP Warren Report #17"})");
  EXPECT_THAT(sh("cat reports/*.md").out, HasSubstr("SYNTHETIC, not game data, but for 1 entry"));

  fs::remove(dir / "SYNTHETIC.md");
  EXPECT_EQ(provenance("made")["status"], "unidentified");
  write("published/SYNTHETIC.md", "");
  EXPECT_EQ(provenance("made " + invk)["status"], "unidentified");
}

}  // namespace
}  // namespace tor::test
