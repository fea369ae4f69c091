#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/story.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class Modding : public ProgramTest {
 protected:
  const std::string chapter = "event/chapter/chapter_1.dat";

  /// Makes a chapter's file larger, through a message key that does not compress.
  void grow(const std::string& name) const {
    edit("rows/" + name + "/3.xlce/rows.jsonl", "SYNTHETIC_1",
         to_hex(as_bytes(fixtures::Random(1).bytes(40))));
  }
  void dangle(const std::string& rows) const {
    edit(rows + '/' + chapter + "/0.pgrs/rows.jsonl", R"("invk_id":14,)", R"("invk_id":99,)");
  }
  std::vector<std::string> built(const std::string& folder) const {
    std::vector<std::string> names;
    for (const auto& [name, bytes] : snapshot(folder)) names.push_back(name);
    return names;
  }
};

TEST_F(Modding, ShowPrintsLayersAndTheViewOfALoneLeaf) {
  EXPECT_THAT(tor_ok("show Data/" + chapter).out,
              ::testing::ContainsRegex("obfuscation.*\n  zip.*\n    pakd.*\n      #0 pgrs"));
  EXPECT_THAT(tor_ok("show Data/" + chapter + "#3").out, HasSubstr(R"("key":"SYNTHETIC_2")"));
  const fixtures::Tasks tasks{{{4, {{.op = &fixtures::opcode("add_goth"), .value = -5}}}, {5}}};
  write("a#1", fixtures::game_file(fixtures::pakd({tasks.bytes()})));
  for (const char* target : {"'a#1'", "'a#1#0'"}) {
    EXPECT_THAT(tor_ok(std::string("show ") + target).out,
                HasSubstr("task 4: add_goth(value -5)\ntask 5: nothing\n"));
  }
  for (const char* wrong : {"'a#1#1'", "'a#1#0#0'", "'a#1#x'", "absent#1", "Data", "''"}) {
    EXPECT_EQ(tor(std::string("show ") + wrong).code, 2) << wrong;
  }
  write("notes.txt", "plain text");
  EXPECT_EQ(tor("show notes.txt").code, 1);
}

TEST_F(Modding, ShowWorksUpToARefusal) {
  add_fixture("malformed/bad-opcode.invk");
  const Ran view = tor("show malformed/bad-opcode.invk");
  EXPECT_EQ(view.code, 1);
  EXPECT_THAT(view.out, HasSubstr("\nattack_turn_start 2: "));
  const Ran hex = tor("show malformed/bad-opcode.invk --hex");
  EXPECT_THAT(hex.out, ::testing::ContainsRegex("00000004  10 00 +section_count = 16"));
  EXPECT_THAT(hex.out, ::testing::ContainsRegex("  2A 00 +op = 42  <- invk.opcode"));

  write("Data/" + chapter, read("Data/" + chapter).substr(0, 200));
  EXPECT_THAT(tor("show --json Data/" + chapter + "#1").problems("verdict"), Contains("refused"));
}

TEST_F(Modding, LintChecksTheFileTableAgainstTheDisk) {
  EXPECT_THAT(tor_ok("lint Data --json").problems("rule"), ::testing::Each("invk.unset_flag"));
  sh("cp -r Data stock && mv Data/event Data/EVENT && rm Data/WarrenReport/* && "
     "cp stock/event/chapter/chapter_2a.dat Data/EVENT/chapter/chapter_1.dat");
  for (const std::string flags : {"", " --baseline stock"}) {
    const Ran ran = tor("lint Data --json" + flags);
    EXPECT_EQ(ran.code, 1);
    std::vector<std::string> rules = ran.problems("rule");
    std::erase(rules, "invk.unset_flag");
    EXPECT_THAT(rules, ElementsAre("filetable.stale_size", "filetable.missing_file"));
  }
  sh("mkdir empty");
  EXPECT_THAT(tor("lint empty --json").problems("verdict"), ElementsAre("nothing_verified"));
}

TEST_F(Modding, BuildUpdatesEveryRecordOfAResizedFile) {
  const std::string listed_twice = "event/chapter/chapter_DLC.dat";
  tor_ok("export Data --out rows");
  grow(listed_twice);
  tor_ok("build rows --out mod --changed-only");
  EXPECT_THAT(built("mod"), ElementsAre("FileTable.bin", listed_twice));
  std::string expected = read("Data/FileTable.bin");
  for (const std::string& path : {listed_twice, std::string("Event/Chapter/CHAPTER_dlc.dat")}) {
    expected.replace(expected.find(path) + path.size() + 1, 4,
                     le(read("mod/" + listed_twice).size(), 4));
  }
  EXPECT_EQ(read("mod/FileTable.bin"), expected);
  tor_ok("lint mod --baseline Data");

  sh("rm mod/FileTable.bin");
  EXPECT_THAT(tor("lint mod --baseline Data --json").problems("rule"),
              ElementsAre("filetable.stale_size"));
}

TEST_F(Modding, WithoutATableBuildTakesTheGamesOrStops) {
  tor_ok("export Data/" + chapter + " --out rows");
  sh("cp -r rows unedited");
  grow(chapter);
  EXPECT_THAT(tor_ok("build rows --out alone --allow build.stale_size").err, HasSubstr("--game"));
  EXPECT_EQ(tor("build rows --out Data --game Data").code, 2);
  EXPECT_EQ(tor("build rows --out mod --game alone").code, 2);
  const std::string stock_table = read("Data/FileTable.bin");
  EXPECT_EQ(tor_ok("build rows --out mod --game Data").err, "");
  sh("cp -r mod/. Data");
  tor_ok("lint Data");

  // Going back to the stock size must also undo what the first mod did to the table.
  tor_ok("build unedited --out undo --game Data --allow build.game_differs");
  EXPECT_EQ(read("undo/FileTable.bin"), stock_table);
}

TEST_F(Modding, OnlyAGameBreakingFindingThatTheEditAddedStopsABuild) {
  tor_ok("export Data --out rows");
  dangle("rows");
  EXPECT_EQ(tor("lint rows").code, 1);
  const Ran stopped = tor("build rows --out mod --json");
  EXPECT_EQ(stopped.code, 1);
  EXPECT_THAT(stopped.problems("rule"), ElementsAre("pgrs.dangling_invk"));
  EXPECT_FALSE(has("mod"));
  EXPECT_THAT(tor_ok("build rows --out mod --force").err, HasSubstr("pgrs.dangling_invk"));
  EXPECT_EQ(tor("lint mod --baseline Data").code, 1);

  // Now the oddity is stock.
  tor_ok("export mod --out again");
  edit("again/" + chapter + "/1.invk/rows.jsonl",
       R"("id":14,"step":0,"op":"all_of","target":null,"cmp":null,"value":2)",
       R"("id":14,"step":0,"op":"all_of","target":null,"cmp":null,"value":3)");
  EXPECT_THAT(tor_ok("build again --out mod2 --allow invk.combiner_count").err,
              HasSubstr("invk.combiner_count"));
  for (const std::string side : {"again", "mod2"}) {
    EXPECT_THAT(tor_ok("lint --json --baseline mod " + side).problems("rule"),
                ElementsAre("invk.combiner_count"));
  }
}

TEST_F(Modding, ASizeMadeStaleInTheRowsStopsABuildButOneThatWasStaleDoesNot) {
  sh("cp Data/event/chapter/chapter_2a.dat Data/event/chapter/chapter_2b.dat");
  tor_ok("export Data --out rows");
  grow("event/chapter/chapter_4.dat");
  tor_ok("build rows --out mod");
  edit("rows/FileTable.bin.filetable/rows.jsonl", R"(chapter_1.dat","size":)",
       R"(chapter_1.dat","size":1)");
  EXPECT_THAT(tor("build rows --out mod --json").problems("place"), ElementsAre(chapter));
}

TEST_F(Modding, TolerantReadsAnyPlacementAndNormalizeWritesStock) {
  fixtures::Random random(5);
  const fixtures::Invk invk = fixtures::arbitrary_invk(random, 6);
  // The sections in reverse, with gaps and a tail.
  Blob scattered = invk.bytes().substr(0, 72);
  for (std::size_t section = 16; section-- > 0;) {
    scattered += random.bytes(section % 3);
    scattered.replace(8 + 4 * section, 4, le(scattered.size(), 4));
    scattered += invk.section_bytes()[section];
  }
  for (const Blob& other : {fixtures::editor_invk(invk), scattered + "tail"}) {
    write("in/x.pack", fixtures::pakd({other}));
    EXPECT_THAT(tor("round-trip in").out, HasSubstr("--tolerant"));
    EXPECT_THAT(tor_ok("export in --out rows --tolerant").out, HasSubstr("not in stock layout"));
    EXPECT_THAT(tor_ok("lint in --tolerant --json").problems("rule"), Contains("invk.layout"));
    tor_ok("build rows --out same");
    EXPECT_EQ(read("same/x.pack"), read("in/x.pack"));
    // The Editor only pads, but the other entry has bytes between its sections.
    const bool only_pads = other == fixtures::editor_invk(invk);
    EXPECT_EQ(tor("build rows --out stock --normalize").code, only_pads ? 0 : 1);
    tor_ok("build rows --out stock --normalize --allow build.drops_bytes");
    EXPECT_EQ(read("stock/x.pack"), fixtures::pakd({invk.bytes()}));
  }
}

TEST_F(Modding, AnOutsidePageDescribesRowsWhoseOddValuesSurviveTheJson) {
  const std::string columns = "\n\n| Offset | Size | Type | Name |\n|-|-|-|-|\n";
  write("mine/formats/xlce.md", "## Odd values" + columns +
                                    "| 0 | 8 | u64 | big |\n| 8 | 8 | i64 | low |\n"
                                    "| 16 | 4 | f32 | ratio |\n| 20 | 4 | str32 | label |\n");
  write("mine/formats/pgrs.md",
        "## My notes" + columns + "| 0 | 43 | raw | rest |\n| 43 | 1 | i8 | last |\n");
  const Blob cells = le(~0ULL, 8) + le(1ULL << 63, 8) + le(0x7FA00001, 4) + le(40, 4);
  write("in/x.pack", fixtures::pakd({fixtures::sheet("xlce", 24, cells, Blob("\xC3(\0", 3)),
                                     fixtures::Progress{{{{"map_id", 1}}}}.bytes()}));
  tor_ok("export in --out rows --docs mine");
  EXPECT_EQ(read("rows/x.pack/0.xlce/rows.jsonl"),
            R"({"row":0,"big":"18446744073709551615","low":"-9223372036854775808",)"
            R"("ratio":"nan:0x7fa00001","label":{"hex":"c328"}})"
            "\n");
  EXPECT_THAT(read("rows/x.pack/1.pgrs/rows.jsonl"), HasSubstr(R"("last":-1})"));
  tor_ok("build rows --out same");
  EXPECT_EQ(read("same/x.pack"), read("in/x.pack"));

  // As jq writes -0.0.
  edit("rows/x.pack/0.xlce/rows.jsonl", R"("nan:0x7fa00001")", "-0");
  tor_ok("build rows --out signed");
  EXPECT_THAT(read("signed/x.pack"), HasSubstr(le(1ULL << 63, 8) + le(0x80000000, 4)));

  // A double would make this 2^53 + 1 into 2^53.
  edit("rows/x.pack/0.xlce/rows.jsonl", R"("18446744073709551615")", "9007199254740993.0");
  EXPECT_THAT(tor("build rows --out rounded").out, HasSubstr("big: expected a whole number"));
}

}  // namespace
}  // namespace tor::test
