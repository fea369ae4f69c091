// The independent Tactics Ogre samples, which were written by a program that shares no code with
// this one.

#include "codec/base/text.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class Samples : public ProgramTest {
 protected:
  void SetUp() override {
    if (!exists(samples_dir)) GTEST_SKIP() << "the samples are not beside this checkout";
    create_directory_symlink(samples_dir / "tactics-ogre", dir / "s");
  }
};

TEST_F(Samples, GameFolderExportsTheExpectedRowsAndBuildsBack) {
  const std::string out = tor_ok("export s/Data --format invk").out;
  EXPECT_THAT(out, ::testing::AllOf(HasSubstr("21/21 invk entries"), HasSubstr("11/11 files")));
  std::size_t compared = 0;
  for (const auto& [path, rows] : snapshot("s/expected")) {
    if (!path.ends_with(".invk/rows.jsonl")) continue;
    EXPECT_EQ(read("data/game/" + path), rows);
    ++compared;
  }
  EXPECT_EQ(compared, 21U);
  tor_ok("read-back s/Data --rows data/game");
  tor_ok("build data/game --out rebuilt");
  EXPECT_TRUE(snapshot("rebuilt/event") == snapshot("s/Data/event"));
}

TEST_F(Samples, EveryWrapperGivesTheSameRows) {
  tor_ok("export s/wrappers --expect invk=17 --out rows");
  EXPECT_EQ(sh("find rows -path '*.invk/rows.jsonl' -exec cmp {} s/wrappers.rows.jsonl \\; -print "
               "| wc -l")
                .out,
            "17\n");
  tor_ok("build rows --out rebuilt");
  EXPECT_TRUE(snapshot("rebuilt") == snapshot("s/wrappers"));
}

TEST_F(Samples, MalformedEntriesAreRefusedByTheirRule) {
  const std::string table = read("s/malformed.tsv");
  ASSERT_EQ(split(table, '\n').size(), 10U);
  for (const std::string_view line : split(table, '\n')) {
    const std::vector<std::string_view> cells = split(line, '\t');
    EXPECT_THAT(tor("round-trip --json s/malformed/" + std::string(cells[0])).problems("rule"),
                ElementsAre(cells[1]));
  }
}

TEST_F(Samples, EveryOpcodeAndAnOutsidePage) {
  tor_ok("export s/every-opcode/all.invk --out all");
  EXPECT_EQ(read("all/all.invk/rows.jsonl"), read("s/every-opcode.invk.rows.jsonl"));
  tor_ok("export s/Data --docs s/outside-docs");
  EXPECT_THAT(read("data/game/event/event_data.dat/7.invk/rows.jsonl"), HasSubstr("\"unit_dies\""));
}

}  // namespace
}  // namespace tor::test
