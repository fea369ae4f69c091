// No change of meaning passes the gate, and its log says which one it was.

#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using ::testing::AllOf;
using ::testing::Each;
using ::testing::StartsWith;

class OutsidePages : public ProgramTest {
 protected:
  /// A copy of a page in docs/formats, to edit.
  fs::path copy_page(const std::string& name, const std::string& from = "docs") const {
    fs::path path = "docs/formats/" + name + ".md";
    write(path, read(source_dir / from / "formats" / (name + ".md")));
    return path;
  }

  void exchange(const fs::path& page, const std::string& one, const std::string& other) const {
    edit(page, "| `" + one + "` |", "@@");
    edit(page, "| `" + other + "` |", "| `" + one + "` |");
    edit(page, "@@", "| `" + other + "` |");
  }
};

/// Runs with a full golden set, and with one of hashes only.
class GateMeaning : public OutsidePages, public ::testing::WithParamInterface<bool> {
 protected:
  void accept(const std::string& arguments) const {
    tor_ok("accept --golden g " + arguments + (GetParam() ? " --hashes-only" : ""));
  }

  Ran gate(const std::string& arguments) const {
    return tor("gate --golden g --docs docs " + arguments);
  }

  /// A format that only a page describes. Its one entry holds the kinds 1 and 2, and has a
  /// layout note.
  void accept_a_page_format() const {
    write(loot, R"(## Chest
| Offset | Size | Type | Name | Value | Confidence | Source |
|---|---|---|---|---|---|---|
| 0 | 4 | raw[4] | `magic` | "LOOT" | guess | me |
| 4 | 1 | u8 | `count` | | guess | me |
| next | | Drop[count] | `drops` | | guess | me |
| next | 1 | u8 | `spare` | usually 0 | guess | me |

## Drop
| Offset | Size | Type | Name | Confidence | Source |
|---|---|---|---|---|---|
| next | 1 | u8 as Kinds | `kind` | guess | me |
| next | 1 | u8 | `least` | guess | me |
| next | 1 | u8 | `most` | guess | me |

## Kinds
| Number | Name |
|---|---|
| 1 | `sword` |
| 5 | `shield` |
| 6 | `helmet` |
)");
    write("in/a.loot", "LOOT\x02\x01\x03\x04\x02\x05\x06\x09");
    accept("in --docs docs --strict");
  }

  const std::string chapter = "Data/event/chapter/chapter_1.dat";
  const fs::path loot = "docs/formats/loot.md";
};

TEST_P(GateMeaning, ExchangedNamesFailAndTheLogLeadsWithThem) {
  accept(chapter);
  const std::vector<std::array<std::string, 4>> exchanges{
      {"task", "global_flag", "local_flag", "opcode 0x30 to opcode 0x31"},
      {"invk", "attack_turn_start", "attack_turn_end", "section 1 to section 5"},
      {"pgrs", "stage_id", "map_id", "offset 0x00 to offset 0x02 of Row"}};
  for (const auto& [page, one, other, move] : exchanges) {
    remove_all(dir / "docs");
    exchange(copy_page(page), one, other);
    const Ran ran = gate(chapter + " --json");
    EXPECT_EQ(ran.code, 1) << ran;
    EXPECT_THAT(ran.problems("verdict"), AllOf(Not(IsEmpty()), Each("rows_changed")));
    EXPECT_THAT(ran.json()["causes"].array().front().string(),
                StartsWith(page + ".md: the name " + one + " moved from " + move));
  }
  EXPECT_THAT(tor_ok("accept --golden g --docs docs " + chapter).out,
              HasSubstr("pgrs.md: the name stage_id moved"));
  EXPECT_EQ(gate(chapter + " --strict").code, 0);
}

TEST_P(GateMeaning, OneCauseStandsForEveryEntry) {
  accept("Data --format invk");
  edit(copy_page("task"), "`all_of` | value:u8", "`all_of` | extra:u8");
  const Ran ran = gate("Data --junit gate.xml");
  EXPECT_EQ(ran.code, 1);
  const std::string failures = sh("grep -c '<failure' gate.xml").out;
  EXPECT_EQ(failures, sh("tor query --csv \"select count(distinct entry) from invk where op = "
                         "'all_of'\" Data | tail -1 | tr -d '\\r'")
                          .out);
  EXPECT_THAT(ran.out, StartsWith("task.md: opcode 0x60 changed its operands; " +
                                  std::to_string(std::stoi(failures)) + " entries differ\n"));
  EXPECT_LT(std::ranges::count(ran.out, '\n'), 15) << ran;
}

TEST_P(GateMeaning, AChangeThatNoEntryUsesIsListedAndFailsOnlyIfStrict) {
  accept(chapter + " --format invk");
  const fs::path page = copy_page("task");
  edit(page, "`add_goth` | value:i32", "`add_goth` | value:u32");
  edit(page, "(g&h)`", "g\\|h`");
  edit(page, "Goth is the currency.", "Prose is not read.");
  const Ran ran = gate(chapter);
  EXPECT_EQ(ran.code, 0) << ran;
  EXPECT_THAT(ran.out,
              AllOf(HasSubstr("task.md: opcode 0x05 changed its operands: value:i32 -> value:u32"),
                    HasSubstr(" changed its formula: ")));
  EXPECT_THAT(ran.err, HasSubstr("2 changes"));
  const Ran strict = gate(chapter + " --strict --junit gate.xml");
  EXPECT_EQ(strict.code, 1);
  EXPECT_THAT(strict.out, HasSubstr("gate failed"));
  EXPECT_THAT(read("gate.xml"), HasSubstr("<failure type=\"warning\""));
}

TEST_P(GateMeaning, APageFormatCannotMoveANameEither) {
  accept_a_page_format();
  const std::string accepted = read(loot);
  const auto failure = [&] {
    const Ran ran = gate("in");
    EXPECT_EQ(ran.code, 1) << ran;
    write(loot, accepted);
    return ran.out;
  };
  exchange(loot, "least", "most");
  EXPECT_THAT(failure(), HasSubstr("rows_changed: a.loot: the name least moved"));
  // The names keep their order here, and the rows their numbers.
  edit(loot, "| 1 | `sword`", "| 2 | `sword`");
  EXPECT_THAT(failure(), StartsWith("loot.md: the name sword moved from number 1 to number 2 of "
                                    "Kinds; 1 entry differs\n"));
  exchange(loot, "shield", "helmet");
  EXPECT_THAT(failure(), AllOf(HasSubstr("rows_changed: loot.md: the name shield moved"),
                               HasSubstr("no entry shows it")));
  EXPECT_THAT(tor("gate in --golden g").out, StartsWith("loot.md: the page is not loaded"));
}

TEST_P(GateMeaning, ANameCannotMoveToAnotherRecordOrList) {
  const std::string page =
      "## Root\n| Type | Name | Value |\n|-|-|-|\n| raw[4] | magic | \"LOOT\" |\n"
      "| Weapon[1] | weapons | |\n| Armor[1] | armors | |\n\n"
      "## Weapon\n| Type | Name |\n|-|-|\n| u8 | attack |\n| u8 as Jobs | job |\n\n"
      "## Armor\n| Type | Name |\n|-|-|\n| u8 | defence |\n| u8 as Races | race |\n\n"
      "## Jobs\n| Number | Name |\n|-|-|\n| 1 | knight |\n| 2 | archer |\n\n"
      "## Races\n| Number | Name |\n|-|-|\n| 1 | human |\n| 2 | elf |\n";
  write(loot, page);
  write("in/a.loot", "LOOT\x07\x01\x08\x01");
  accept("in --docs docs");
  const std::vector<std::array<std::string, 3>> exchanges{
      {"attack", "defence", "the name attack moved from loot_weapon to another table"},
      {"knight", "human", "the name knight moved from job 1 to another list"},
      {"archer", "elf", "the name archer moved from job 2 to another list"},
      {"## Jobs", "## Races", "the name human moved from race 1 to another list"}};
  for (const auto& [one, other, message] : exchanges) {
    write(loot, page);
    edit(loot, one, "@@");
    edit(loot, other, one);
    edit(loot, "@@", other);
    const Ran ran = gate("in");
    EXPECT_EQ(ran.code, 1) << one << ran;
    EXPECT_THAT(ran.out, HasSubstr(message));
  }
}

TEST_P(GateMeaning, ATypeMayGainNamesButNothingAfterThem) {
  accept_a_page_format();
  const std::string page = read(loot);
  for (const auto& [type, code] : {std::pair("u8 as Kinds", 0), std::pair("u8 AS loot.kinds", 0),
                                   std::pair("u8 as Kinds if kind", 1)}) {
    write(loot, page);
    edit(loot, "| 1 | u8 | `least`", std::string("| 1 | ") + type + " | `least`");
    EXPECT_EQ(gate("in").code, code) << type;
  }
}

TEST_P(GateMeaning, NewNamesAreANoteEvenIfStrict) {
  accept_a_page_format();
  edit(loot, "`count`", "`total`");
  edit(loot, "Drop[count]", "Item[total]");
  edit(loot, "## Drop", "## Item");
  edit(loot, "`least`", "`fewest`");
  edit(loot, "`helmet`", "`hat`");
  edit(loot, "`spare`", "`unused`");
  const Ran ran = gate("in --strict");
  EXPECT_EQ(ran.code, 0) << ran;
  EXPECT_THAT(ran.out, AllOf(HasSubstr("count -> total"), HasSubstr("Drop -> Item"),
                             HasSubstr("least -> fewest"), HasSubstr("helmet -> hat")));
}

TEST_P(GateMeaning, ExpectedRefusalsAreCounted) {
  add_fixture("malformed/bad-opcode.invk");
  add_fixture("malformed/bad-magic.invk");
  accept("malformed");
  EXPECT_THAT(tor_ok("gate malformed --golden g").out,
              HasSubstr("; 2 entries refused as expected"));
}

TEST_P(GateMeaning, TheReleasesSetsCannotBeFooled) {
  const fs::path release = source_dir / "tests/release";
  const std::string command = "gate --json --docs docs " + quoted_path(release / "sources") +
                              " --format invk --golden " +
                              quoted_path(release / (GetParam() ? "golden-hashes" : "golden"));
  exchange(copy_page("task"), "global_flag", "local_flag");
  EXPECT_THAT(tor(command).problems("verdict"), AllOf(Not(IsEmpty()), Each("rows_changed")));
  edit(copy_page("task"), "`weather`", "`sky`");
  EXPECT_THAT(tor_ok(command).json()["renames"].dump(), HasSubstr("weather -> sky"));
}

INSTANTIATE_TEST_SUITE_P(, GateMeaning, ::testing::Bool(),
                         [](const auto& mode) { return mode.param ? "HashesOnly" : "Full"; });

TEST_F(OutsidePages, WhatIsPassedOverIsNamed) {
  const fs::path invk = copy_page("invk");
  edit(invk, "| Section | Name |", "| Index | Name |");
  edit(invk, "section_index = 15 and step = 0", "0");
  write("docs/formats/pakd.md", "# pakd\n\nOnly prose.\n");
  write("docs/formats/task.md.txt", "");
  write("docs/formats/pgrs.md", "## Kinds\n\n| Number | Name |\n|---|---|\n| 1 | one |\n");
  EXPECT_THAT(
      tor_ok("round-trip Data/event/event_data.dat --docs docs").err,
      AllOf(
          HasSubstr("passed over the table under \"Sections\", as no kind has its columns (Index"),
          HasSubstr("a sections table has Section, Name, so the built-in one is used"),
          HasSubstr("displaces 1 built-in fact: \"Section 15 is empty"),
          HasSubstr("docs/formats/pakd.md: passed over"),
          HasSubstr("docs/formats/task.md.txt: passed over"),
          HasSubstr("pgrs.md:3: \"Kinds\" applies to nothing")));
}

TEST_F(OutsidePages, TheProjectsOwnGiveNoWarning) {
  EXPECT_EQ(tor_ok("round-trip Data --strict --docs " + quoted_path(source_dir / "docs")).err, "");
}

TEST_F(OutsidePages, StrictFailsEveryCommandThatWarns) {
  const std::string file = " Data/event/event_data.dat";
  tor_ok("export --out rows --strict" + file);
  tor_ok("accept --golden g --strict" + file);
  write("docs/formats/pakd.md", "# pakd\n");
  const std::vector<std::string> commands{"round-trip" + file,
                                          "export --out again" + file,
                                          "read-back" + file,
                                          "build rows --out built",
                                          "diff" + file + file,
                                          "accept --golden h" + file,
                                          "gate --golden g" + file,
                                          "cross-check --format invk --rows rows" + file,
                                          "report --out reports" + file,
                                          "query 'select 1'" + file,
                                          "show" + file,
                                          "lint" + file};
  for (const std::string& command : commands) {
    const Ran ran = tor(command + " --docs docs --strict --json");
    EXPECT_EQ(ran.code, 1) << command << '\n' << ran;
    EXPECT_THAT(ran.problems("verdict"), AllOf(Not(IsEmpty()), Each("warning"))) << command;
  }
  EXPECT_FALSE(has("built"));
  EXPECT_FALSE(has("h"));
}

}  // namespace
}  // namespace tor::test
