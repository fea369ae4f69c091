#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class Edits : public ProgramTest {
 protected:
  Edits() {
    invk.sections[1] = {{6,
                         {{.op = &fixtures::opcode("all_of"), .value = 1},
                          {&fixtures::opcode("local_flag"), 1, 0, 0}}}};
    write("in/a.dat", file_of(invk, 6));
    tor_ok("export in --out rows");
  }

  static Blob file_of(const fixtures::Invk& made, int level) {
    return fixtures::game_file(fixtures::pakd({made.bytes(), "after"}), level);
  }

  const std::string rows = "rows/a.dat/0.invk/rows.jsonl";
  fixtures::Invk invk;
};

TEST_F(Edits, BuildDerivesCountsOffsetsPaddingSizesAndCrcsAnew) {
  fixtures::Random random(4);
  invk.sections[0] = {fixtures::random_condition(random, 9), fixtures::random_condition(random, 9)};
  invk.sections[1][0].body[1].value = 1;
  for (const fixtures::Invk& edited : {invk, fixtures::Invk()}) {
    write(rows, edited.rows());
    tor_ok("build rows --out out --allow build.stale_size --allow rows.emptied");
    EXPECT_TRUE(read("out/a.dat") == file_of(edited, 9));
    EXPECT_EQ(tor("read-back in --rows rows").code, 1);
  }
}

TEST_F(Edits, BuildStopsWhenACombinerNoLongerFitsItsTests) {
  write(
      rows,
      read(rows) +
          R"({"section":"attack_turn_start","id":6,"step":1,"op":"weather","cmp":"==","value":1})");
  EXPECT_THAT(tor("build rows --out out").out,
              HasSubstr("refused: a.dat#0 attack_turn_start id 6: invk.combiner_count"));
}

TEST_F(Edits, BuildStopsAtAFileThatHasLostAllItsRows) {
  write("in/empty.dat", file_of(fixtures::Invk(), 6));
  tor_ok("export in --out rows");
  write(rows, "");
  EXPECT_THAT(tor("build rows --out out --json").problems("file"), ElementsAre(rows));
}

TEST_F(Edits, RowsAsPeopleSaveThemGiveTheSameBytes) {
  const std::string loose =
      "\r\n  { \"value\" : 1, \"op\":\"all_of\", \"step\":0, \"id\":6, \"child\":\"any\", "
      "\"section\":\"attack_turn_start\" }\t\r\n\r\n"
      R"({"section":"attack_turn_start","id":6.0,"step":40,"op":"local_flag","target":1,"cmp":"==","value":0})";
  std::string utf16 = "\xFF\xFE";
  for (const char letter : loose) utf16 += le(letter, 2);
  for (const std::string& text : {loose, "\xEF\xBB\xBF" + loose, utf16}) {
    write(rows, text);
    tor_ok("read-back in --rows rows");
    tor_ok("build rows --out out");
    EXPECT_TRUE(read("out/a.dat") == read("in/a.dat"));
  }
}

TEST_F(Edits, AMistakeIsReportedByFileAndLineAndNothingIsWritten) {
  const std::string good = read(rows);
  const std::vector<std::array<std::string, 3>> cases{
      {"local_flag", "locl_flag",
       ":2: rows.invalid, op: unknown name \"locl_flag\"; did you mean \"local_flag\"?"},
      {"attack_turn_start", "attack_turn_strat", ":1: rows.invalid, section: unknown name"},
      {"\"target\":1", "\"targt\":1",
       ":2: rows.invalid, targt: unknown key; did you mean \"target\"?"},
      {"\"target\":1", "\"target\":1,\"target\":1",
       ":2: rows.invalid, target: the key is repeated"},
      {"\"value\":0", "\"value\":256",
       ":2: rows.invalid, value: 256 is out of range: local_flag takes 0 to 255"},
      {"\"value\":0", "\"value\":-1", ":2: rows.invalid, value: -1 is out of range"},
      {"\"value\":0", "\"value\":0.5", ":2: rows.invalid, value: expected a whole number"},
      {"\"==\"", "\"256\"", ":2: rows.invalid, cmp: 256 is out of range"},
      {"\"target\":1,", "", ":2: rows.invalid, target: missing: local_flag needs it"},
      {"\"target\":null", "\"target\":0",
       ":1: rows.invalid, target: expected null, because all_of has no target"},
      {"\"id\":6", "\"id\":65536", ":1: rows.invalid, id: 65536 is out of range"},
      {"\"id\":6", "\"id\":7",
       ":2: rows.invalid, id: expected 7 as in its child's first row, found 6"},
      {"attack_turn_start", "section_0",
       ":2: rows.invalid, section: expected section_0 as in its child's first row"},
      {"\"step\":0", "\"step\":1", ":1: rows.invalid, step: expected 0"},
      {"\"step\":1,", "", ":2: rows.invalid, step: missing"},
      {"\"all_of\"", "null", ":1: rows.invalid, op: missing"},
      {"\"local_flag\"", "null", ":2: rows.invalid, op: missing"},
      {"}\n", "},\n", ":1: rows.invalid: expected one whole JSON object"},
      {"\"value\":0", "\"value\":\"0\"",
       ":2: rows.invalid, value: expected a whole number in range, found \"0\", a number in "
       "quotes"},
      {"}\n", "} // why\n", ":1: rows.invalid: expected one whole JSON object, found a comment"},
      {"}\n", "}\nattack_turn_start,0,6\n",
       ":2: rows.invalid: expected one whole JSON object, found CSV"},
      {"}\n", "}\n<<<<<<< HEAD\n",
       ":2: rows.invalid: expected one whole JSON object, found a merge conflict marker"},
  };
  for (const auto& [from, to, message] : cases) {
    write(rows, good);
    edit(rows, from, to);
    const Ran ran = tor("build rows --out new/out");
    EXPECT_EQ(ran.code, 1);
    EXPECT_THAT(ran.out, HasSubstr(rows + message));
    EXPECT_THAT(tor("read-back in --rows rows").out, HasSubstr(rows + message));
    EXPECT_FALSE(has("new"));
  }
}

TEST_F(Edits, BuildRefusesRowsThatWouldReadBackAsOthers) {
  write("rows/a.dat/_2.pakd/entries.jsonl", "{\"id\":0}\n{\"id\":0}\n");
  EXPECT_THAT(tor("build rows --out out").out,
              HasSubstr("entries.jsonl:1: rows.invalid: the format cannot hold this"));
  EXPECT_FALSE(has("out"));
}

TEST_F(Edits, ExportKeepsEditsUnlessForced) {
  write("rows/notes.txt", "mine");
  const auto before = snapshot("rows");
  tor_ok("export in --out rows");
  EXPECT_TRUE(snapshot("rows") == before);

  edit(rows, "\"value\":0", "\"value\":1");
  for (const bool manifest_is_readable : {true, false}) {
    if (!manifest_is_readable) write("rows/a.dat/manifest.json", "{");
    const auto edited = snapshot("rows");
    const Ran ran = tor("export in --out rows");
    EXPECT_EQ(ran.code, 1);
    EXPECT_THAT(ran.out, HasSubstr(rows + ": export.edited"));
    EXPECT_TRUE(snapshot("rows") == edited);
  }
  tor_ok("export in --out rows --force");
  EXPECT_TRUE(snapshot("rows") == before);
}

TEST_F(Edits, AUsersOwnFoldersAreLeftAsTheyAre) {
  const std::string describe = "stat -c '%i %a' rows rows/private";
  const Ran before =
      sh("mkdir -m 700 rows/private && echo mine >rows/private/notes && " + describe);
  write("in/a.dat", fixtures::game_file(fixtures::pakd({"first", invk.bytes()})));
  tor_ok("export in --out rows");
  tor_ok("report in --out rows");
  EXPECT_EQ(sh(describe).out, before.out);
  EXPECT_THAT(before.out, HasSubstr(" 700\n"));
  EXPECT_FALSE(has("rows/a.dat/0.invk"));
}

TEST_F(Edits, ANewExportLeavesNoStaleRows) {
  write("in/a.dat", fixtures::game_file(fixtures::pakd({"first", invk.bytes()})));
  tor_ok("export in --out rows");
  EXPECT_FALSE(has("rows/a.dat/0.invk"));
  EXPECT_TRUE(has("rows/a.dat/1.invk/rows.jsonl"));
}

TEST_F(Edits, SourcesAreNeverOverwritten) {
  edit(rows, "\"value\":0", "\"value\":1");
  create_directory_symlink("in", dir / "alias");
  write("in/menu.xml", "<?xml version=\"1.0\"?><menu/>");
  const auto before = snapshot("in");
  for (const char* arguments :
       {"round-trip in --junit in/menu.xml", "export in --out in", "export in --out . --force",
        "export in --out in/a.dat", "build rows --out in --force", "build rows --out alias",
        "accept in --golden in", "round-trip in --junit in/a.dat"}) {
    EXPECT_EQ(tor(arguments).code, 2) << arguments;
    EXPECT_TRUE(snapshot("in") == before) << arguments;
  }
}

TEST_F(Edits, AnExportBelowItsSourcesIsNotTakenForOne) {
  tor_ok("export in --out in/rows");
  const auto first = snapshot("in");
  tor_ok("export in --out in/rows");
  EXPECT_TRUE(snapshot("in") == first);
  EXPECT_EQ(sh("cd in/rows && tor export ../a.dat --out . --quiet && ls a.dat/manifest.json").code,
            0);
}

TEST_F(Edits, ReadBackFailsForAFileThatTheExportLacks) {
  write("in/b.dat", read("in/a.dat"));
  const Ran ran = tor("read-back in --rows rows --json");
  EXPECT_THAT(ran.problems("entry"), ElementsAre("b.dat"));
  EXPECT_EQ(ran.json()["formats"]["invk"]["identical"].count(), 1U);
}

TEST_F(Edits, CarriedBytesThatGitChangedAreNamedOrRefused) {
  write("in/a.dat", fixtures::game_file(fixtures::pakd({invk.bytes(), "one\ntwo\n"})));
  tor_ok("export in --out rows");
  EXPECT_THAT(read("rows/.gitattributes"), HasSubstr("\n*.bin binary\n"));
  const std::string carried = "rows/a.dat/1.raw/data.bin";
  edit(carried, "one\ntwo\n", "one\r\ntwo\r\n");
  EXPECT_THAT(tor("build rows --out out").out, HasSubstr(carried + ": export.line_ends"));
  write(carried, "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 8\n");
  const Ran ran = tor("build rows --out pointer --force");
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.out, ::testing::AllOf(HasSubstr(carried), HasSubstr("LFS pointer")));
  EXPECT_FALSE(has("pointer"));

  write("rows/.gitattributes", "* text=auto\n");
  EXPECT_THAT(tor_ok("export in --out rows --force").err, HasSubstr("add the line"));
  EXPECT_EQ(read("rows/.gitattributes"), "* text=auto\n");
}

TEST_F(Edits, ALostManifestIsNamedAndTheRestCanBeBuilt) {
  write("in/b.dat", read("in/a.dat"));
  tor_ok("export in --out rows");
  fs::remove(dir / "rows/a.dat/manifest.json");
  EXPECT_THAT(tor("build rows --out out --json").problems("file"), Contains(rows));
  tor_ok("build rows --out out --exclude a.dat");
  EXPECT_TRUE(has("out/b.dat"));
}

TEST_F(Edits, TheLongestNameStopsNothing) {
  write("in/" + std::string(255, 'n'), invk.bytes());
  write("in/" + std::string(254, 'n'), invk.bytes());
  tor_ok("export in --out rows");
  tor_ok("build rows --out out");
  EXPECT_TRUE(snapshot("out") == snapshot("in"));
  tor_ok("accept in --golden golden");
  tor_ok("gate in --golden golden");
}

TEST_F(Edits, ABadManifestGivesItsLine) {
  const std::string manifest = "rows/a.dat/manifest.json";
  edit(manifest, "\"format_version\": 2", "\"format_version\": \"2\"");
  EXPECT_THAT(tor("build rows --out out").err, HasSubstr(manifest + ":2: "));
  edit(manifest, "\"2\",\n", "2,\n=======\n");
  EXPECT_THAT(tor("build rows --out out").err,
              ::testing::AllOf(HasSubstr(manifest + ":3: "), HasSubstr("conflict marker")));
}

TEST_F(Edits, AManifestNeedsEachOfItsKeys) {
  const std::string manifest = "rows/a.dat/manifest.json";
  const std::string good = read(manifest);
  for (const std::string key : {"location", "findings", "over", "members", "settings", "kept"}) {
    write(manifest, good);
    edit(manifest, '"' + key + '"', "\"misspelt\"");
    const Ran ran = tor("build rows --out out");
    EXPECT_THAT(ran.out + ran.err,
                ::testing::ContainsRegex("manifest.json:[0-9]+: .*\"" + key + "\" is missing"));
    EXPECT_FALSE(has("out"));
  }
}

TEST_F(Edits, ANewerFormatVersionIsRefused) {
  edit("rows/a.dat/manifest.json", "\"format_version\": 2", "\"format_version\": 3");
  EXPECT_THAT(tor("build rows --out out").err, HasSubstr("format version 3"));
}

}  // namespace
}  // namespace tor::test
