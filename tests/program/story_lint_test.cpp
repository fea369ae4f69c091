// The findings that need more of the game than one file.

#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/story.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class StoryLint : public ProgramTest {
 protected:
  using Body = std::vector<fixtures::Instruction>;

  static fixtures::Instruction tests(const std::string& kind, int flag, int value, int cmp = 0) {
    return {&fixtures::opcode(kind + "_flag"), flag, cmp, value};
  }
  static fixtures::Instruction sets(std::string_view action, int flag, int value) {
    return {&fixtures::opcode(action), flag, {}, value};
  }

  static Blob chapter_of(const fixtures::Progress& rows, Body condition, const Body& task) {
    fixtures::Invk invk;
    condition.insert(condition.begin(),
                     {.op = &fixtures::opcode("all_of"), .value = std::ssize(condition)});
    invk.sections[0] = {{1, condition}};
    return fixtures::game_file(
        fixtures::pakd({rows.bytes(), invk.bytes(), fixtures::Tasks{{{1, task}}}.bytes()}));
  }

  /// Flag 0 holds up to 1, flag 1 up to 15, and flag 2 up to 255.
  void add_flag_table() const {
    std::vector<Blob> entries(17, fixtures::Invk().bytes());
    entries[3] = fixtures::sheet("xlce", 4, le(0x01, 4) + le(0x12, 4) + le(0x23, 4));
    write("game/event/event_data.dat", fixtures::game_file(fixtures::pakd(entries)));
  }

  std::vector<std::string> findings(const std::string& arguments) const {
    const Ran ran = tor_ok("lint --json " + arguments);
    std::vector<std::string> found = ran.problems("rule");
    const std::vector<std::string> places = ran.problems("place");
    for (std::size_t at = 0; at < found.size(); ++at) found[at] += ' ' + places.at(at);
    return found;
  }

  const std::string one = "/event/chapter/chapter_1.dat";
  const std::string four = "/event/chapter/chapter_4.dat";
};

TEST_F(StoryLint, ASceneMayLeadIntoAnotherChapterButNotNowhere) {
  write("game" + one, chapter_of({{{{"scene_id", 1}, {"next_scene_id", 2}},
                                   {{"scene_id", 2}, {"next_scene_id", 40}},
                                   {{"scene_id", 2}, {"next_scene_id", 41}}}},
                                 {}, {}));
  write("game" + four, chapter_of({{{{"scene_id", 40}}}}, {}, {}));
  for (const std::string& path : {std::string("game"), "game" + one}) {
    EXPECT_THAT(findings(path), ElementsAre("pgrs.repeated_scene scene_id 2",
                                            "pgrs.dangling_scene scene_id 2 next_scene_id 41"));
  }
}

TEST_F(StoryLint, AFlagMustBeSetByATaskOfItsKindInSomeFile) {
  write("game" + one,
        chapter_of({{{{"next_if_type", 3}, {"next_if_target", 8}, {"next_if_cmp", 6}}}},
                   {tests("global", 5, 1), tests("global", 6, 1), tests("local", 6, 1),
                    tests("global", 1131, 1), tests("system", 7, 1, 9)},
                   {sets("set_global_flag", 5, 1), sets("set_system_flag", 7, 1)}));
  const fixtures::Instruction shop{.op = &fixtures::opcode("raise_shop_level"), .value = 1};
  write("game" + four, chapter_of({}, {}, {sets("raise_global_flag", 6, 1), shop}));
  EXPECT_THAT(findings("game"), ElementsAre("pgrs.unnamed_cmp scene_id 0 cmp 6",
                                            "pgrs.unset_flag scene_id 0 local_flag[8]",
                                            "invk.unset_flag section_0 id 1 local_flag[6]",
                                            "invk.unnamed_cmp section_0 id 1 cmp 9"));

  // A mod's file hides the game's, and sees the others.
  write("mod" + four, chapter_of({}, {tests("global", 5, 1), tests("global", 6, 1)}, {}));
  write("mod.zip", fixtures::zip({{"Data" + four, read("mod" + four)}}));
  for (const std::string mod : {"mod", "mod.zip"}) {
    EXPECT_THAT(findings(mod + " --baseline game"),
                ElementsAre("invk.unset_flag section_0 id 1 global_flag[6]"));
  }
}

TEST_F(StoryLint, FlagsAndValuesAreHeldAgainstTheFlagTable) {
  write("game" + one,
        chapter_of({}, {tests("global", 0, 2), tests("global", 1, 15), tests("global", 3, 0)},
                   {sets("set_global_flag", 0, 1), sets("set_global_flag", 1, 16),
                    sets("set_global_flag", 2, 255), sets("set_global_flag", 3, 0),
                    sets("set_local_flag", 9, 99)}));
  EXPECT_THAT(findings("game"), IsEmpty());
  add_flag_table();
  EXPECT_THAT(findings("game"), ElementsAre("invk.flag_value section_0 id 1 global_flag[0] value 2",
                                            "invk.unknown_flag section_0 id 1 global_flag[3]",
                                            "task.flag_value id 1 global_flag[1] value 16",
                                            "task.unknown_flag id 1 global_flag[3]"));

  tor_ok("export game --out rows");
  edit("rows" + one + "/2.task/rows.jsonl", R"("target":0,"cmp":null,"value":1)",
       R"("target":0,"cmp":null,"value":7)");
  const std::string warnings = tor_ok("build rows --out built").err;
  EXPECT_THAT(warnings, HasSubstr("global_flag[0] value 7: task.flag_value"));
  EXPECT_THAT(warnings, Not(HasSubstr("unknown_flag")));
}

TEST_F(StoryLint, ABuildOfOneFileDoesNotBlameItForWhatOtherFilesSupply) {
  write("game" + one,
        chapter_of({{{{"next_scene_id", 40}, {"map_id", 77}}}}, {tests("global", 6, 1)}, {}));
  write("game" + four, chapter_of({{{{"scene_id", 40}}}}, {}, {sets("set_global_flag", 6, 1)}));
  tor_ok("export game" + one + " --out rows");
  edit("rows" + one + "/0.pgrs/rows.jsonl", R"("map_id":77)", R"("map_id":78)");
  EXPECT_THAT(tor_ok("build rows --out built").err,
              Not(::testing::ContainsRegex("pgrs\\.|invk\\.")));
}

TEST_F(StoryLint, ShowGivesTheBranchOfARow) {
  write("game" + one, chapter_of({{{{"invk_id", 1},
                                    {"next_if_type", 2},
                                    {"next_if_target", 5},
                                    {"next_if_cmp", 5},
                                    {"next_if_value", 3}},
                                   {},
                                   {{"next_if_type", 1}, {"next_if_value", 2}},
                                   {{"next_if_type", 4}, {"next_if_target", 1}}}},
                                 {}, {}));
  EXPECT_THAT(tor_ok("show game" + one + "#1").out,
              HasSubstr("     next_if: global_flag[5] >= 3\n"));
  EXPECT_THAT(tor_ok("show game" + one + "#0").out,
              HasSubstr("}\nrow 0 next_if: global_flag[5] >= 3\nrow 2 next_if: player_choice == 2\n"
                        "row 3 next_if: invk child 1 holds\n"));
}

}  // namespace
}  // namespace tor::test
