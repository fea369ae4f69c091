// A modder edits, builds, undoes and builds again, into the same folders.

#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class ModLoop : public ProgramTest {
 protected:
  /// Adds a condition, which changes the file's size.
  void grow(const std::string& rows) const {
    std::string text = read(rows);
    for (int id = 900; id < 940; id += 7) {
      text += R"({"section":"section_0","step":0,"op":"all_of","value":0,"id":)" +
              std::to_string(id) + "}\n";
    }
    write(rows, text);
  }

  const std::string first = "/event/chapter/chapter_1.dat/1.invk/rows.jsonl";
  const std::string fourth = "/event/chapter/chapter_4.dat/1.invk/rows.jsonl";
};

TEST_F(ModLoop, AnExportOfOneFormatStillStopsAnEditThatBreaksAnother) {
  tor_ok("export Data --out rows --format invk");
  write("rows" + first, "");
  EXPECT_THAT(tor("build rows --out mod --json").problems("rule"), Contains("pgrs.dangling_invk"));
  EXPECT_THAT(tor("lint rows --baseline Data --json").problems("rule"),
              Contains("pgrs.dangling_invk"));
}

TEST_F(ModLoop, AnUndoneEditDoesNotStayInTheMod) {
  tor_ok("export Data --out rows");
  const std::string stock = read("rows" + first);
  grow("rows" + first);
  tor_ok("build rows --out mod --changed-only");
  write("rows" + first, stock);
  tor_ok("build rows --out mod --changed-only");
  for (const auto& [path, bytes] : snapshot("mod"))
    EXPECT_TRUE(bytes == read("Data/" + path)) << path;
}

TEST_F(ModLoop, TwoExportsBuiltIntoOneModShareItsFileTable) {
  tor_ok("export Data/event/chapter/chapter_1.dat --out one");
  tor_ok("export Data/event/chapter/chapter_4.dat --out two");
  grow("one" + first);
  grow("two" + fourth);
  tor_ok("build one --out mod --game Data");
  tor_ok("build two --out mod --game Data");
  EXPECT_EQ(snapshot("mod").size(), 3U);
  tor_ok("lint mod --baseline Data");
}

TEST_F(ModLoop, RowsThatNoManifestListsAreNotPassedOverInSilence) {
  tor_ok("export Data --out rows");
  fs::remove(dir / "rows/event/chapter/chapter_4.dat/manifest.json");
  for (const char* command : {"build rows --out mod", "lint rows", "read-back Data --rows rows"}) {
    const Ran ran = tor(command);
    EXPECT_THAT(ran.out + ran.err, HasSubstr("rows" + fourth + ": export.unlisted")) << command;
  }
}

TEST_F(ModLoop, AnEditedViewsFileIsKept) {
  tor_ok("export Data --out rows");
  write("rows/views.sql", read("rows/views.sql") + "select 'my work';\n");
  EXPECT_THAT(tor("export Data --out rows --json").problems("file"), ElementsAre("rows/views.sql"));
  EXPECT_THAT(read("rows/views.sql"), HasSubstr("my work"));
}

TEST_F(ModLoop, ChecksThatCannotBeMadeSaySo) {
  write("mine/formats/pgrs.md", page_with("pgrs", "| `task_id` |", "| `job` |").text);
  EXPECT_THAT(tor("lint Data --docs mine --json").problems("rule"), Contains("pgrs.unchecked"));
  create_directory(dir / "empty");
  EXPECT_THAT(tor("lint Data --baseline empty").err, HasSubstr("holds no files"));
  for (const char* name : {"in/x", "in/x.invk"})
    write(name, fixtures::all().files.at("wrappers/loose.invk"));
  EXPECT_THAT(tor("export in").err, HasSubstr("x and x.invk would both be exported"));
}

TEST_F(ModLoop, AModOrItsBaselineMayHoldTheGameFolderBelowItsTop) {
  tor_ok("export Data --out rows");
  grow("rows" + first);
  tor_ok("build rows --out mod/Data --changed-only");
  sh("mkdir game && mv Data game && echo notes > mod/readme.txt");
  const std::array pairs{"mod --baseline game", "mod --baseline game/Data",
                         "mod/Data --baseline game", "mod/Data --baseline game/Data"};
  for (const std::string pair : pairs) tor_ok("lint " + pair);
  fs::remove(dir / "mod/Data/FileTable.bin");
  for (const std::string pair : pairs) {
    EXPECT_THAT(tor("lint --json " + pair).problems("rule"), Contains("filetable.stale_size"))
        << pair;
  }
}

TEST_F(ModLoop, ABuildDoesNotUndoWhatTheGameHasGainedSinceTheExport) {
  tor_ok("export Data --out rows");
  sh("cp -r rows theirs && cp -r Data game");
  grow("theirs" + first);
  tor_ok("build theirs --out their-mod --changed-only --game game");
  sh("cp -r their-mod/. game");
  // Their own build is already installed.
  tor_ok("build theirs --out their-mod --changed-only --game game");

  EXPECT_THAT(tor("build rows --out all --game game --json").problems("rule"),
              ElementsAre("build.game_differs"));
  tor_ok("build rows --out all --game game --changed-only");
  edit("rows" + first, R"("target":2500)", R"("target":2501)");
  const Ran refused = tor("build rows --out mod --changed-only --game game --json");
  EXPECT_EQ(refused.code, 1);
  EXPECT_THAT(refused.problems("rule"), ElementsAre("build.game_differs"));
  EXPECT_THAT(refused.problems("message"), ElementsAre(HasSubstr("tor merge rows game")));
  EXPECT_FALSE(has("mod"));
  EXPECT_THAT(tor_ok("build rows --out mod --changed-only --game game --force").err,
              HasSubstr("would undo a patch"));
  sh("cp -r mod/. game");
  tor_ok("lint game");
}

TEST_F(ModLoop, NorDoesABuildOfAnArchiveThatIsUnpackedOverTheGame) {
  sh("zip -q mod.zip Data/event/chapter/chapter_1.dat Data/event/chapter/chapter_4.dat");
  tor_ok("export mod.zip --out rows");
  tor_ok("export Data --out patch");
  edit("patch" + first, R"("target":2500)", R"("target":2502)");
  tor_ok("build patch --out game");
  EXPECT_THAT(tor("build rows --out all --game game --json").problems("message"),
              ElementsAre(HasSubstr("event/chapter/chapter_1.dat in game is not the one")));

  edit("rows/mod.zip/0.Data_event_chapter_chapter_1.dat/1.invk/rows.jsonl", R"("target":2500)",
       R"("target":2501)");
  EXPECT_THAT(tor_ok("build rows --out on-stock --game Data").err, Not(HasSubstr("undo")));
  const Ran refused = tor("build rows --out mod --game game --json");
  EXPECT_THAT(refused.problems("rule"), ElementsAre("build.game_differs"));
  EXPECT_THAT(refused.problems("entry"), ElementsAre("mod.zip#0"));
  EXPECT_FALSE(has("mod"));
  EXPECT_THAT(tor_ok("build rows --out mod --game game --force").err, HasSubstr("would undo"));

  edit("rows/mod.zip/manifest.json", R"("format_version": 2)", R"("format_version": 1)");
  edit("rows/mod.zip/manifest.json", R"("members")", R"("unread")");
  EXPECT_THAT(tor("build rows --out old --game game --json").problems("message"),
              ElementsAre(HasSubstr("no hash of this member")));
}

TEST_F(ModLoop, ABuildKeepsTheFilesThatAPatchAddedToTheTable) {
  tor_ok("export Data --out rows");
  sh("cp -r rows patch && cp -r Data game");
  edit("patch/FileTable.bin.filetable/rows.jsonl", "scene/absent.dat", "scene/patched.dat");
  tor_ok("build patch --out patch-files --changed-only");
  sh("cp -r patch-files/. game");
  grow("rows" + first);
  tor_ok("build rows --out mod --changed-only --game game");
  EXPECT_THAT(read("mod/FileTable.bin"), HasSubstr("scene/patched.dat"));
  tor_ok("lint mod --baseline game");
}

TEST_F(ModLoop, AModExportedOverTheStockFilesIsPartOfTheBuild) {
  tor_ok("export Data --out theirs");
  grow("theirs" + first);
  tor_ok("build theirs --out their-mod --changed-only");
  sh("cp -r their-mod shouting && mv shouting/event shouting/EVENT");
  for (const std::string theirs : {"their-mod", "shouting"}) {
    sh("rm -rf rows mod");
    tor_ok("export Data --out rows");
    tor_ok("export --out rows " + theirs);
    tor_ok("export --out rows " + theirs);
    grow("rows" + fourth);
    tor_ok("build rows --out mod --changed-only --game Data");
    EXPECT_EQ(snapshot("mod").size(), 3U);
    EXPECT_TRUE(read("mod/event/chapter/chapter_1.dat") ==
                read("their-mod/event/chapter/chapter_1.dat"));
    tor_ok("lint mod --baseline Data");
  }

  // A whole game takes the place of all that was there.
  sh("cp -r Data game && cp -r their-mod/. game");
  tor_ok("export game --out rows --force");
  tor_ok("build rows --out nothing --changed-only");
  EXPECT_THAT(snapshot("nothing"), IsEmpty());
}

TEST_F(ModLoop, ATableThatWasStaleInTheGameIsPutRight) {
  sh("cp Data/event/chapter/chapter_2a.dat Data/event/chapter/chapter_2b.dat");
  EXPECT_EQ(tor("lint Data").code, 1);
  for (const std::string exported : {"Data", "Data/event/chapter/chapter_4.dat"}) {
    sh("rm -rf rows mod game && cp -r Data game");
    tor_ok("export --out rows " + exported);
    grow("rows" + fourth);
    tor_ok("build rows --out mod --changed-only --game game");
    sh("cp -r mod/. game");
    tor_ok("lint game");
  }
}

TEST_F(ModLoop, RowsThatWereSortedOrShuffledAreNoticedButEditsAreNot) {
  tor_ok("export Data/event/chapter/chapter_1.dat --out stock");
  const auto after = [&](const std::string& command, const std::string& entry) {
    sh("rm -rf rows && cp -r stock rows && " + command + " rows/event/chapter/*/" + entry +
       "/rows.jsonl");
    return tor("build rows --out mod --force").err;
  };
  const auto warning = HasSubstr("sorted or shuffled");
  EXPECT_THAT(after("sed -i '2{h;d};3G'", "1.invk"),
              HasSubstr("1.invk/rows.jsonl:3: rows.sorted: step 1 comes after step 2"));
  EXPECT_THAT(after("sed -i '1{h;d};$G'", "3.xlce"),
              HasSubstr("3.xlce/rows.jsonl:3: rows.sorted: row 0 comes after row 2"));
  EXPECT_THAT(after("sed -i '1d;2{h;d};$G'", "0.pgrs"), warning);
  EXPECT_THAT(after("sed -i '1,2{H;d};${G;s/\\n\\n/\\n/}'", "2.task"), warning);
  for (const char* command :
       {"sed -i 2p", "sed -i 2d", "sed -i '2h;3G'", R"(sed -i 's/"step":1/"step":9/')"}) {
    for (const char* entry : {"1.invk", "3.xlce"})
      EXPECT_THAT(after(command, entry), Not(warning)) << command << ' ' << entry;
  }
  EXPECT_THAT(after(R"(sed -i '/"section_0"/{H;d};$G')", "1.invk"), Not(warning));
}

TEST_F(ModLoop, ADiffListsOnlyWhatAModHolds) {
  tor_ok("export Data --out rows");
  grow("rows" + first);
  tor_ok("build rows --out mod --changed-only");
  write("mod/new.txt", "new");
  for (const std::string sides : {"Data mod", "mod Data"}) {
    const Ran ran = tor("diff " + sides);
    EXPECT_THAT(ran.out, HasSubstr("new.txt: only in mod"));
    EXPECT_THAT(ran.out, HasSubstr("0/3 files byte-identical; 10 more files are only in Data"));
    EXPECT_THAT(ran.out, Not(HasSubstr("chapter_4")));
  }
  EXPECT_THAT(tor("diff Data mod --verbose").out, HasSubstr("chapter_4.dat: only in Data"));

  // A copy that lost files is never the same.
  sh("mkdir few && cp Data/FileTable.bin few && cp -r Data most && rm most/FileTable.bin");
  EXPECT_EQ(tor("diff Data few").code, 1);
  EXPECT_THAT(tor("diff Data most --json").problems("entry"), ElementsAre("FileTable.bin"));
}

}  // namespace
}  // namespace tor::test
