// What PASSED promises, and what a report for posting withholds.

#include <fmt/format.h>

#include <string>

#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using ::testing::AllOf;

class ReportVerdict : public ProgramTest {
 protected:
  static inline const std::string stem = "r/1970-01-01-R";
  static inline const std::string json_file = stem + ".json";
  static inline const std::string header =
      "| Offset | Size | Type | Name | Value | Confidence | Source "
      "|\n|---|---|---|---|---|---|---|\n";

  /// A format of a magic and these rows, each without its Confidence and Source.
  void write_page(std::initializer_list<std::string> rows, const std::string& more = {}) const {
    std::string text =
        "# box\n\n## Box\n\n" + header + "| 0 | 4 | raw[4] | magic | \"BOX!\" | guess | me |\n";
    for (const std::string& row : rows) text += "| " + row + " | guess | me |\n";
    write("d/formats/box.md", text + more);
  }

  Ran report(const std::string& arguments) const {
    sh("rm -rf r");
    return sh("SOURCE_DATE_EPOCH=0 tor report --review R --out r " + arguments);
  }
  Json details() const { return Json::parse(read(json_file))["predicate"]["tor"]; }
  std::string all_forms() const { return sh("cat r/*").out; }

  void expect_warned(const std::string& paths, const std::string& flags,
                     const std::string& reason) const {
    const Ran ran = report(paths + ' ' + flags);
    EXPECT_EQ(ran.code, 0) << ran;
    EXPECT_EQ(Json::parse(read(json_file))["predicate"]["result"], "WARNED") << flags;
    for (const std::string& top :
         {sh("head -3 " + stem + ".md").out, sh("grep '<header>' " + stem + ".html").out,
          read("r/index.md"), ran.out.substr(ran.out.rfind('\n', ran.out.size() - 2))}) {
      EXPECT_THAT(top, AllOf(HasSubstr("WARNED"), HasSubstr(reason)));
    }
    EXPECT_THAT(details()["about"]["headline"].string(), HasSubstr(reason));
    for (const std::string& mode : {std::string("--check "), paths + " --verify "}) {
      const std::string command = fmt::format("report {}{} {}", mode, json_file, flags);
      const Ran again = tor(command + " --json");
      EXPECT_EQ(again.code, 1);
      EXPECT_THAT(again.problems("rule"), ElementsAre("report.warned")) << again;
      EXPECT_THAT(again.problems("message"), ElementsAre(HasSubstr(reason)));
      tor_ok(command + " --allow report.warned");
      tor_ok(command + " --force");
    }
  }
};

TEST_F(ReportVerdict, WarnsOfNoTypedByteAndGivesTheShare) {
  write("in/a.box", "BOX!" + std::string(2996, 'x'));
  write_page({"4 | rest | raw[] | body |"});
  expect_warned("in", "--docs d", "box has no typed byte");
  write_page({"4 | 4 | u32 | n |", "8 | rest | raw[] | body |"});
  // 8 of 3000 bytes, rounded down.
  const std::string share = "0.2% of the box bytes are typed or derived";
  EXPECT_THAT(report("in --docs d").out, AllOf(HasSubstr(share), HasSubstr("PASSED")));
  EXPECT_THAT(sh("head -3 " + stem + ".md").out, HasSubstr(share));
}

TEST_F(ReportVerdict, WarnsOfRequiredEntriesThatAreAbsentOrExcluded) {
  expect_warned("Data", "--exclude chapter_2a.dat", "only 20 of the 21 invk entries");
  add_fixture("wrappers/loose.invk");
  expect_warned("wrappers", "", "none of the 21 invk entries");
}

TEST_F(ReportVerdict, WarnsOfTolerantOnlyIfAnEntryNeededIt) {
  EXPECT_THAT(report("Data --tolerant").out, HasSubstr("PASSED"));
  add_fixture("malformed/bad-gap-between-sections.invk");
  fs::rename(dir / "malformed/bad-gap-between-sections.invk", dir / "Data/gap.invk");
  expect_warned("Data", "--tolerant", "1 entry needed --tolerant (gap.invk)");
}

TEST_F(ReportVerdict, WarnsOfEachWayToPassATableOver) {
  write("in/a.box", "BOX!1234");
  const std::string row = "| 0 | 1 | u8 | x | | guess | me |\n";
  for (const std::string& more :
       {std::string("\n## Facts\n\n| Fact | Querry |\n|---|---|\n| F | select 1 |\n"),
        std::string("\n## Facts\n\n| Fatc | Query |\n|---|---|\n| F | select 1 |\n"), "\n" + row,
        "\n## Unused\n\n" + header + row}) {
    write_page({"4 | 4 | u32 | n |"}, more);
    expect_warned("in", "--docs d", "a table was passed over on the page of box");
  }
  write_page({"4 | 4 | u32 | n |"});
  expect_warned("Data", "--docs d", "on the page of box");
  EXPECT_THAT(report("Data --docs d --expect invk=21").out, HasSubstr("PASSED"));

  write("d/formats/readme.md", "Only prose.\n");
  write("d/formats/bram.md", "| Fact | Querry |\n|---|---|\n| F | select 1 |\n");
  EXPECT_THAT(report("in --docs d").out, HasSubstr("PASSED"));
  write("d/formats/invk.md.txt", "");
  expect_warned("Data", "--docs d --expect invk=21", "on the page of invk");
}

TEST_F(ReportVerdict, ACheckGivesTheReasonForAFailure) {
  add_fixture("malformed/bad-zero-padding.invk");
  report("malformed");
  EXPECT_THAT(tor("report --force --check " + json_file).out,
              HasSubstr("failed report: bad-zero-padding.invk: refused (invk.padding)"));
  report("Data/event/event_data.dat --expect invk=4");
  const Ran ran = tor("report --force --check " + json_file);
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.out, HasSubstr("failed report: expected 4 invk entries, found 3\n"));
}

TEST_F(ReportVerdict, RecordsWarningsWithoutPrivatePathsOrContent) {
  write_page({"4 | 4 | raw[4] | kind | \"GOOD\"", "8 | 4 | u32 | n |"});
  write("d/formats/lid.md",
        "## Lid\n\n" + header + "| 0 | 4 | raw[4] | magic | \"LID!\" | guess | me |\n");
  write("in/a.box", "BOX!GOOD1234");
  write("in/b.bin", "BOX!HUSH1234");
  write("in/c.lid", "HUSH");
  sh("mkdir -p formats/Alice.x && mv d formats/Alice.x");
  const Ran ran = report("in --docs \"$PWD/formats/Alice.x/./d/\" --exclude none");
  EXPECT_THAT(ran.err, AllOf(HasSubstr("Alice"), HasSubstr("HUSH")));
  EXPECT_EQ(details()["about"]["warnings"].array().size(), 3U) << ran;
  EXPECT_THAT(read(stem + ".md"),
              AllOf(HasSubstr("--exclude none matched nothing"), HasSubstr("b.bin: skipped"),
                    HasSubstr(".../d/formats/lid.md:3: the page applied to nothing")));
  EXPECT_THAT(all_forms(),
              AllOf(Not(HasSubstr("Alice")), Not(HasSubstr("HUSH")), Not(HasSubstr(dir.string()))));
  EXPECT_EQ(sh("cd formats && tor report ../in --docs Alice.x/d --verify ../" + json_file).code, 0);
}

TEST_F(ReportVerdict, GivesNoRangeOfFewRowsOrOfCopiesOfOne) {
  write_page({"4 | 4 | u32 | gold |", "8 | rest | raw[] | body |"});
  const auto write_boxes = [&](int count, int step) {
    for (int at = 0; at < count; ++at) {
      write(fmt::format("in/{}.box", at),
            fmt::format("BOX!{}234{:20}", static_cast<char>('0' + at * step), ""));
    }
  };
  const std::string least = std::to_string(0x34333230);
  write_boxes(9, 1);
  report("in --docs d --include-content");
  EXPECT_THAT(all_forms(), HasSubstr(least));
  sh("mv r quoting");
  report("in --docs d --since quoting/*.json");
  EXPECT_THAT(all_forms(), AllOf(HasSubstr("| `gold` | guess | 9 |"), Not(HasSubstr(least))));
  write_boxes(10, 0);
  report("in --docs d");
  EXPECT_THAT(all_forms(), Not(HasSubstr(least)));
  write_boxes(10, 1);
  report("in --docs d");
  EXPECT_THAT(read(stem + ".md"), HasSubstr(fmt::format("{} to {}", least, 0x34333239)));
}

TEST_F(ReportVerdict, DoesNotSayWhichNameOrCaseOneRowHas) {
  write_page({"4 | 1 | u8 as Kinds | kind |", "5 | | Body by kind | body |"},
             "\n## Kinds\n\n| Number | Name | Confidence | Source |\n|---|---|---|---|\n"
             "| 65 | sword | guess | me |\n| 66 | axe | guess | me |\n"
             "\n## Body\n\n| Case | Type | Confidence | Source |\n|---|---|---|---|\n"
             "| 65 | raw[16] | guess | me |\n| 66 | raw[16] | guess | me |\n");
  const auto claims_of = [&](const std::string& kind, const std::string& flags) {
    write("in/a.box", "BOX!" + kind + std::string(16, 'x'));
    EXPECT_EQ(report("in --docs d" + flags).code, 0);
    return details()["claims"].dump() + details()["byte_maps"].dump();
  };
  EXPECT_EQ(claims_of("A", ""), claims_of("B", ""));
  EXPECT_NE(claims_of("A", " --include-content"), claims_of("B", " --include-content"));
}

TEST_F(ReportVerdict, SaysNotToPostTheHashOfATinyFile) {
  write_page({"4 | rest | u8[] | n |"});
  write("in/a.box", "BOX!" + std::string(15, 'x'));
  EXPECT_THAT(report("in --docs d").out, HasSubstr("Do not post"));
  EXPECT_THAT(read(stem + ".md"), HasSubstr("as small as a.box"));
  write("in/a.box", "BOX!" + std::string(16, 'x'));
  EXPECT_THAT(report("in --docs d").out, Not(HasSubstr("Do not post")));
}

TEST_F(ReportVerdict, SaysNotToPostNamesThatHoldPrivateFolders) {
  write("home/alice/FileTable.bin", read("Data/FileTable.bin"));
  EXPECT_THAT(
      report("$PWD/home/alice/FileTable.bin $PWD/Data/FileTable.bin").out,
      HasSubstr("Do not post this report publicly: it names files by your folder home/alice"));
  EXPECT_THAT(report("$PWD/Data/event/event_data.dat").out, Not(HasSubstr("Do not post")));
}

TEST_F(ReportVerdict, StopsAtChangesSinceAnEditedReport) {
  report("Data/FileTable.bin");
  edit(json_file, "Nothing was tried", "It was tried");
  const std::string command = "report Data/FileTable.bin --out later --since " + json_file;
  EXPECT_THAT(tor(command + " --json").problems("rule"), ElementsAre("report.since_edited"));
  EXPECT_FALSE(has("later"));
  tor_ok(command + " --allow report.since_edited");
  EXPECT_THAT(sh("cat later/2*.md").out, HasSubstr("was edited, so the changes"));
}

TEST_F(ReportVerdict, AReleasesReportsAreJudgedByTheSameRules) {
  fs::copy(source_dir / "tests/release/1e2dbfc", dir, fs::copy_options::recursive);
  fs::copy(source_dir / "tests/release/report", dir / "report");
  const std::string verify =
      "report sources --docs docs --json --verify report/2026-12-30-release.json";
  const Ran verified = tor(verify);
  EXPECT_EQ(verified.json()["result"].string(), "WARNED");
  // All is reproduced but for what the built-in pages have gained since, and that release's remark
  // on a value which it could not show.
  EXPECT_THAT(verified.problems("message"),
              AllOf(Contains(HasSubstr("has only its top bit set")),
                    ::testing::Each(::testing::ContainsRegex(
                        "^(tables_sha256:|table |facts, |claims, |remarks, item 1:)"))));
  tor_ok("report Data --out report");
  EXPECT_THAT(read("report/index.md"),
              AllOf(HasSubstr("| 2026-12-26 | WARNED: none of the 21"),
                    HasSubstr("| 2026-12-30 | WARNED: none of the 21"), Not(HasSubstr("EDITED"))));
}

}  // namespace
}  // namespace tor::test
