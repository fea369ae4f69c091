// `accept` does not shrink or spoil a set, and `gate` passes no change of meaning or false fact.

#include <array>
#include <string>
#include <vector>

#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "harness/store/golden/record.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using ::testing::AllOf;
using ::testing::Each;

/// Runs with a full golden set, and with one of hashes only.
class GoldenGuards : public ProgramTest, public ::testing::WithParamInterface<bool> {
 protected:
  GoldenGuards() {
    write(bag, R"(## Bag
| Offset | Size | Type | Name | Value | Confidence | Source |
|---|---|---|---|---|---|---|
| 0 | 4 | raw[4] | `magic` | "BAG1" | guess | me |
| 4 | 4 | char[4] | `owner` | | guess | me |
| 8 | 1 | u8 | `version` | 1 | guess | me |
| 9 | 1 | u8 as Kinds | `kind` | | guess | me |
| next | | Body by kind | `body` | | guess | me |

## Body
| Case | Type |
|---|---|
| 1 | Coins |
| 2 | Gems |
| 3 | u16 |

## Coins
| Offset | Size | Type | Name | Confidence | Source |
|---|---|---|---|---|---|
| 0 | 2 | u16 | `gold` | guess | me |

## Gems
| Offset | Size | Type | Name | Confidence | Source |
|---|---|---|---|---|---|
| 0 | 1 | u8 | `rubies` | guess | me |

## Kinds
| Number | Name |
|---|---|
| 1 | `purse` |
| 2 | `casket` |

## Facts
| Fact | Query |
|---|---|
| No purse holds much. | `select owner, gold from bag_bag, bag_coins where gold > 9000` |
)");
    write("in/a.bag", "BAG1ZQXJ\x01\x01\x07\x07");
    write("in/b.invk", fixtures::Invk().bytes());
  }

  void accept(const std::string& arguments) const {
    tor_ok("accept --golden g --docs docs " + arguments + (GetParam() ? " --hashes-only" : ""));
  }

  Ran gate(const std::string& arguments) const {
    return tor("gate --golden g --docs docs --json " + arguments);
  }

  fs::path copy_page(const std::string& name) const {
    fs::path path = "docs/formats/" + name + ".md";
    write(path, read(source_dir / path));
    return path;
  }

  /// The accept stops by this rule alone and writes nothing, and --allow lifts it.
  void expect_stop(const std::string& arguments, const std::string& rule) const {
    const auto before = snapshot("g");
    const Ran ran = tor("accept --golden g --json " + arguments);
    EXPECT_EQ(ran.code, 1) << ran;
    EXPECT_THAT(ran.problems("rule"), AllOf(Not(IsEmpty()), Each(rule))) << ran;
    EXPECT_TRUE(snapshot("g") == before);
    tor_ok("accept --golden g --allow " + rule + ' ' + arguments);
    EXPECT_FALSE(snapshot("g") == before);
  }

  /// The verdicts of a gate with one edit to a page, which is then undone.
  std::vector<std::string> verdicts_with(const fs::path& page, const std::string& from,
                                         const std::string& to, const std::string& sources) const {
    const std::string accepted = read(page);
    edit(page, from, to);
    const Ran ran = gate(sources);
    write(page, accepted);
    std::vector<std::string> verdicts = ran.problems("verdict");
    EXPECT_EQ(ran.code, verdicts.empty() ? 0 : 1) << ran;
    return verdicts;
  }

  const fs::path bag = "docs/formats/bag.md";
};

TEST_P(GoldenGuards, AForgottenPageLosesNoEntry) {
  accept("in");
  expect_stop("in", "accept.fewer_entries");
}

TEST_P(GoldenGuards, AMissingFileStopsButAMovedOrExcludedOneDoesNot) {
  accept("in");
  fs::rename(dir / "in/a.bag", dir / "in/moved.bag");
  accept("in");
  accept("in --exclude moved.bag");
  EXPECT_EQ(gate("in").json()["files"]["passed"].count(), 2U);
  fs::remove(dir / "in/moved.bag");
  expect_stop("in --docs docs", "accept.fewer_entries");
}

TEST_P(GoldenGuards, APackMayBeReorderedButNotShortened) {
  const Blob invk = read("in/b.invk");
  write("in/c.pack", fixtures::pakd({invk, read("in/a.bag"), "text"}));
  accept("in");
  write("in/c.pack", fixtures::pakd({"text", invk, "BAG1ZQXJ\x01\x01\x08\x08"}));
  accept("in");
  write("in/c.pack", fixtures::pakd({"text", invk}));
  expect_stop("in --docs docs", "accept.fewer_entries");
}

TEST_P(GoldenGuards, AnOptionThatReplacesTheRecordedOneLosesNoEntry) {
  add_fixture("theron/synthetic-us.zip");
  accept("theron --edition us");
  accept("theron");
  expect_stop("theron --tolerant", "accept.fewer_entries");
}

TEST_P(GoldenGuards, FieldsDoNotFallBackToRawBytes) {
  accept("in");
  edit(bag, "| char[4] | `owner`", "| raw[4] | `owner`");
  expect_stop("in --docs docs", "accept.fewer_entries");
  edit(bag, "| raw[4] | `owner`", "| u32 | `owner`");
  accept("in");
}

TEST_P(GoldenGuards, NorDoThoseOfAReleasesSet) {
  const fs::path release = source_dir / "tests/release/1e2dbfc";
  sh("cp -r " + quoted_path(release / (GetParam() ? "golden-hashes" : "golden")) + " g; cp -r " +
     quoted_path(release / "docs") + " old; chmod -R u+w g old");
  edit("old/formats/box.md", "| i8 | x |", "| raw[1] | x |");
  expect_stop(quoted_path(release / "sources") + " --docs old", "accept.fewer_entries");
}

TEST_P(GoldenGuards, WhatRebuiltIsNotRecordedAsRefused) {
  copy_page("task");
  accept("Data");
  edit("docs/formats/task.md", "`global_flag` | target:u16 cmp:u8 value:u8",
       "`global_flag` | target:u16 cmp:u8 value:u16");
  expect_stop("Data --docs docs", "accept.new_refusal");
}

TEST_P(GoldenGuards, ADamagedFileIsNotRecordedAsRefusedUnlessItIsNew) {
  accept("in");
  write("in/new.bag", "BAG1ZQXJ\x01\x01\x07");
  accept("in");
  write("in/a.bag", read("in/new.bag"));
  expect_stop("in --docs docs", "accept.new_refusal");
}

TEST_P(GoldenGuards, OneFormatIsUpdatedAndTheRestKept) {
  const fs::path task = copy_page("task");
  const fs::path pgrs = copy_page("pgrs");
  accept("Data");
  const auto whole = snapshot("g");
  for (const char* format : {"pgrs", "invk", "pakd", "zip", "filetable"})
    accept(std::string("Data --format ") + format);
  EXPECT_TRUE(snapshot("g") == whole);

  const std::string accepted_task = read(task);
  edit(task, "`global_flag` | target:u16 cmp:u8 value:u8",
       "`global_flag` | target:u16 cmp:u8 value:u16");
  edit(pgrs, "| u16 | `stage_id`", "| u16be | `stage_id`");
  accept("Data --format pgrs");
  EXPECT_THAT(gate("Data").problems("verdict"), Contains("verdict_changed"));
  write(task, accepted_task);
  EXPECT_EQ(gate("Data").code, 0) << gate("Data");
  copy_page("pgrs");
  EXPECT_THAT(gate("Data").problems("verdict"), Contains("rows_changed"));
}

TEST_P(GoldenGuards, OneFormatLeavesOtherFilesAsTheyWere) {
  accept("in");
  fs::rename(dir / "in/a.bag", dir / "in/moved.bag");
  accept("in --format invk");
  EXPECT_THAT(gate("in").problems("verdict"), ElementsAre("source_new", "source_missing"));
}

TEST_P(GoldenGuards, ASecondFormatIsAddedToTheFirst) {
  const fs::path task = copy_page("task");
  const fs::path pgrs = copy_page("pgrs");
  accept("Data --format invk");
  accept("Data --format pgrs");
  EXPECT_EQ(gate("Data").code, 0) << gate("Data");
  EXPECT_THAT(verdicts_with(task, "`all_of` | value:u8", "`all_of` | extra:u8", "Data"),
              Contains("rows_changed"));
  EXPECT_THAT(verdicts_with(pgrs, "| u16 | `stage_id`", "| u16be | `stage_id`", "Data"),
              Contains("rows_changed"));
}

TEST_P(GoldenGuards, OneFormatTakesAnEditOfItsOwnEntriesOnly) {
  fixtures::Invk invk;
  write("in/c.pack", fixtures::pakd({invk.bytes(), read("in/a.bag")}));
  accept("in");
  invk.sections[1] = {{6, {{.op = &fixtures::opcode("all_of"), .value = 0}}}};
  write("in/c.pack", fixtures::pakd({invk.bytes(), read("in/a.bag")}));
  accept("in --format invk");
  EXPECT_EQ(gate("in").code, 0) << gate("in");
  write("in/c.pack", fixtures::pakd({invk.bytes(), "BAG1ZQXJ\x01\x01\x08\x08"}));
  expect_stop("in --docs docs --format invk", "accept.other_formats");
}

TEST_P(GoldenGuards, ARowInUseCannotChangeItsMeaning) {
  fixtures::Invk invk;
  invk.sections[1] = {{6,
                       {{.op = &fixtures::opcode("formula_67"), .value = 2},
                        {&fixtures::opcode("weather"), {}, 2, 4},
                        {&fixtures::opcode("weather"), {}, 2, 5}}}};
  write("in/c.invk", invk.bytes());
  const fs::path task = copy_page("task");
  accept("in");
  const std::vector<std::array<std::string, 3>> edits{
      {"task", "`a\\|b` |", "`a&b` |"},
      {"task", "| test | `weather`", "| action | `weather`"},
      {"task", "`weather` | cmp:u8 value:u8", "`weather` | cmp:u8 value:i8"},
      {"bag", "u16 | `gold`", "i16 | `gold`"},
      {"bag", "u16 | `gold`", "u16be | `gold`"},
      {"bag", "## Coins\n", "## Coins\nByte order: big\n\n"},
      {"bag", "`version` | 1", "`version` | usually 1"},
      {"bag", "| 1 | Coins |", "| 1, 4 | Coins |"},
      {"bag", "| 1 | `purse` |\n", ""},
      {"bag", "u8 as Kinds", "u8"}};
  for (const auto& [page, from, to] : edits) {
    EXPECT_THAT(verdicts_with(page == "task" ? task : bag, from, to, "in"),
                AllOf(Not(IsEmpty()), Each("rows_changed")))
        << from << " -> " << to;
  }
  edit(task, "`a\\|b` |", "`a&b` |");
  EXPECT_THAT(gate("in").problems("entry"), ElementsAre("c.invk"));
  accept("in");
  EXPECT_EQ(gate("in --strict").code, 0);
}

TEST_P(GoldenGuards, OtherEditsOfAPagePass) {
  const fs::path task = copy_page("task");
  accept("in Data");
  const std::vector<std::array<std::string, 3>> edits{
      {"task", "`a&(b\\|c)` | likely | Gibbed, Asvel | ", "`a & (b \\| c)` | guess | Me | Prose"},
      {"task", "| combiner | `formula_64`", "| Combiner | `either`"},
      {"bag", "u8 | `rubies`", "i8 | `rubies`"},
      {"bag", "| 3 | u16 |", "| 3 | i16 |"},
      {"bag", "| 2 | `casket` |\n", ""},
      {"bag", "| 4 | 4 | char[4]", "| next | | char[4]"},
      {"bag", "`version` | 1", "`edition` | 0x01"}};
  for (const auto& [page, from, to] : edits) {
    EXPECT_THAT(verdicts_with(page == "task" ? task : bag, from, to, "in Data"), IsEmpty())
        << from << " -> " << to;
  }
}

TEST_P(GoldenGuards, TheRowsOfOtherCodecsCannotChangeTheirMeaning) {
  for (const char* name : {"theron/synthetic-us.zip", "theron/disc.cue"}) add_fixture(name);
  const fs::path cue = copy_page("cue");
  const fs::path theron = copy_page("theron");
  accept("theron --edition us");
  EXPECT_THAT(verdicts_with(cue, "`MODE1/2352` | 2352", "`MODE1/2352` | 2048", "theron"),
              ElementsAre("rows_changed"));
  EXPECT_THAT(verdicts_with(cue, "`CDG` | 2448", "`CDG` | 2048", "theron"), IsEmpty());
  EXPECT_THAT(verdicts_with(theron, "Creature group | 2", "Creature group | 4", "theron"),
              Contains("rows_changed"));
  EXPECT_THAT(verdicts_with(theron, "| 0x02A11D |", "| 0x02A11C |", "theron"), IsEmpty());
}

TEST_P(GoldenGuards, ATableOfTheSetCannotBePassedOver) {
  const fs::path invk = copy_page("invk");
  accept("in");
  EXPECT_THAT(verdicts_with(invk, "| Section | Name", "| Index | Name", "in"),
              ElementsAre("table_passed_over"));
  EXPECT_THAT(verdicts_with(bag, "| Fact | Query", "| Fact | SQL", "in"),
              ElementsAre("table_passed_over"));
  // The built-in page says the same as this copy.
  fs::remove(dir / invk);
  EXPECT_EQ(gate("in --strict").code, 0);

  edit(copy_page("invk"), "`section_13`", "`minimap`");
  accept("in");
  fs::rename(dir / invk, dir / "invk.md");
  EXPECT_THAT(gate("in").problems("verdict"), ElementsAre("table_passed_over"));
  fs::rename(dir / "invk.md", dir / invk);
  edit(invk, "| Section | Name", "| Index | Name");
  expect_stop("in --docs docs", "accept.passed_over_table");
}

TEST_P(GoldenGuards, TheGateTestsTheFacts) {
  accept("in");
  EXPECT_EQ(gate("in").json()["facts"]["held"].count(), 1U);
  EXPECT_THAT(verdicts_with(bag, "gold > 9000", "silver > 9000", "in"), ElementsAre("fact_failed"));
  edit(bag, "gold > 9000", "gold > 90");
  accept("in");
  const Ran ran = gate("in");
  EXPECT_THAT(ran.problems("verdict"), ElementsAre("fact_failed"));
  EXPECT_EQ(ran.out.find("owner=ZQXJ, gold=1799") == ran.out.npos, GetParam()) << ran;
  EXPECT_EQ(gate("in --allow gate.failed_fact").code, 0);
}

TEST_P(GoldenGuards, ABuiltInFactIsTestedToo) {
  fixtures::Invk invk;
  invk.sections[1] = {{6, {{.op = &fixtures::opcode("all_of"), .value = 0}}}};
  write("in/WarrenReport.dat", invk.bytes());
  accept("in");
  EXPECT_THAT(gate("in").problems("verdict"), ElementsAre("fact_failed"));
}

TEST_P(GoldenGuards, OnlyTheFirstAcceptOfAFullSetSaysWhatItHolds) {
  const std::string command = std::string("accept in --golden g --docs docs --quiet --strict") +
                              (GetParam() ? " --hashes-only" : "");
  EXPECT_EQ(tor_ok(command).out.find("--hashes-only") == std::string::npos, GetParam());
  EXPECT_THAT(tor_ok(command).out, Not(HasSubstr("--hashes-only")));
}

INSTANTIATE_TEST_SUITE_P(, GoldenGuards, ::testing::Bool(),
                         [](const auto& mode) { return mode.param ? "HashesOnly" : "Full"; });

class HashesOnly : public GoldenGuards {
 protected:
  /// All that a command prints or writes for CI, in text and in JSON.
  std::string all_output(const std::string& command) const {
    const std::string junit = command.starts_with("gate") ? " --junit ci.xml" : "";
    const std::string run = "GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=ci.md tor " + command +
                            " in --golden g --docs docs --verbose --strict" + junit;
    return sh("exec 2>&1; " + run + "; " + run + " --json; cat ci.xml ci.md; rm ci.*").out;
  }
};

TEST_F(HashesOnly, AFullSetKeepsItsContentAndASetOfHashesHoldsNone) {
  tor_ok("accept in --golden g --docs docs");
  expect_stop("in --docs docs --hashes-only", "accept.drops_content");
  write("g/files/rows.jsonl.orig", "rows");
  write("in/c.bag", read("in/a.bag"));
  expect_stop("in --docs docs", "accept.leftover_content");
}

TEST_F(HashesOnly, NoOutputQuotesASource) {
  tor_ok("accept in --golden g --docs docs");
  const std::string accepted = read(bag);
  // Each edit makes a run quote the owner, ZQXJ, or its bytes as a number.
  const std::vector<std::array<std::string, 3>> edits{
      {"`owner` | |", "`owner` | \"ANNA\" |", "ZQXJ"},
      {"`magic` | \"BAG1\" | guess | me |\n| 4 | 4 | char[4] | `owner` | |",
       "`magic` | \"BAG2\" | guess | me |\n| 4 | 4 | char[4] | `owner` | |", "BAG1\\\" there"},
      {"char[4] | `owner`", "u32 | `owner`", "1247301978"},
      {"gold > 9000", "gold > 90", "ZQXJ"},
      {"gold > 9000", "json_extract('{}', owner)", "ZQXJ"}};
  for (const auto& [from, to, content] : edits) {
    write(bag, accepted);
    edit(bag, from, to);
    EXPECT_THAT(all_output("gate"), HasSubstr(content)) << to;
    EXPECT_THAT(all_output("gate --hashes-only"), Not(HasSubstr(content)));
    sh("rm -rf h; cp -r g h");
    EXPECT_THAT(all_output("accept --hashes-only --force"), Not(HasSubstr(content)));
    sh("rm -rf g; mv h g");
  }
}

TEST_F(HashesOnly, APageThatAppliedToNothingIsStillNamed) {
  edit(bag, "\"BAG1\"", "\"BAG2\"");
  EXPECT_THAT(all_output("accept --hashes-only --verbose"),
              AllOf(HasSubstr("the page applied to nothing: tor round-trip says why"),
                    Not(HasSubstr("BAG1"))));
}

TEST_F(HashesOnly, ALimitDoesNotQuoteTheSizeThatASourceStates) {
  write("in/c.dat", fixtures::game_file(fixtures::pakd({std::string(70000, 'x')})));
  const std::string size = std::to_string(fixtures::pakd({std::string(70000, 'x')}).size());
  EXPECT_THAT(all_output("accept --max-inflated 1K"), HasSubstr("found " + size));
  EXPECT_THAT(all_output("accept --max-inflated 1K --hashes-only"),
              AllOf(HasSubstr("--max-inflated raises"), Not(HasSubstr("found " + size))));
}

TEST_F(HashesOnly, ASetThatCannotTellARenameFromAMoveFails) {
  const fs::path release = source_dir / "tests/release";
  sh("cp -r " + quoted_path(release / "golden-hashes") + " g && chmod -R u+w g");
  tor_ok("accept --golden g --only psp.pgrs " + quoted_path(release / "sources"));
  Records records = parse_records(read_file(dir / "g/entries.jsonl"), "entries.jsonl");
  for (auto& [name, record] : records) {
    for (LayerRecord& layer : record.layers) {
      if (layer.format == "invk" && !layer.names.empty()) layer.names = "00000000";
    }
  }
  write("g/entries.jsonl", records_text(records));
  const std::string sources = quoted_path(release / "sources");
  EXPECT_THAT(gate(sources).problems("rule"), ElementsAre("gate.unknown_names"));
  EXPECT_EQ(gate(sources + " --allow gate.unknown_names").code, 0);
}

}  // namespace
}  // namespace tor::test
