// One notion of a file and of its name, whether it lies in a folder, an archive or an export.

#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/story.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class Sources : public ProgramTest {
 protected:
  const std::string chapter = "event/chapter/chapter_1.dat";
  const std::string stale = "filetable.stale_size";

  static Blob sheet_of(const std::string& track) {
    return "FILE \"" + track + "\" WAVE\r\n  TRACK 01 AUDIO\r\n    INDEX 01 00:00:00\r\n";
  }

  /// A story whose rows each name an invk child that is not there.
  static Blob dangling(unsigned rows, unsigned last_id = 9) {
    fixtures::Progress progress;
    for (unsigned row = 1; row <= rows; ++row)
      progress.steps.push_back({{"scene_id", row}, {"invk_id", row == rows ? last_id : 9}});
    return fixtures::pakd({progress.bytes(), fixtures::Invk().bytes()});
  }

  void grow(const std::string& rows) const {
    edit(rows + "/3.xlce/rows.jsonl", "SYNTHETIC_1",
         to_hex(as_bytes(fixtures::Random(1).bytes(40))));
  }

  std::vector<std::string> rules(const std::string& arguments) const {
    const Ran ran = tor("lint --json " + arguments);
    EXPECT_LT(ran.code, 2) << ran;
    EXPECT_THAT(ran.problems("verdict"), Not(Contains("nothing_verified"))) << arguments;
    std::vector<std::string> found = ran.problems("rule");
    // The fixtures test flags at random.
    std::erase(found, "invk.unset_flag");
    return found;
  }

  std::string count(const std::string& table, const std::string& paths) const {
    return tor_ok("query --csv 'select count(*) as n from " + table + "' " + paths).out;
  }
};

TEST_F(Sources, AZippedModIsLintedAsItsFolderIs) {
  const Blob table = read("Data/FileTable.bin");
  const Blob other = read("Data/event/chapter/chapter_2a.dat");
  for (const std::string name :
       {"Data/event/chapter/chapter_1.dat", R"(My\Data\EVENT\chapter\chapter_1.dat)"}) {
    const std::string top = name.substr(0, name.size() - chapter.size());
    write("with.zip", fixtures::zip({{top + "FileTable.bin", table}, {name, other}}));
    write("alone.zip", fixtures::zip({{name, other}}));
    write("sound.zip",
          fixtures::zip({{top + "FileTable.bin", table}, {name, read("Data/" + chapter)}}));
    write("damaged.zip", fixtures::zip({{name, "damaged"}, {"readme.txt", "text"}}));
    EXPECT_THAT(rules("with.zip --baseline Data"), ElementsAre(stale));
    EXPECT_THAT(rules("alone.zip --baseline Data"), ElementsAre(stale));
    EXPECT_THAT(rules("sound.zip --baseline Data"), IsEmpty());
    EXPECT_THAT(rules("sound.zip"), Contains("filetable.missing_file"));
    EXPECT_THAT(tor("round-trip damaged.zip --json").problems("verdict"), Contains("refused"));
    EXPECT_EQ(count("xlce_messages", "sound.zip"), count("xlce_messages", "Data/" + chapter));
  }
}

TEST_F(Sources, ABaselineMayBeZippedAndAppliesToMembers) {
  write("stock/story/a.pack", dangling(1));
  write("stock.zip", fixtures::zip({{"story/a.pack", dangling(1)}, {"b.txt", "text"}}));
  write("mod/story/a.pack", dangling(2));
  write("mod.zip", fixtures::zip({{"b.txt", "text"}, {"top\\story\\a.pack", dangling(2)}}));
  for (const char* sides :
       {"mod.zip --baseline stock", "mod --baseline stock.zip", "mod.zip --baseline stock.zip"}) {
    EXPECT_THAT(tor(std::string("lint --json ") + sides).problems("place"),
                ElementsAre("scene_id 2 invk_id 9"))
        << sides;
  }
}

TEST_F(Sources, BuildUpdatesTheTableInAnArchiveOrTheGames) {
  const Blob stock = read("Data/" + chapter);
  write("in/mod.zip", fixtures::zip({{R"(Data\event\chapter\chapter_1.dat)", stock},
                                     {"Data\\FileTable.bin", read("Data/FileTable.bin")}}));
  write("bare/mod.zip", fixtures::zip({{"Data/" + chapter, stock}, {"readme.txt", "text"}}));
  tor_ok("export in --out rows");
  tor_ok("export bare --out bare-rows");
  tor_ok("export Data --out folder-rows");
  grow("rows/mod.zip/0.Data_event_chapter_chapter_1.dat");
  grow("bare-rows/mod.zip/0.Data_event_chapter_chapter_1.dat");
  grow("folder-rows/" + chapter);
  tor_ok("build folder-rows --out folder");
  ASSERT_NE(read("folder/FileTable.bin"), read("Data/FileTable.bin"));

  tor_ok("build rows --out zipped");
  tor_ok("diff zipped/mod.zip#1 folder/FileTable.bin");
  EXPECT_THAT(tor("build bare-rows --out stopped --json").problems("rule"),
              ElementsAre("build.stale_size"));
  EXPECT_EQ(tor_ok("build bare-rows --out beside --game Data").err, "");
  EXPECT_EQ(read("beside/FileTable.bin"), read("folder/FileTable.bin"));
}

TEST_F(Sources, DiffPairsMembersWithTheFilesOfAFolder) {
  write("mod/" + chapter, read("Data/" + chapter));
  write("mod/notes.txt", "one");
  write("mod.zip",
        fixtures::zip({{"Data/" + chapter, read("Data/" + chapter)}, {"Data\\NOTES.txt", "two"}}));
  const Ran ran = tor("diff mod mod.zip --json");
  EXPECT_THAT(ran.problems("entry"), ElementsAre("notes.txt"));
  EXPECT_EQ(ran.json()["files"]["identical"].count(), 1U);
}

TEST_F(Sources, AnExportIsReadAsTheFilesThatItBuilds) {
  write("mine/formats/invk.md", page_with("invk", "`attack_turn_start`", "`my_section`").text);
  tor_ok("export Data --out rows --docs mine");
  EXPECT_EQ(count("invk", "rows"), count("invk", "Data"));
  EXPECT_EQ(count("invk", "rows/event/chapter"), count("invk", "Data/event/chapter"));
  const std::string shown = tor_ok("show --quiet --docs mine Data/" + chapter + "#1").out;
  EXPECT_THAT(shown, HasSubstr("my_section"));
  for (const char* entry : {"#1", "/1.invk"})
    EXPECT_EQ(tor_ok("show --quiet rows/" + chapter + entry).out, shown);
  tor_ok("show rows/FileTable.bin");

  edit("rows/" + chapter + "/3.xlce/rows.jsonl", "SYNTHETIC_1", "EDITED");
  EXPECT_THAT(tor("diff Data rows --json").problems("entry"), ElementsAre(chapter + "#3"));
  write("rows/" + chapter + "/3.xlce/rows.jsonl", "not a row\n");
  EXPECT_THAT(tor("diff Data rows --json").problems("verdict"), ElementsAre("refused"));
}

TEST_F(Sources, AnEntryWorksWhereAFileDoes) {
  const Blob entry = fixtures::Invk().bytes();
  write("in/a.pack", fixtures::pakd({entry.substr(0, 20), entry}));
  write("loose.invk", entry);
  EXPECT_EQ(tor("round-trip in/a.pack").code, 1);
  tor_ok("round-trip in/a.pack#1 --expect invk=1");
  tor_ok("read-back in/a.pack#1 --expect invk=1");
  tor_ok("lint in/a.pack#1");
  tor_ok("diff in/a.pack#1 loose.invk");
  tor_ok("diff in/a.pack#1 in");
  EXPECT_THAT(tor("round-trip in/a.pack#0 --json").problems("entry"), ElementsAre("a.pack#0"));
  const std::string own = " Data/" + chapter;
  EXPECT_EQ(count("task", own + "#1"), "n\n0\n");
  EXPECT_EQ(count("invk", own + "#1" + own), count("invk", own + "#1"));
  for (const std::string command :
       {"export --out rows", "accept --golden g", "gate --golden g", "lint", "round-trip"}) {
    tor_ok(command + own + "#1");
    EXPECT_EQ(tor(command + own + "#99").code, 2) << command;
  }
}

TEST_F(Sources, LetterCaseAndUnicodeFormMakeNoOtherName) {
  const std::string composed = "Data/\xC3\xA9t\xC3\xA9.txt";
  const std::string decomposed = "Data/E\xCC\x81te\xCC\x81.txt";
  write(composed, "text");
  tor_ok("accept Data --golden g");
  tor_ok("export Data --out rows");
  sh("cp -r Data stock && mv Data/event Data/EVENT && mv " + composed + ' ' + decomposed);
  EXPECT_THAT(tor_ok("gate Data --golden g").out, HasSubstr("another letter case or Unicode form"));
  tor_ok("gate Data/EVENT --golden g");
  tor_ok("read-back Data --rows rows");
  tor_ok("diff Data stock");

  write(composed, "text");
  EXPECT_THAT(tor("gate Data --golden g --json").problems("verdict"), ElementsAre("source_new"));
  EXPECT_THAT(rules("Data"), ElementsAre("files.same_name"));
  write("twins.zip", fixtures::zip({{"a/B", "1"}, {"A\\b", "2"}}));
  EXPECT_THAT(rules("twins.zip"), ElementsAre("files.same_name"));
  sh("rm Data/EVENT/event_data.dat");
  EXPECT_THAT(tor("gate Data/EVENT --golden g --json").problems("verdict"),
              ElementsAre("source_missing"));
}

TEST_F(Sources, PathsInASheetAreResolved) {
  write("d/bin/a.wav", "sound");
  for (const std::string path :
       {"./bin/a.wav", "BIN\\a.wav", R"(..\d\bin\.\a.wav)", "bin/b.wav", "/bin/a.wav"}) {
    write("d/a.cue", sheet_of(path));
    write("d.zip", fixtures::zip({{"d/a.cue", sheet_of(path)}, {"d/bin/a.wav", "sound"}}));
    const std::size_t missing = path == "bin/b.wav" || path.starts_with('/') ? 1 : 0;
    EXPECT_EQ(rules("d").size(), missing) << path;
    EXPECT_EQ(rules("d.zip").size(), missing) << path;
  }
}

TEST_F(Sources, LitterAndExcludedFilesDecideNoVerdict) {
  tor_ok("accept Data --golden g");
  for (const char* name :
       {".DS_Store", "event/THUMBS.DB", "desktop.ini", "._a.cue", "formats/._invk.md"})
    write(std::string("Data/") + name, "\5\26\7");
  tor_ok("round-trip Data Data/._a.cue --docs Data");
  EXPECT_THAT(tor_ok("accept Data --golden g").out, HasSubstr("nothing changed"));

  write("Data/old/bad.invk", "damaged");
  write("mod.zip", fixtures::zip({{"__MACOSX/._a.cue", "\5\26\7"}, {"old/bad.invk", "damaged"}}));
  EXPECT_THAT(tor("round-trip mod.zip --json").problems("entry"), ElementsAre("mod.zip#1"));
  for (const std::string glob : {"old", "'*.INVK'", "'**/b?d.*'", "Data/old/"})
    tor_ok("gate Data --golden g --exclude " + glob);
  tor_ok("round-trip mod.zip --exclude old/bad.invk");
  tor_ok("gate Data --golden g --exclude old --exclude chapter");
  const Ran unmatched = tor("round-trip Data --exclude /bad.invk");
  EXPECT_EQ(unmatched.code, 1);
  EXPECT_THAT(unmatched.err, HasSubstr("matched nothing"));
}

TEST_F(Sources, ACopyOfTheTableIsOnlyData) {
  write("Data/FileTable.bin.bak", read("Data/FileTable.bin"));
  tor_ok("export Data --out rows");
  grow("rows/" + chapter);
  tor_ok("build rows --out mod");
  EXPECT_NE(read("mod/FileTable.bin"), read("Data/FileTable.bin"));
  EXPECT_EQ(read("mod/FileTable.bin.bak"), read("Data/FileTable.bin"));
  EXPECT_THAT(rules("mod"), IsEmpty());
}

TEST_F(Sources, FindingsAreCappedButANewOneIsNeverHidden) {
  write("stock/a.pack", dangling(1500));
  write("mod/a.pack", dangling(1500, 8));
  const Ran ran = tor("lint stock --json");
  EXPECT_EQ(ran.problems("place").size(), 1001U);
  EXPECT_EQ(ran.problems("place").back(), "and 500 more places");
  EXPECT_EQ(ran.json()["findings"]["breaks_game"].count(), 1500U);
  EXPECT_THAT(tor("lint mod --baseline stock --json").problems("place"),
              ElementsAre("scene_id 1500 invk_id 8"));

  // These are too many to compare one by one.
  write("stock/a.pack", dangling(20'002));
  write("mod/a.pack", dangling(20'002, 8));
  EXPECT_THAT(rules("stock --baseline stock"), IsEmpty());
  EXPECT_THAT(rules("mod --baseline stock"), ElementsAre("pgrs.dangling_invk"));
}

}  // namespace
}  // namespace tor::test
