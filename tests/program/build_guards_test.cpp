// What `build`, `merge` and `export` refuse to do unless the user allows it.

#include <fmt/format.h>

#include <sstream>

#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/guards.hpp"

namespace tor::test {
namespace {

class BuildGuards : public GuardTest {
 protected:
  BuildGuards() { tor_ok("export Data --out rows"); }

  const std::string sheet = "rows/" + chapter + "/3.xlce/rows.jsonl";
};

TEST_F(BuildGuards, AllowLiftsOneGuardAndForceLiftsAll) {
  write(sheet, "");
  write("rows/" + chapter + "/4.xlce/rows.jsonl", "");
  expect_stopped("build rows --out mod --allow rows.emptied", "export.unlisted");
  expect_stopped("build rows --out mod --allow export.unlisted", "rows.emptied");
  EXPECT_THAT(
      tor_ok("build rows --out a --allow rows.emptied --allow export.unlisted --strict").err,
      HasSubstr("rows.emptied"));
  tor_ok("build rows --out b --force");
  EXPECT_TRUE(snapshot("a") == snapshot("b"));
  EXPECT_EQ(tor("build rows --out c --force --strict").code, 1);

  const Ran misspelt = tor("build rows --out mod --allow rows.emptyed");
  EXPECT_EQ(misspelt.code, 2);
  EXPECT_THAT(misspelt.err, HasSubstr("did you mean \"rows.emptied\""));
}

TEST_F(BuildGuards, EveryGuardIsInTheManual) {
  const std::string manual = read(source_dir / "docs/guards.md");
  const Ran listed =
      sh("for c in export build merge accept gate report; do tor $c --help; done |"
         " sed -n 's/^  \\([a-z]*\\.[a-z_]*\\) .*/`\\1`/p' | sort -u");
  std::istringstream rules(listed.out);
  std::size_t count = 0;
  for (std::string rule; rules >> rule; ++count) EXPECT_THAT(manual, HasSubstr(rule));
  EXPECT_GE(count, 23U);
}

TEST_F(BuildGuards, SourcesThatWereMovedAreNotOverwritten) {
  fs::rename(dir / "Data", dir / "Stock");
  // Finding the files right already must not make them tor's own.
  tor_ok("build rows --out Stock");
  lengthen("rows");
  EXPECT_EQ(expect_stopped("build rows --out Stock", "output.foreign_file").size(), 2U);
  fs::copy(dir / "Stock", dir / "Base", fs::copy_options::recursive);
  expect_stopped("merge rows --base Base --out Stock", "output.foreign_file");
}

TEST_F(BuildGuards, AnInstalledModIsNotUndoneThoughItsRecordWasCopiedWithIt) {
  lengthen("rows");
  tor_ok("build rows --out mod --changed-only");
  ASSERT_EQ(sh("cp -r Data Game && cp -a mod/. Game").code, 0);
  tor_ok("export Data --out stock");
  expect_stopped("build stock --out Game", "output.foreign_file");
  expect_stopped("build stock --out Game --changed-only", "output.foreign_file");
}

TEST_F(BuildGuards, AFileThatChangedSinceItWasBuiltIsKept) {
  const std::string stock = read(sheet);
  lengthen("rows");
  tor_ok("build rows --out mod --changed-only");
  write("mod/" + chapter, "patched by hand");
  EXPECT_THAT(expect_stopped("build rows --out mod --changed-only", "output.foreign_file"),
              ElementsAre(HasSubstr("has changed since tor wrote it")));
  write(sheet, stock);
  expect_stopped("build rows --out mod --changed-only", "output.foreign_file");
}

TEST_F(BuildGuards, ARevertedEditRemovesItsFileButNeverOneOfTheGame) {
  const std::string stock = read(sheet);
  lengthen("rows");
  write("mod/readme.txt", "mine");
  fs::copy(dir / "Data", dir / "Game", fs::copy_options::recursive);
  tor_ok("build rows --out mod --changed-only");
  tor_ok("build rows --out Game --changed-only --allow output.foreign_file");

  write(sheet, stock);
  EXPECT_EQ(tor_ok("build rows --out mod --changed-only --json").json()["removed"].dump(),
            R"(["FileTable.bin","event/chapter/chapter_1.dat"])");
  EXPECT_EQ(sh("ls -A mod").out, "readme.txt\n");
  tor_ok("build rows --out Game --changed-only");
  EXPECT_TRUE(snapshot("Game") == snapshot("Data"));
}

TEST_F(BuildGuards, TheRecordOfWrittenFilesIsNoPartOfAMod) {
  tor_ok("build rows --out built");
  tor_ok("diff Data built");
  write("built/.tor-written.json", "{\"format_version\": 1,\n oops");
  const Ran ran = tor("build rows --out built");
  EXPECT_EQ(ran.code, 2);
  EXPECT_THAT(ran.err, HasSubstr("built/.tor-written.json:2"));
}

TEST_F(BuildGuards, ACombinerMustCountItsTests) {
  ASSERT_EQ(sh("sed -i '/\"target\":2500/d' rows/" + chapter + "/1.invk/rows.jsonl").code, 0);
  expect_stopped("build rows --out mod", "invk.combiner_count");
  expect_stopped("merge rows --base Data --out mod", "invk.combiner_count");
  tor_ok("build rows --out mod --allow invk.combiner_count");
}

TEST_F(BuildGuards, SortedRowsStopABuildEvenBesideACopiedLine) {
  for (const char* script : {"tac", "sed 1p | tac"}) {
    tor_ok("export Data --out rows --force");
    ASSERT_EQ(sh(fmt::format("cat {0} | {1} >x && mv x {0}", sheet, script)).code, 0);
    expect_stopped("build rows --out mod", "rows.sorted");
    expect_stopped("merge rows --base Data --out mod", "rows.sorted");
  }
  EXPECT_THAT(tor("lint rows").err, HasSubstr("rows.sorted"));
}

TEST_F(BuildGuards, ANewLineMayTakeTheNextNumberAnywhere) {
  ASSERT_EQ(sh(R"(sed -i '1{p; s/"row":0/"row":3/}' )" + sheet).code, 0);
  const std::string conditions = "rows/" + chapter + "/1.invk/rows.jsonl";
  ASSERT_EQ(sh(R"(sed -i '/"id":14,"step":1/{p; s/"step":1/"step":3/}; )"
               R"(/"id":14,"step":0/s/"value":2/"value":3/' )" +
               conditions)
                .code,
            0);
  tor_ok("build rows --out mod");

  // The last row that was exported is not new, though it has the highest number.
  tor_ok("export Data --out rows --force");
  ASSERT_EQ(sh("sed -i '2{h;d};3G' " + sheet).code, 0);
  expect_stopped("build rows --out mod", "rows.sorted");
}

TEST_F(BuildGuards, WhatNoManifestListsStopsABuildButANoteDoesNot) {
  write("rows/" + chapter + "/3.xlce/notes.txt", "mine");
  write("rows/answer.jsonl", "{}");
  tor_ok("build rows --out mod --strict");
  for (const char* stray : {"4.xlce/rows.jsonl", "4/picture.png", "3.xlce/rows - Copy.jsonl"}) {
    write("rows/" + chapter + '/' + stray, "new");
    expect_stopped("build rows --out mod", "export.unlisted");
    expect_stopped("merge rows --base Data --out both", "export.unlisted");
    fs::remove(dir / "rows" / chapter / stray);
  }
}

TEST_F(BuildGuards, ConvertedLineEndsStopABuildWhicheverTheFileHad) {
  const std::vector<std::pair<Blob, Blob>> conversions{{"a\nb\n", "a\r\nb\r\n"},
                                                       {"a\r\nb\r\n", "a\nb\n"},
                                                       {"a\r\nb\n", "a\nb\n"},
                                                       {"a\r\nb\n", "a\r\nb\r\n"},
                                                       {"a\r\nb\n", "a\r\r\nb\r\n"}};
  for (const auto& [exported, converted] : conversions) {
    write("in/a.zip", fixtures::zip({{"a.txt", exported}, {"a.pack", fixtures::pakd({})}}));
    tor_ok("export in --out text --force");
    write("text/a.zip/0.a.txt.raw/data.bin", converted);
    expect_stopped("build text --out mod", "export.line_ends");
  }
  write("text/a.zip/0.a.txt.raw/data.bin", "");
  expect_stopped("build text --out mod", "rows.emptied");
  write("text/a.zip/0.a.txt.raw/data.bin", "an\r\nedit\n");
  tor_ok("build text --out mod");
}

TEST_F(BuildGuards, ASizeChangeNeedsAFileTable) {
  tor_ok("export Data/" + chapter + " --out part");
  const std::string stock = read("part/" + chapter + "/3.xlce/rows.jsonl");
  lengthen("part");
  expect_stopped("build part --out mod", "build.stale_size");
  expect_stopped("merge part/" + chapter + " --base Data/" + chapter + " --out mod",
                 "build.stale_size");
  tor_ok("build part --out mod --game Data --changed-only");

  // The table of that build would stay behind, with the size of an edit that is gone.
  write("part/" + chapter + "/3.xlce/rows.jsonl", stock);
  expect_stopped("build part --out mod --changed-only", "build.stale_size");
  tor_ok("build part --out mod --changed-only --game Data");
  EXPECT_THAT(snapshot("mod"), IsEmpty());
}

TEST_F(BuildGuards, AMergeNeedsTheBaseThatItsSidesWereMadeFrom) {
  tor_ok("export Data --out patch");
  edit("patch/" + chapter + "/3.xlce/rows.jsonl", "SYNTHETIC_2", "PATCHED_2");
  tor_ok("build patch --out patched");
  expect_stopped("merge rows --base patched --out both", "merge.other_base");
}

TEST_F(BuildGuards, AMergeStopsAtAFileThatIsOutOfPlaceOrNoLongerReadable) {
  write("mod/FileTable.bin", read("Data/FileTable.bin"));
  write("mod/event/event_data.dat", read("Data/event/event_data.dat"));
  write("mod/extra/" + chapter, read("Data/" + chapter));
  expect_stopped("merge mod --base Data --out both", "merge.misplaced_file");

  write("base/a.pack", fixtures::pakd({"one"}));
  write("side/a.pack", "no longer a pack");
  expect_stopped("merge side --base base --out both", "merge.unknown_format");
  tor_ok("merge side --base base --out both --allow merge.unknown_format");
  EXPECT_EQ(read("both/a.pack"), "no longer a pack");
}

TEST_F(BuildGuards, OneModIsNotExportedOverAnother) {
  lengthen("rows");
  tor_ok("build rows --out one --changed-only");
  edit(sheet, "0123456789", "9876543210");
  tor_ok("build rows --out two --changed-only");
  tor_ok("export Data --out both");
  tor_ok("export one --out both");
  expect_stopped("export two --out both", "export.replaces_mod");
  tor_ok("export two --out both --allow export.replaces_mod");
  EXPECT_THAT(read("both/" + chapter + "/3.xlce/rows.jsonl"), HasSubstr("9876543210"));
}

TEST_F(BuildGuards, AFileOfAPspArchiveThatGrowsNeedsItsSizeSetElsewhere) {
  write("in/0001.BIN", fixtures::psp_archive({fixtures::pakd({"a"}), fixtures::pakd({"b"})}));
  tor_ok("export in --out psp");
  write("psp/0001.BIN/0/0.raw/data.bin", Blob(100, 'a'));
  expect_stopped("build psp --out mod", "pspbin.stale_size");
  tor_ok("build psp --out mod --allow pspbin.stale_size");
}

TEST_F(BuildGuards, ExcludedFilesAreNotBuilt) {
  lengthen("rows");
  lengthen("rows", "event/chapter/chapter_4.dat");
  tor_ok("build rows --out mod --changed-only --exclude chapter_4.dat --strict");
  EXPECT_THAT(snapshot("mod"),
              ElementsAre(::testing::Key("FileTable.bin"), ::testing::Key(chapter)));
  tor_ok("lint mod --baseline Data");
  expect_stopped("build rows --out other --exclude FileTable.bin --game Data", "build.stale_size");
  EXPECT_EQ(tor("build rows --out other --exclude '*'").code, 2);
}

TEST_F(BuildGuards, AnEditOfAnExcludedMemberIsNotBuiltInSilence) {
  write("in/a.zip", fixtures::zip({{"a.txt", "text"}, {"a.pack", fixtures::pakd({})}}));
  tor_ok("export in --out text");
  write("text/a.zip/0.a.txt.raw/data.bin", "edited");
  EXPECT_THAT(tor("build text --out mod --exclude a.txt --json").problems("message"),
              ElementsAre(HasSubstr("a.txt is excluded but was edited")));
  EXPECT_FALSE(has("mod"));
}

TEST_F(BuildGuards, AnExportThatCouldNotBeBuiltIsNotWritten) {
  write("in/a.xlce", "xlce" + le(1, 4) + le(16, 4) + le(600, 4) + Blob(600, 'x'));
  const Ran long_line = tor("export in --out long --max-line-length 1000");
  EXPECT_EQ(long_line.code, 2);
  EXPECT_THAT(long_line.err, HasSubstr("--max-line-length"));
  EXPECT_FALSE(has("long"));
}

}  // namespace
}  // namespace tor::test
