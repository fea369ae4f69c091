// Golden sets in git, with two branches that each ran accept.

#include <string>

#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class GoldenBranches : public ProgramTest {
 protected:
  GoldenBranches() {
    invk.sections[4] = invk.sections[13] = {{6, {{&fixtures::opcode("weather"), {}, 2, 4}}}};
    write("in/a.invk", invk.bytes());
    write("in/z.invk", invk.bytes());
    write(page, read(source_dir / "docs/formats/invk.md"));
    EXPECT_EQ(git("init -q -b base").code, 0);
    save();
  }

  Ran git(const std::string& command) const {
    return sh("GIT_CONFIG_GLOBAL=/dev/null git -c user.name=t -c user.email=t@t " + command);
  }

  void save() const {
    tor_ok("accept" + arguments);
    git("add in docs g");
    EXPECT_EQ(git("commit -q -m x").code, 0);
  }

  void branch(const std::string& name) const { git("checkout -q base -b " + name); }

  void merge_added_samples() const {
    branch("one");
    write("in/m.invk", invk.bytes());
    save();
    branch("two");
    write("in/n.invk", invk.bytes());
    save();
    EXPECT_THAT(git("merge one").out, HasSubstr("CONFLICT"));
  }

  void merge_renames(const std::string& style) const {
    branch("one");
    edit(page, "`section_13`", "`minimap`");
    save();
    EXPECT_EQ(git("diff --name-only base g").out, "g/entries.jsonl\ng/tables.json\n");
    branch("two");
    edit(page, "`section_4`", "`leave`");
    save();
    EXPECT_THAT(git("-c merge.conflictStyle=" + style + " merge one").out, HasSubstr("CONFLICT"));
  }

  void expect_accept_to_mend() const {
    const Ran gated = tor("gate" + arguments);
    EXPECT_EQ(gated.code, 1);
    EXPECT_THAT(gated.out, HasSubstr("tor accept mends"));
    EXPECT_THAT(tor_ok("accept" + arguments).out, HasSubstr("mended what a merge"));
    tor_ok("accept in --docs docs --golden new");
    EXPECT_TRUE(snapshot("g") == snapshot("new"));
  }

  fixtures::Invk invk;
  const std::string page = "docs/formats/invk.md";
  const std::string arguments = " in --docs docs --golden g";
};

TEST_F(GoldenBranches, AcceptMendsTwoAddedSamples) {
  merge_added_samples();
  expect_accept_to_mend();
}

TEST_F(GoldenBranches, TheOtherSidesSampleCannotBeLost) {
  merge_added_samples();
  fs::remove(dir / "in/m.invk");
  EXPECT_THAT(tor("accept --json" + arguments).problems("rule"),
              ElementsAre("accept.fewer_entries"));
}

TEST_F(GoldenBranches, AcceptMendsTwoRenames) {
  merge_renames("merge");
  expect_accept_to_mend();
}

TEST_F(GoldenBranches, WhatIsInConflictMustBeAcceptedWhole) {
  merge_renames("diff3");
  const auto before = snapshot("g");
  const Ran ran = tor("accept --only a.invk" + arguments);
  EXPECT_EQ(ran.code, 2);
  EXPECT_THAT(ran.err, HasSubstr("goldens of z.invk open"));
  EXPECT_TRUE(snapshot("g") == before);
  expect_accept_to_mend();
}

TEST_F(GoldenBranches, AcceptMendsASampleWhoseTablesTheOtherBranchReplaced) {
  branch("one");
  edit(page, "`section_13`", "`minimap`");
  save();
  branch("two");
  write("in/0.invk", invk.bytes());
  save();
  git("merge one -m x");
  expect_accept_to_mend();
}

}  // namespace
}  // namespace tor::test
