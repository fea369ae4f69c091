// The story formats against samples that another program wrote.

#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class StorySamples : public ProgramTest {
 protected:
  void SetUp() override {
    if (!exists(samples)) GTEST_SKIP() << "no samples at " << samples;
  }
  std::string sample(const std::string& name) const { return quoted_path(samples / name); }

  const fs::path samples = samples_dir / "tactics-ogre";
};

TEST_F(StorySamples, DataRebuildsLintsCleanAndExportsTheExpectedRows) {
  tor_ok("export --out rows --expect files=12 --expect invk=21 --expect task=19 --expect pgrs=9 " +
         sample("Data"));
  const auto expected = snapshot(samples / "expected");
  ASSERT_EQ(expected.size(), 40U);
  for (const auto& [path, rows] : expected) EXPECT_EQ(read("rows/" + path), rows) << path;
  tor_ok("build rows --out rebuilt");
  EXPECT_TRUE(snapshot("rebuilt") == snapshot(samples / "Data"));
  // The samples' conditions are random.
  EXPECT_THAT(tor_ok("lint --json " + sample("Data")).problems("rule"),
              ::testing::Each(::testing::AnyOf("invk.never_holds", "invk.unset_flag")));
}

TEST_F(StorySamples, EveryActionHasItsRow) {
  tor_ok("export --out rows " + sample("every-opcode"));
  EXPECT_EQ(read("rows/all.task/rows.jsonl"), read(samples / "every-opcode.task.rows.jsonl"));
}

TEST_F(StorySamples, OtherToolsFilesRebuildAndNormalize) {
  const Ran strict = tor("round-trip --json " + sample("modded"));
  EXPECT_THAT(strict.problems("rule"), ElementsAre("invk.section_offset"));
  tor_ok("export --out rows --tolerant --expect filetable=1 " + sample("modded"));
  tor_ok("build rows --out same");
  EXPECT_TRUE(snapshot("same") == snapshot(samples / "modded"));
  tor_ok("build rows --out stock --normalize --allow build.stale_size");
  tor_ok("round-trip stock");
  EXPECT_EQ(read("stock/FileTable-unpadded.bin"), read(samples / "Data/FileTable.bin"));
}

}  // namespace
}  // namespace tor::test
