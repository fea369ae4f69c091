// Reports as a series: what is checked, signed, compared and cited. Most run on one small file,
// whose report is WARNED, as the entries that the page requires are absent.

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "harness/jobs/report/forms.hpp"
#include "harness/support/hash.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using ::testing::AllOf;
using ::testing::Each;

class ReportSeries : public ProgramTest {
 protected:
  static inline const std::string stem = "reports/2026-10-13-R36";
  static inline const std::string json_file = stem + ".json";

  ReportSeries() { write_entry("in/a.invk", 1); }

  void write_entry(const std::string& name, std::uint64_t seed) const {
    fixtures::Random random(seed);
    fixtures::Invk entry;
    entry.sections[13] = {fixtures::random_condition(random, 1)};
    write(name, entry.bytes());
  }

  /// On 2026-10-13, or so many days later.
  Ran review(const std::string& arguments, int days = 0) const {
    return sh(fmt::format("SOURCE_DATE_EPOCH={} tor report --review {}",
                          1'791'925'200 + days * 86'400, arguments));
  }
  Ran check(const std::string& flags = {}) const {
    return tor("report --json --allow report.warned --check " + json_file + flags);
  }
  Ran verify(const std::string& flags = {}) const {
    return tor("report in --json --allow report.warned --verify " + json_file + flags);
  }

  /// Changes the JSON as a forger would, who works out its seals again.
  void forge(const std::function<void(report::Report&)>& change) const {
    report::Report forged = report::read_report(dir / json_file).report;
    change(forged);
    const std::string old_hash = sha256(read(json_file));
    write(json_file, report::statement_text(forged));
    sh(fmt::format("sed -i s/{}/{}/ {}.md {}.html", old_hash, sha256(read(json_file)), stem, stem));
  }
};

TEST_F(ReportSeries, AnEditToAnyFormFailsBothChecks) {
  ASSERT_EQ(review("R36 in --reviewer Ann").code, 0);
  for (const auto& [suffix, from, to] : std::vector<std::array<std::string, 3>>{
           {".md", "1/1", "42/42"},
           {".html", "1/1", "42/42"},
           {".html", "<path class=\"confirmed", "<path class=\"guess"},
           {".json", "Nothing was tried in the game", "Tried in the game"},
           {".json", R"("reviewer": "Ann")", R"("reviewer": "Bob")"},
           {".json", "Asvel: chaotic", "Asvel: neutral"},
           {".json", R"(["magic","derived")", R"(["magic","typed")"}}) {
    const std::string original = read(stem + suffix);
    edit(stem + suffix, from, to);
    for (const Ran& ran : {check(), verify()}) {
      EXPECT_EQ(ran.code, 1) << to;
      EXPECT_THAT(ran.problems("verdict"), Contains("edited")) << to;
      EXPECT_THAT(ran.problems("file"), Each(stem + suffix)) << to;
    }
    write(stem + suffix, original);
  }
  sh("sed -i 's/$/\\r/' reports/*");
  EXPECT_EQ(check().code, 0) << "a checkout with CRLF is no edit";
  fs::remove(dir / (stem + ".html"));
  EXPECT_THAT(check().json()["remarks"].dump(), HasSubstr("R36.html is not there"));
}

TEST_F(ReportSeries, NewSealsHideNoFalseMethodOrByteMap) {
  review("R36 in");
  const std::string original = read(json_file);
  forge([](report::Report& forged) { forged.about.method = "It was tried in the game."; });
  EXPECT_THAT(check().problems("message"), Contains(HasSubstr("another Method")));
  write(json_file, original);
  forge([](report::Report& forged) { forged.byte_maps = {}; });
  EXPECT_THAT(verify().problems("message"), Contains(HasSubstr("the byte maps are not")));
}

TEST_F(ReportSeries, FormsOfAnotherProgramAreCheckedByTheirHashes) {
  review("R36 in");
  forge([](report::Report& forged) {
    forged.forms.program_sha256 = sha256("another program");
    forged.forms.markdown_sha256 = sha256("Another layout of JSON-SHA-256.\n");
  });
  write(stem + ".md", "Another layout of " + sha256(read(json_file)) + ".\n");
  const Ran ran = check();
  EXPECT_EQ(ran.code, 0) << ran;
  EXPECT_THAT(ran.json()["remarks"].dump(), HasSubstr("only by the hash"));
  edit(stem + ".md", "Another", "A false");
  EXPECT_THAT(check().problems("verdict"), ElementsAre("edited"));
}

TEST_F(ReportSeries, EachFormShowsTheHashAndACommandThatVerifiesIt) {
  write("docs/formats/invk.md", page_with("invk", "`section_13`", "`minimap`").text);
  review("R36 in --docs docs --reviewer Ann --out=reports --include-content");
  const std::string command = "tor report in --docs docs --verify " + json_file;
  for (const char* suffix : {".md", ".html"}) {
    EXPECT_THAT(read(stem + suffix), AllOf(HasSubstr(sha256(read(json_file))), HasSubstr(command)));
  }
  EXPECT_EQ(sh(command + " --allow report.warned").code, 0);
  for (const Ran& ran : {verify(), check()}) {
    EXPECT_EQ(ran.code, 1);
    EXPECT_THAT(ran.problems("message"), ElementsAre(HasSubstr("made with --docs for invk")));
  }
}

TEST_F(ReportSeries, TheManualsCommandsRequireAKnownSigner) {
  if (sh("command -v ssh-keygen").code != 0) GTEST_SKIP() << "ssh-keygen is not on PATH";
  const std::string manual = read(source_dir / "docs/reports.md");
  std::vector<std::string> scripts;
  constexpr std::string_view opening = "```sh\n";
  for (std::size_t at = manual.find("## Signing");
       (at = manual.find(opening, at)) != manual.npos;) {
    at += opening.size();
    scripts.push_back("set -e; unset SSH_AUTH_SOCK\n" +
                      manual.substr(at, manual.find("```", at) - at));
  }
  ASSERT_EQ(scripts.size(), 2U);
  const std::string new_key = "rm -f review-key*; ssh-keygen -q -t ed25519 -N '' -f review-key";
  const auto sign = [&] {
    fs::remove(dir / (json_file + ".sig"));
    EXPECT_EQ(sh(scripts[0]).code, 0);
  };
  const auto ci_passes = [&] { return sh(scripts[1]).code == 0; };
  review("R36 Data");
  sh(new_key);
  sign();
  EXPECT_TRUE(ci_passes());
  edit("allowed_signers", "ann@example.org", "ann@example.org,ann@work.example");
  EXPECT_TRUE(ci_passes()) << "a key with two principals";
  EXPECT_TRUE(report::is_report_file(dir / (json_file + ".sig")));

  review("R36 Data --force --reviewer Eve");
  EXPECT_FALSE(ci_passes()) << "a sound report, but not the one that was signed";
  const std::string known = read("allowed_signers");
  sh(new_key);
  sign();
  EXPECT_TRUE(ci_passes());
  edit(stem + ".md", "21/21", "42/42");
  EXPECT_FALSE(ci_passes()) << "an edited form";
  edit(stem + ".md", "42/42", "21/21");
  write("allowed_signers", known);
  EXPECT_FALSE(ci_passes()) << "an unknown signer";
  fs::remove(dir / (json_file + ".sig"));
  EXPECT_FALSE(ci_passes()) << "no signature";
}

TEST_F(ReportSeries, OnlyThePagesAndCodeThatItMetMakeItStale) {
  review("R36 in");
  write("docs/formats/bram.md", page_with("bram", "| confirmed |", "| guess |").text);
  EXPECT_EQ(check(" --docs docs").code, 0);
  EXPECT_EQ(verify(" --docs docs").code, 0);
  write("docs/formats/task.md", page_with("task", "| likely |", "| guess |").text);
  EXPECT_THAT(check(" --docs docs").problems("message"), ElementsAre(HasSubstr("table task: ")));

  EXPECT_THAT(read(json_file), Not(HasSubstr("bram")));
  forge([](report::Report& older) {
    report::NamedList<std::string> code;
    for (const auto& [folder, hash] : older.code) {
      code.add(folder, folder == "harness/verify" || folder == "codec/formats/invk" ? "0" : hash);
    }
    older.code = code;
  });
  EXPECT_THAT(check().problems("message"),
              ElementsAre(HasSubstr("the code in harness/verify"),
                          HasSubstr("the code in codec/formats/invk")));
}

TEST_F(ReportSeries, TheBuildHashesEachFormatWithThoseThatItIncludes) {
  write("src/codec/formats/a/a.cpp", "#include \"codec/formats/b/b.hpp\"\n");
  write("src/codec/formats/b/b.hpp", "#include \"codec/formats/c/c.hpp\"\n");
  const auto parts = [&] {
    const Ran ran =
        sh("cmake -DSOURCE_DIR=$PWD/src -DOUTPUT=$PWD/info.cpp -P " +
           quoted_path(source_dir / "cmake/build_info.cmake") + " && grep '^  ' info.cpp");
    EXPECT_EQ(ran.code, 0) << ran;
    return ran.out;
  };
  write("src/codec/formats/c/c.hpp", "");
  write("src/codec/formats/d/d.cpp", "");
  std::string before = parts();
  const auto changed_by = [&](std::initializer_list<const char*> files) {
    for (const std::string file : files) write("src/" + file, "// changed\n");
    const std::string after = parts();
    std::vector<std::string> folders;
    for (const std::string_view line : split(after, '\n')) {
      if (before.find(line) == std::string::npos) folders.emplace_back(split(line, '"')[1]);
    }
    before = after;
    return folders;
  };
  EXPECT_THAT(changed_by({"codec/formats/c/c.cpp"}),
              ElementsAre("codec/formats/a", "codec/formats/b", "codec/formats/c"));
  EXPECT_THAT(changed_by({"harness/verify/check.cpp", "harness/jobs/report/facts.cpp"}),
              ElementsAre("harness/verify", "harness/jobs/report"));
  EXPECT_THAT(changed_by({"harness/jobs/report/html.cpp", "harness/jobs/build/build.cpp",
                          "codec/formats/d/d_test.cpp"}),
              IsEmpty());
}

TEST_F(ReportSeries, CompareSinceAndTheIndexSayTheSameWords) {
  write_entry("in/b.invk", 2);
  review("R36 in");
  write_entry("in/a.invk", 3);
  write_entry("in/b.invk", 4);
  write("docs/formats/invk.md",
        page_with("invk", "`section_13` | unresolved", "`minimap` | likely").text);
  edit("docs/formats/invk.md", "| Fact | Query |", "| Was | Text |");
  write("docs/formats/invk.md", read("docs/formats/invk.md") +
                                    "\n## More\n\n| Fact | Query |\n|---|---|\n"
                                    "| F | select 1 from invk where id < 0 |\n");
  ASSERT_EQ(review("R100 in --docs docs --since " + json_file).code, 0);
  remove_all(dir / "in");
  const std::string later = "reports/2026-10-13-R100";
  const Ran ran = tor_ok("report --compare " + json_file + ' ' + later + ".json");
  for (const std::string& text : {ran.out, read(later + ".md"), read("reports/index.md")}) {
    EXPECT_THAT(text, AllOf(HasSubstr("section 13 renamed; unresolved to likely"),
                            HasSubstr("2 sources changed"), HasSubstr("3 facts dropped")));
  }
  EXPECT_THAT(ran.out, AllOf(HasSubstr("section_13 is now minimap"), Not(HasSubstr("{"))));
  EXPECT_THAT(
      read("reports/index.md"),
      AllOf(HasSubstr("| [R36](2026-10-13-R36.md) | 2026-10-13 | WARNED: none of the 21 "),
            HasSubstr(" | unidentified | 2/2 invk "), HasSubstr("| The first. |\n| [R100]")));
  EXPECT_THAT(tor_ok("report --compare " + json_file + ' ' + json_file).out,
              HasSubstr("no source, table or result changed"));
  EXPECT_EQ(tor("report --compare " + json_file).code, 2);
  edit(later + ".json", "likely", "confirmed");
  EXPECT_EQ(tor("report --compare " + json_file + ' ' + later + ".json").code, 1);
}

TEST_F(ReportSeries, WarnsOfAReusedNameAndKeepsAnIndexOfTheUsers) {
  EXPECT_EQ(review("R36 in").err, "");
  write("reports/broken.json", read(json_file).substr(0, 200));
  edit(json_file, "Nothing was tried", "It was tried");
  const Ran again = review("R36 in", 1);
  EXPECT_EQ(again.code, 0);
  EXPECT_THAT(again.err, AllOf(HasSubstr("the name R36 was used before, by " + json_file),
                               HasSubstr("index.md has no verdict for reports/broken.json")));
  EXPECT_THAT(read("reports/index.md"), AllOf(HasSubstr("| 2026-10-13 | **EDITED** |"),
                                              HasSubstr("| broken.json | | **UNREADABLE** |")));
  write("reports/index.md", "My own.\n");
  EXPECT_THAT(review("R37 in", 2).err, HasSubstr("index.md is not tor's"));
  EXPECT_EQ(read("reports/index.md"), "My own.\n");
}

TEST_F(ReportSeries, GivesEachPageItsLinesAndCitesOnlyWhatWasRead) {
  write("in/SYNTHETIC.md", "");
  review("R36 in --reviewer Ann");
  const std::string text = read(stem + ".md");
  for (const char* said :
       {"### invk.md\n\n```markdown\n| Based on | Review R36: 1 invk entry. The sources are "
        "SYNTHETIC",
        "\n| Checked | 2026-10-13, by Ann, with tor ",
        "\n| Method | Review R36, which WARNED, decoded 1/1 invk entries and rebuilt them byte for "
        "byte; 9/9 "
        "probed "
        "rules",
        "Nothing was tried in the game. |\n```", "### task.md",
        "| Header: magic | The round trip (1/1; R36: the decode refuses other bytes), on synthetic",
        "| sections: section_13 | The round trip (1/1; R36: read 1 time), on synthetic files |"}) {
    EXPECT_THAT(text, HasSubstr(said));
  }
  EXPECT_THAT(text, Not(HasSubstr("| sections: section_8 |")));
  EXPECT_THAT(text, Not(HasSubstr("| opcodes: "))) << "they would spell out its one condition";

  write("in/cut.invk", read("in/a.invk").substr(0, 20));
  review("R36 in --force");
  EXPECT_THAT(read(stem + ".md"), AllOf(HasSubstr("R36, which FAILED, decoded 1/2 invk"),
                                        Not(HasSubstr("The round trip ("))));
}

TEST_F(ReportSeries, CountsAFieldThatIsReadInPartsOnceAsSqlDoes) {
  // A string and its offset, a string and its terminator, and numbers in byte planes. A sector's
  // address is sometimes derived and sometimes kept, and counts either way.
  const std::string paths = " --root . Data/event/chapter/chapter_1.dat psp theron";
  add_fixture("psp/messages.pack");
  add_fixture("theron/two-games.bram");
  add_fixture("theron/mixed-sectors.bin");
  ASSERT_EQ(review("R36 --expect bram=1" + paths).code, 0);
  const Json claims = Json::parse(read(json_file))["predicate"]["tor"]["claims"];
  for (const auto& [table, sql] :
       std::map<std::string, std::string>{{"xlce: Messages", "xlce_messages"},
                                          {"emes: Message", "emes_message"},
                                          {"bram: Slot", "bram_slots"}}) {
    const Json answer = tor_ok("query --json 'select count(1) n from " + sql + "'" + paths).json();
    const std::uint64_t rows = answer["rows"].array()[0]["n"].count();
    ASSERT_GT(rows, 0U) << sql;
    for (const auto& [name, claim] : claims[table].object()) {
      EXPECT_EQ(claim["occurrences"].count(), rows) << table << ": " << name;
    }
  }
  const Json& sector = claims["cdtrack: Sector"];
  EXPECT_EQ(sector["address"]["occurrences"].count(), sector["sync"]["occurrences"].count());
  EXPECT_THAT(read(stem + ".md"), HasSubstr("**Passed.** 1/1 bram entries")) << "--expect leads";
}

}  // namespace
}  // namespace tor::test
