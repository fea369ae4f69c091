#include "fixtures/generator/tactics_ogre/file_table.hpp"
#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class Merge : public ProgramTest {
 protected:
  /// Runs a sed script on one file of a copy of the export `stock`, which becomes `NAME-rows`, and
  /// builds that into `NAME`.
  void make_mod(const std::string& name, const std::string& file, const std::string& script) const {
    if (!has("stock")) tor_ok("export Data --out stock");
    if (!has(name + "-rows")) sh("cp -r stock " + name + "-rows");
    const std::string path = name + "-rows/" + file;
    const std::string before = read(path);
    sh("sed -i '" + script + "' " + path);
    ASSERT_NE(read(path), before) << script;
    tor_ok("build " + name + "-rows --changed-only --out " + name);
  }

  std::vector<std::string> files_in(const std::string& folder) const {
    std::vector<std::string> names;
    for (const auto& [name, bytes] : snapshot(folder)) names.push_back(name);
    return names;
  }

  /// As a user would zip it, below a folder of its own.
  void zip_up(const std::string& folder) const {
    std::vector<fixtures::ZipMember> members;
    for (const auto& [name, bytes] : snapshot(folder))
      members.push_back({"Mod/Data/" + name, bytes});
    write(folder + ".zip", fixtures::zip(members));
  }

  const std::string chapter = "event/chapter/chapter_1.dat";
  const std::string invk = chapter + "/1.invk/rows.jsonl";
  const std::string pgrs = chapter + "/0.pgrs/rows.jsonl";
  const std::string sheet = chapter + "/3.xlce/rows.jsonl";
  const std::string long_key = "s/SYNTHETIC_1/a key that is a good deal longer/";
};

TEST_F(Merge, EachKindOfSideGivesWhatOneBuildOfAllTheEditsGives) {
  for (const std::string name : {"a", "all"}) make_mod(name, invk, "s/2500/2501/");
  for (const std::string name : {"b", "all"}) make_mod(name, sheet, long_key);
  zip_up("b");
  zip_up("Data");
  sh("cp -r Data patched && cp -r b/. patched && cp -r b loud && mv loud/event loud/EVENT");
  for (const std::string arguments :
       {"a b --base Data", "b.zip a --base Data", "a-rows b-rows --base stock",
        "a patched --base Data", "a/event/chapter/chapter_1.dat loud a --base Data"}) {
    sh("rm -rf both");
    tor_ok("merge --out both " + arguments);
    EXPECT_TRUE(snapshot("both") == snapshot("all")) << arguments;
  }
  tor_ok("merge a b --base Data.zip --out zipped");
  EXPECT_TRUE(snapshot("zipped/Mod/Data") == snapshot("all"));
  tor_ok("merge b --base Data --out alone");
  EXPECT_TRUE(snapshot("alone") == snapshot("b"));
  tor_ok("merge Data --base Data --out nothing");
  EXPECT_THAT(files_in("nothing"), IsEmpty());
}

TEST_F(Merge, AnEditOfACueSheetStaysWithItsTrack) {
  const auto write_disc = [&](const std::string& folder, const std::string& title,
                              const std::string& start) {
    write(folder + "/a.bin", std::string(std::size_t{4} * 2352, '\1'));
    write(folder + "/disc.cue", "FILE \"a.bin\" BINARY\nTRACK 01 AUDIO\n" + title +
                                    "INDEX 01 00:00:00\nTRACK 02 AUDIO\nINDEX 01 " + start + '\n');
  };
  write_disc("disc", "", "00:00:02");
  write_disc("titled", "TITLE \"One\"\n", "00:00:02");
  write_disc("earlier", "", "00:00:01");
  write_disc("later", "", "00:00:03");
  write_disc("wanted", "TITLE \"One\"\n", "00:00:01");
  tor_ok("merge titled earlier --base disc --out both");
  EXPECT_EQ(read("both/disc.cue"), read("wanted/disc.cue"));
  EXPECT_THAT(tor("merge earlier later --base disc --out none").out, HasSubstr("later: 2 -> 3"));
  EXPECT_FALSE(has("none"));
}

TEST_F(Merge, EachConflictIsListedWithBothSidesUntilOneIsPreferred) {
  make_mod("a", invk, "s/2500/2501/");
  make_mod("a", pgrs, R"(s/"map_id":124/"map_id":1/)");
  make_mod("b", invk, R"(/"id":14,"step":1/s/"value":7/"value":8/)");
  make_mod("b", pgrs, R"(s/"map_id":124/"map_id":2/)");
  make_mod("c", sheet, long_key);
  const Ran ran = tor("merge a b c --base Data --out both");
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.out, HasSubstr("conflict: " + chapter +
                                 "#0 scene_id 1 map_id: changed differently\n"
                                 "    a: 124 -> 1\n    b: 124 -> 2\n"));
  EXPECT_THAT(ran.out, HasSubstr("id 14: changed differently\n    a: step 2 target: 2500 -> 2501\n"
                                 "    b: step 1 value: 7 -> 8\n"));
  EXPECT_FALSE(has("both"));
  EXPECT_EQ(tor("merge a b c --base Data --out both --prefer c").code, 1);
  EXPECT_EQ(tor("merge a b c --base Data --out both --prefer Data").code, 2);

  const Ran settled = tor_ok("merge a b c --base Data --out both --prefer c --prefer ./b/ --json");
  EXPECT_EQ(settled.json()["settled"].array().size(), 2U);
  make_mod("b", sheet, long_key);
  EXPECT_TRUE(snapshot("both") == snapshot("b"));
}

TEST_F(Merge, WhatIsSoundInEachSideMayBreakTheGameTogether) {
  make_mod("a", pgrs, R"(s/"task_id":4,/"task_id":1,/)");
  make_mod("a", chapter + "/2.task/rows.jsonl", R"(/"id":4,/d)");
  make_mod("b", pgrs, R"(1s/"next_task_id":0/"next_task_id":4/)");
  const Ran ran = tor("merge a b --base Data --out both --json");
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.problems("rule"), ElementsAre("pgrs.dangling_task"));
  EXPECT_FALSE(has("both"));
  EXPECT_THAT(tor_ok("merge a b --base Data --out both --force").err,
              HasSubstr("pgrs.dangling_task"));
}

TEST_F(Merge, TheTableGetsAPatchsNewFileAndEverySize) {
  const auto game = [&](const std::string& folder, const std::map<std::string, Blob>& files) {
    std::vector<fixtures::ListedFile> listed;
    for (const auto& [name, bytes] : files) {
      write(folder + '/' + name, bytes);
      listed.push_back({name, bytes.size()});
    }
    write(folder + "/FileTable.bin", fixtures::file_table(listed));
  };
  game("base", {{"a", "1"}, {"c", "1"}, {"d", "1"}});
  game("patched", {{"a", "22"}, {"b", "new"}, {"c", "1"}, {"d", "1"}});
  game("mod", {{"a", "1"}, {"c", "333"}, {"d", "another mod's size"}});
  game("expected", {{"a", "22"}, {"b", "new"}, {"c", "333"}, {"d", "1"}});
  sh("rm mod/a mod/d expected/d");
  tor_ok("merge mod patched --base base --out both");
  EXPECT_TRUE(snapshot("both") == snapshot("expected"));

  game("other", {{"a", "1"}, {"c", "1"}, {"d", "1"}, {"e", "new"}});
  EXPECT_THAT(tor("merge other patched --base base --out more --json").problems("entry"),
              ElementsAre("FileTable.bin"));
}

TEST_F(Merge, SignsThatASideWasMadeFromAnotherBaseAreReported) {
  make_mod("a", invk, "s/2500/2501/");
  make_mod("patch", "event/chapter/chapter_4.dat/3.xlce/rows.jsonl", long_key);
  sh("cp -r Data patched && cp -r patch/. patched");
  EXPECT_THAT(tor_ok("merge a a-rows patched --base Data --out right").err,
              Not(HasSubstr("Unless it was made from")));
  EXPECT_THAT(tor_ok("merge a --base patched --out one").err,
              HasSubstr("a: its FileTable.bin has another size for a file that it lacks"));
  EXPECT_THAT(tor("merge a-rows --base patched --out two --json").problems("rule"),
              ElementsAre("merge.other_base"));
}

TEST_F(Merge, FilesOfNoKnownFormatAreTakenWhole) {
  write("base/x.txt", "stock");
  write("a/x.txt", "one");
  write("b/X.TXT", "two");
  write("a/New.txt", "one");
  write("b/new.txt", "two");
  EXPECT_THAT(tor("merge a b --base base --out both --json").problems("entry"),
              ElementsAre("New.txt", "x.txt"));
  tor_ok("merge a b --base base --out both --prefer b");
  EXPECT_THAT(snapshot("both"),
              ElementsAre(::testing::Pair("New.txt", "two"), ::testing::Pair("x.txt", "two")));
}

TEST_F(Merge, ASideThatCannotBeReadIsNeverPassedOn) {
  make_mod("a", sheet, long_key);
  write("cut/" + chapter, read("a/" + chapter).substr(0, 300));
  EXPECT_THAT(tor("merge cut --base Data --out both --json").problems("verdict"),
              Contains("refused"));
  EXPECT_THAT(tor("merge a cut --base Data --out both --json").problems("verdict"),
              ElementsAre("conflict"));
  write("a-rows/" + sheet, "not rows");
  EXPECT_THAT(tor("merge a-rows --base Data --out both").out, HasSubstr("a-rows/" + sheet + ":1"));
  zip_up("a");
  write("cut.zip", read("a.zip").substr(0, 300));
  write("escape.zip", fixtures::zip({{"../x", "x"}, {chapter, "x"}}));
  write("options.zip", fixtures::zip({{"A/" + chapter, "x"}, {"B/" + chapter, "y"}}));
  sh("cp -r a twins && cp -r a/event twins/EVENT && mkdir empty");
  for (const std::string side :
       {"cut.zip", "escape.zip", "options.zip", "twins", "empty", "absent"})
    EXPECT_EQ(tor("merge --base Data --out both " + side).code, 2) << side;
  EXPECT_FALSE(has("both"));
}

TEST_F(Merge, ModsThatTheEditorSavedNeedTolerant) {
  fixtures::Random random(4);
  std::array<fixtures::Invk, 4> made;
  for (const unsigned side : {1, 2})
    made[3].sections[side] = made[side].sections[side] = {fixtures::random_condition(random, side)};
  write("base/x.pack", fixtures::pakd({made[0].bytes()}));
  write("a/x.pack", fixtures::pakd({fixtures::editor_invk(made[1])}));
  write("b/x.pack", fixtures::pakd({fixtures::editor_invk(made[2])}));
  EXPECT_THAT(tor("merge a b --base base --out both").out, HasSubstr("--tolerant"));
  tor_ok("merge a b --base base --out both --tolerant");
  EXPECT_EQ(read("both/x.pack"), fixtures::pakd({made[3].bytes()}));
}

TEST_F(Merge, NoSourceIsOverwrittenAndNoEarlierResultLingers) {
  make_mod("a", sheet, long_key);
  make_mod("b", "event/chapter/chapter_4.dat/3.xlce/rows.jsonl", long_key);
  for (const std::string out : {"Data", "a", "a/inside", "b-rows", "."})
    EXPECT_EQ(tor("merge a b-rows --base Data --out " + out).code, 2) << out;
  tor_ok("merge a b --base Data --out both");
  tor_ok("merge a b --base Data --out both");
  tor_ok("lint both --baseline Data");
  EXPECT_THAT(tor("merge a --base Data --out both").err,
              HasSubstr("holds a changed event/chapter/chapter_4.dat"));
}

TEST_F(Merge, APagesTreeOfRowsIsMergedListByList) {
  const std::string docs = " --docs " + quoted_path(source_dir / "docs/examples");
  const auto wad = [](const std::vector<Blob>& maps) {
    Blob lumps;
    Blob directory;
    for (const Blob& types : maps) {
      directory += le(12 + lumps.size(), 4) + le(10 * types.size(), 4) + Blob("THINGS\0\0", 8);
      for (const char type : types) lumps += le(0, 6) + le(type, 4);
    }
    return "PWAD" + le(maps.size(), 4) + le(12 + lumps.size(), 4) + lumps + directory;
  };
  write("base/x.wad", wad({"abc", "def", "g"}));
  write("a/x.wad", wad({"new", "abcX", "def", "Z"}));
  write("b/x.wad", wad({"abc", "Ydef", "g"}));
  tor_ok("merge a b --base base --out both" + docs);
  EXPECT_EQ(read("both/x.wad"), wad({"new", "abcX", "Ydef", "Z"}));

  // Which of the first two lumps was the base's first?
  write("b/x.wad", wad({"Ybc", "def", "g"}));
  EXPECT_EQ(tor("merge a b --base base --out both" + docs).code, 1);
}

}  // namespace
}  // namespace tor::test
