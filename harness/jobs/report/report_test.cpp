#include "harness/jobs/report/report.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include "codec/base/text.hpp"
#include "codec/core/decoder.hpp"
#include "codec/core/encoder.hpp"
#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/story.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "harness/jobs/report/examination.hpp"
#include "harness/support/hash.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class Report : public ProgramTest {
 protected:
  /// 2026-10-13 in UTC, and a day later in the time zone that the runs are given.
  static inline const std::string stem = "reports/2026-10-13-R36";
  static inline const std::string json_file = stem + ".json";

  Ran report(const std::string& arguments = "Data") const {
    return sh("TZ=XXX-14 SOURCE_DATE_EPOCH=1791925200 tor report --review R36 --force " +
              arguments);
  }
  Ran verify(const std::string& arguments = "Data") const {
    return tor("report --verify " + json_file + ' ' + arguments);
  }
  Json statement() const { return Json::parse(read(json_file)); }
  Json details() const { return statement()["predicate"]["tor"]; }
  std::string markdown() const { return read(stem + ".md"); }
  std::string html() const { return read(stem + ".html"); }

  /// For a test that makes many reports.
  void keep_only_event_data() const {
    for (const char* other : {"FileTable.bin", "WarrenReport", "event/chapter"}) {
      remove_all(dir / "Data" / other);
    }
  }

  void write_page(const std::string& from, const std::string& to) const {
    write("docs/formats/invk.md", page_with("invk", from, to).text);
  }

  /// The result of a page's only fact, and the exit code.
  std::pair<std::string, int> try_fact(const std::string& cells) const {
    write("docs/formats/invk.md",
          "| Fact | Query | Tested on | Applies to |\n|---|---|---|---|\n| F | " + cells + " |\n");
    const int code = report("Data/event/event_data.dat --docs docs").code;
    return {details()["facts"]["F"]["result"].string(), code};
  }
};

/// Those that count towards the limit of a JSON document.
std::size_t keys_outside_lists(const Json& json) {
  if (!json.is_object()) return 0;
  std::size_t count = 0;
  for (const auto& [key, value] : json.object()) count += 1 + keys_outside_lists(value);
  return count;
}

TEST_F(Report, MoreFilesAddNoKeysAndTheReadableFormsListOnlyTheFirst) {
  write("docs/formats/zz.md", R"(## Root
| Offset | Size | Type | Name | Value | Confidence | Source |
|---|---|---|---|---|---|---|
| 0 | 4 | raw[4] | magic | "ZZZZ" | guess | me |
| 4 | 4 | u32 | v | | guess | me |
)");
  const auto report_on = [&](int files) {
    for (int at = 0; at < files; ++at)
      write(fmt::format("in/{:03}.zz", at), fmt::format("ZZZZ{:04}", at));
    EXPECT_EQ(report("in --docs docs").code, 0);
    return keys_outside_lists(statement());
  };
  const std::size_t keys = report_on(20);
  EXPECT_EQ(report_on(230), keys);
  EXPECT_EQ(details()["sources"].array().back()["name"].string(), "229.zz");
  for (const std::string& form : {markdown(), html()}) {
    EXPECT_THAT(form, ::testing::AllOf(HasSubstr("199.zz"), Not(HasSubstr("200.zz")),
                                       HasSubstr("The JSON lists 30 more.")));
  }
  tor_ok("report --docs docs --check " + json_file);
  EXPECT_EQ(verify("in --docs docs").code, 0);
  write("in/229.zz", "ZZZZelse");
  const Ran changed = verify("in --docs docs");
  EXPECT_EQ(changed.code, 1);
  EXPECT_THAT(changed.out, HasSubstr("229.zz"));
}

TEST_F(Report, IsNotWrittenForAPageThatGivesAnotherLayoutThanTheCodecReads) {
  write_page("| `0x06` | 2 | raw[2] |", "| `0x06` | 6 | raw[6] |");
  edit("docs/formats/invk.md", "| `0x08` |", "| `0x0C` |");
  const Ran ran = report("Data/event/event_data.dat --docs docs");
  EXPECT_EQ(ran.code, 2);
  EXPECT_THAT(ran.err, HasSubstr("docs/formats/invk.md:"));
  EXPECT_FALSE(has("reports"));
}

TEST_F(Report, NamesWhatWasOnlyCarriedOrReused) {
  const Blob hex_rows = fixtures::sheet("xlce", 1000, Blob(2000, 'x'));
  const Blob pack = fixtures::pakd({fixtures::Invk().bytes(), "no magic", hex_rows});
  write("in/a.dat", fixtures::game_file(pack));
  EXPECT_EQ(report("in").code, 0);
  EXPECT_EQ(details()["bytes"]["reused"].count(), fixtures::deflate(pack).size());
  EXPECT_EQ(details()["formats"]["xlce"]["no_typed_byte"].count(), 1U);
  for (const char* text :
       {"| `a.dat#1` | 16 | of no known format |", "| `a.dat#2` | 2000 | xlce hex at offset 16 |",
        "Identical entries with no typed byte: 1 invk, 1 xlce."}) {
    EXPECT_THAT(markdown(), HasSubstr(text));
  }
  report("in --format invk");
  EXPECT_THAT(markdown(), ::testing::AllOf(HasSubstr("| `a.dat#2` | 2032 | not decoded |"),
                                           Not(HasSubstr("no known format"))));
}

TEST_F(Report, ALockedFileThatIsMissingIsNoMatch) {
  tor_ok("accept Data/event/chapter --golden g --hashes-only");
  fs::remove(dir / "Data/event/chapter/chapter_1.dat");
  report("Data/event/chapter --golden g");
  EXPECT_EQ(statement()["predicate"]["result"], "WARNED");
  EXPECT_EQ(statement()["predicate"]["warnedTests"].dump(),
            R"(["required entries","golden lock"])");
  EXPECT_THAT(tor("report --json --check " + json_file).problems("message"),
              ElementsAre(HasSubstr("the golden set's lock")));
  EXPECT_THAT(markdown(), ::testing::AllOf(HasSubstr("R36: WARNED"), HasSubstr("DO NOT match"),
                                           HasSubstr("chapter_1.dat, which is missing")));
}

TEST_F(Report, StatesWhatTheRunDid) {
  ASSERT_EQ(report("Data --reviewer Ann").code, 0);
  const Json all = statement();
  EXPECT_EQ(all["_type"], "https://in-toto.io/Statement/v1");
  EXPECT_EQ(all["predicateType"], "https://in-toto.io/attestation/test-result/v0.1");
  EXPECT_EQ(all["predicate"]["result"], "PASSED");
  ASSERT_EQ(all["subject"].array().size(), snapshot("Data").size());
  for (const Json& subject : all["subject"].array()) {
    EXPECT_EQ(subject["digest"]["sha256"], sha256(read("Data/" + subject["name"].string())));
  }
  const std::string text = markdown();
  EXPECT_TRUE(text.starts_with("# Confirmation report R36: PASSED\n\n**Passed.** 21/21 invk "));
  const std::string page = html();
  EXPECT_LT(page.size(), 250'000U);
  EXPECT_NE(page.find(R"(<div class="tiles"><div><b class="good">21/21</b>invk )"), page.npos);
  EXPECT_LT(page.find("<h2>Facts"), page.find("<h2>Not checked"));
  EXPECT_LT(page.find("<h2>Not checked"), page.find("<h2>Byte maps"));
  for (const char* said :
       {"Review R36 by Ann, 2026-10-13: `tor report --review R36 Data --reviewer Ann`",
        "21/21 invk entries", "UNIDENTIFIED", "`WarrenReport/WarrenReport.dat#11-#19`",
        "`event/event_data.dat#7, #11, #16`", "| invk | 21/21 | 21/21 |", "zlib level 6",
        "| `invk.padding` | 21/21 |", "| `section_count` | confirmed | 21 | 16 |",
        "| `section_8` | unresolved | never seen |", "Gibbed: neutral. Asvel: chaotic.",
        "edited entry. | not run |",
        "| Header: padding | The round trip (21/21; R36: the decode refuses other bytes) |"}) {
    EXPECT_THAT(text, HasSubstr(said));
  }
}

TEST_F(Report, CountsEachClaimAsTheGeneratorWroteIt) {
  std::map<std::string, int> ops;
  std::map<std::string, std::set<std::int64_t>> targets;
  const std::string& rows = fixtures::all().rows.at("wrappers/loose.invk/rows.jsonl");
  for (std::string_view rest = rows; !rest.empty();) {
    const Json row = Json::parse(take_line(rest));
    ++ops[row["op"].string()];
    if (!row["target"].is_null()) targets[row["op"].string()].insert(row["target"].integer());
  }
  add_fixture("wrappers/loose.invk");
  ASSERT_EQ(report("wrappers --include-content").code, 0);
  const Json claims = details()["claims"]["task: opcodes"];
  for (const auto& [op, claim] : claims.object()) EXPECT_EQ(claim["occurrences"], ops[op]) << op;
  ASSERT_FALSE(targets.empty());
  for (const auto& [op, values] : targets) {
    EXPECT_EQ(claims[op]["values"]["target"], (Json::Array{*values.begin(), *values.rbegin()}));
  }
  EXPECT_THAT(markdown(),
              HasSubstr("Report entries, whose other sections are empty. | not tested"));
}

TEST_F(Report, IsTheSameBytesAgainAndOverwritesOnlyWhenForced) {
  ASSERT_EQ(report(". --jobs 1").code, 0);
  const auto first = snapshot("reports");
  EXPECT_EQ(first.size(), 4U);
  ASSERT_EQ(report(". --jobs 5").code, 0);
  EXPECT_TRUE(snapshot("reports") == first);
  const Ran again = sh("SOURCE_DATE_EPOCH=1791925200 tor report Data --review R36");
  EXPECT_EQ(again.code, 2);
  EXPECT_THAT(again.err, HasSubstr("--force"));
  EXPECT_EQ(report("Data " + stem + ".md").code, 2);
  EXPECT_EQ(tor("report Data --review ../R").code, 2);
  EXPECT_EQ(sh("SOURCE_DATE_EPOCH=soon tor report Data").code, 2);
  EXPECT_TRUE(snapshot("reports") == first);
}

TEST_F(Report, OfAFailingRunIsWrittenAndQuotesContentOnlyOnRequest) {
  keep_only_event_data();
  add_fixture("malformed/bad-zero-padding.invk");
  const Ran ran = report("Data malformed");
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.out, HasSubstr("found 00 00"));
  EXPECT_EQ(statement()["predicate"]["result"], "FAILED");
  EXPECT_THAT(markdown(), HasSubstr("bad-zero-padding.invk` | `invk.padding` | 6 |"));
  for (const auto& [name, text] : snapshot("reports")) {
    EXPECT_THAT(text, HasSubstr("FAILED"));
    EXPECT_EQ(text.find("found 00 00"), text.npos) << name;
    EXPECT_EQ(text.find(" in all_of"), text.npos) << name;
  }
  EXPECT_EQ(tor("report --check " + json_file).code, 1);
  EXPECT_EQ(verify("Data malformed").code, 1);
  report("Data malformed --include-content");
  EXPECT_THAT(markdown(), HasSubstr("found 00 00"));
  EXPECT_NE(html().find(" in all_of"), std::string::npos);

  write("other/readme.txt", "nothing of a known format");
  EXPECT_EQ(report("other").code, 1);
  EXPECT_EQ(tor("report --check " + json_file).code, 1);
}

TEST_F(Report, HoldsNoPrivatePathAndKeepsNamesAsText) {
  write("../private/<b>|`x`\xFF.invk", fixtures::all().files.at("wrappers/loose.invk"));
  const std::string folder = quoted_path(dir.parent_path() / "private");
  ASSERT_EQ(report(folder + " --out=" + quoted_path(dir / "reports") + " --reviewer '<b>'").code,
            0);
  for (const auto& [name, text] : snapshot("reports")) {
    EXPECT_EQ(text.find(dir.parent_path().string()), text.npos) << name;
    if (name == "index.md") continue;
    EXPECT_THAT(text, HasSubstr(".../private --out=reports"));
  }
  EXPECT_THAT(markdown(), HasSubstr(R"(| \<b\>\|\`x\`\\xff.invk |)"));
  EXPECT_NE(html().find("&lt;b&gt;|`x`"), std::string::npos);
  EXPECT_EQ(html().find("<b>|"), std::string::npos);
  EXPECT_EQ(verify(folder + " --allow report.warned").code, 0);
}

TEST_F(Report, NamesNoFolderOnTheWayToItsSources) {
  sh("mkdir -p Alice/Games here && cp -r Data Alice/Games");
  for (const char* line : {"tor report \"$PWD/Alice/Games/Data\" --out here/out",
                           "cd here && tor report ../Alice/Games/Data/ --out out"}) {
    ASSERT_EQ(sh(line + std::string(" --force")).code, 0) << line;
    for (const auto& [name, text] : snapshot("here/out")) {
      EXPECT_EQ(text.find("Alice"), text.npos) << line << name;
      EXPECT_EQ(text.find("tor report .../Data") != text.npos, name != "index.md") << line << name;
    }
  }
}

TEST_F(Report, SaysWhereTheSourcesCameFrom) {
  keep_only_event_data();
  const auto magic_is_confirmed = [&] {
    return details()["claims"]["invk: Header"]["magic"]["same_build"].boolean();
  };
  write("game.exe", "made up");
  write("other.exe", "another");
  write_page("| target |", fmt::format("| target |\n| `other` | {} | |", sha256("another")));
  edit("docs/formats/invk.md", "7b0230a11498f40396c9048345e7cfe0ef442cb7ca8faffc6f197920d2669599",
       sha256("made up"));
  report("Data --executable game.exe");
  EXPECT_EQ(details()["provenance"]["status"], "unidentified");
  report("Data --docs docs --executable other.exe");
  EXPECT_FALSE(magic_is_confirmed());
  EXPECT_THAT(markdown(), HasSubstr("Nothing is confirmed for build reborn-7b0230a1"));
  report("Data --docs docs --executable game.exe");
  EXPECT_EQ(details()["provenance"]["status"], "identified");
  EXPECT_TRUE(magic_is_confirmed());
  EXPECT_THAT(verify("Data --docs docs").out, HasSubstr("was not checked again"));
  EXPECT_EQ(verify("Data --docs docs --executable other.exe").code, 1);
  write("SYNTHETIC.md", "");
  EXPECT_EQ(verify("Data --docs docs").code, 1);
  report("Data --docs docs --executable game.exe");
  EXPECT_EQ(details()["provenance"]["status"], "synthetic");
  EXPECT_FALSE(magic_is_confirmed());

  sh("mkdir golden && find Data -type f | xargs sha256sum >golden/sources.sha256");
  report("Data --golden golden");
  EXPECT_TRUE(details()["provenance"]["golden"]["matches"].boolean());
  edit("golden/sources.sha256", sha256(read("Data/event/event_data.dat")), sha256(""));
  EXPECT_EQ(verify("Data --golden golden").code, 1);
  report("Data --golden golden");
  EXPECT_THAT(markdown(), HasSubstr("another hash for event/event_data.dat"));
}

TEST_F(Report, FailsOnAFactThatIsFalseWrongOrEndless) {
  const std::pair<std::string, int> failed{"failed", 1};
  const std::pair<std::string, int> untested{"not tested", 0};
  EXPECT_EQ(try_fact("select 1 from invk where id < 0 | |"), std::pair(std::string("holds"), 0));
  EXPECT_EQ(try_fact("select 1 from invk where section_index = 14 | |"), failed);
  EXPECT_EQ(try_fact("select 1 from invk where section = 'gone' | |"), failed);
  EXPECT_EQ(try_fact("select 1 from invk where opcode = 0x2A | |"), failed);
  EXPECT_EQ(try_fact("delete from invk | |"), failed);
  EXPECT_EQ(try_fact("with n as (select 1 from invk union all select 1 from n) select 1 from n "
                     "where 0 = (select count(1) from n) | |"),
            failed);
  EXPECT_THAT(markdown(), HasSubstr("far more steps"));
  EXPECT_EQ(try_fact("select 1 from invk where id < 0 | select 1 from invk where id < 0 |"),
            untested);
  EXPECT_EQ(try_fact("select 1 from invk | | some-edition"), untested);
}

TEST_F(Report, AFactCanLookUpEachRowsEntryWithinItsBudget) {
  fixtures::Random random(1);
  write("many.invk", fixtures::arbitrary_invk(random, 4000).bytes());
  // Without an index, this reads the whole table for each row.
  write("docs/formats/invk.md",
        "| Fact | Query |\n|---|---|\n| F | select 1 from invk a where exists "
        "(select 1 from invk b where b.entry < substr(a.entry, 1, 4)) |\n");
  EXPECT_EQ(report("many.invk --docs docs").code, 0);
  EXPECT_EQ(details()["facts"]["F"]["result"].string(), "holds");
}

TEST_F(Report, ShippedFactsCanFailAndOutliveARename) {
  write_page("`warren_report`", "`renamed`");
  EXPECT_EQ(report("Data --docs docs").code, 0);
  fixtures::Invk entry;
  fixtures::Random random(1);
  for (const int section : {14, 15})
    entry.sections[section] = {fixtures::random_condition(random, 1)};
  write("odd/chapter_1.dat", entry.bytes());
  write("odd/WarrenReport.dat", entry.bytes());
  EXPECT_EQ(report("odd --json").problems("verdict"), std::vector<std::string>(2, "fact_failed"));

  // The game runs section 14 for one entry only, but nothing says that no other holds children.
  entry.sections[15].clear();
  write("usual/chapter_1.dat", entry.bytes());
  EXPECT_EQ(report("usual").code, 0);
}

TEST_F(Report, VerifyNamesTheSourceTableOrResultThatDiffers) {
  ASSERT_EQ(report().code, 0);
  const std::string original = read(json_file);
  write_page("Nothing was tried in the game.", details()["about"]["method"].string());
  const Ran noted = sh("SOURCE_DATE_EPOCH=0 tor report Data --docs docs --verify " + json_file);
  EXPECT_EQ(noted.code, 0) << noted;
  EXPECT_THAT(noted.out, HasSubstr("note: the report's date is 2026-10-13"));
  EXPECT_EQ(tor("report --docs docs --expect invk=21 --check " + json_file).code, 0);
  EXPECT_EQ(tor("report --expect invk=22 --check " + json_file).code, 1);

  write_page("| guess | MAP, Asvel |", "| confirmed | MAP, Asvel |");
  for (const Ran& ran :
       {verify("Data --docs docs"), tor("report --docs docs --check " + json_file)}) {
    EXPECT_EQ(ran.code, 1);
    EXPECT_THAT(ran.out, HasSubstr("table invk: sections"));
  }
  for (const auto& [from, to] :
       std::map<std::string, std::string>{{R"("occurrences":21)", R"("occurrences":22)"},
                                          {R"("unidentified")", R"("identified")"},
                                          {R"("not run")", R"("passed")"},
                                          {R"("PASSED")", R"("WARNED")"},
                                          {R"("codec_sha256": ")", R"("codec_sha256": "0)"},
                                          {R"("sha256": ")", R"("sha256": "0)"}}) {
    write(json_file, original);
    edit(json_file, from, to);
    EXPECT_EQ(verify().code, 1) << to;
    EXPECT_EQ(tor("report --check " + json_file).code, 1) << to;
  }
  write(json_file, original);
  write("Data/event/chapter/chapter_1.dat", read("Data/event/chapter/chapter_4.dat"));
  EXPECT_THAT(verify().out, HasSubstr("source event/chapter/chapter_1.dat, sha256"));
  ASSERT_EQ(tor("report Data --out later --since " + json_file).code, 0);
  EXPECT_THAT(sh("cat later/*.md").out,
              HasSubstr("- 1 source changed (event/chapter/chapter_1.dat)"));

  edit(json_file, R"("format_version": 2)", R"("format_version": 3)");
  EXPECT_THAT(verify().err, HasSubstr("use a newer tor"));
  write(json_file, "{}");
  EXPECT_EQ(tor("report --check " + json_file).code, 2);
}

TEST_F(Report, VerifyUsesTheRecordedOptions) {
  add_fixture("modded/editor-padded-sections.dat");
  ASSERT_EQ(report("modded --tolerant --format invk").code, 0);
  EXPECT_THAT(markdown(), HasSubstr("No entry offered a place to try"));
  EXPECT_THAT(markdown(), HasSubstr("read by its offsets"));
  EXPECT_EQ(statement()["predicate"]["result"], "WARNED");
  EXPECT_EQ(statement()["predicate"]["warnedTests"].dump(),
            R"(["required entries","no entry needed --tolerant"])");
  EXPECT_THAT(details()["untried_tests"].dump(), HasSubstr("probe: invk."));
  EXPECT_EQ(verify("modded --allow report.warned").code, 0);
}

TEST_F(Report, VerifyShowsTheCommandThatGaveOtherResults) {
  write("Data/event/old.bak", read("Data/event/event_data.dat"));
  ASSERT_EQ(report("Data --exclude old.bak").code, 0);
  EXPECT_THAT(verify("Data").out,
              HasSubstr("made by tor report --review R36 Data --exclude old.bak"));
  EXPECT_EQ(verify("Data --exclude old.bak").code, 0);
}

TEST_F(Report, CapsItsByteMaps) {
  fixtures::Random random(2);
  write("many/big.invk", fixtures::arbitrary_invk(random, 3000).bytes());
  for (int copy = 0; copy < 60; ++copy)
    write(fmt::format("many/e{}.invk", copy), fixtures::Invk().bytes());
  ASSERT_EQ(report("many").code, 0);
  EXPECT_NE(html().find("the first 48 of 61 entries"), std::string::npos);
  EXPECT_NE(html().find(" to a cell"), std::string::npos);
  EXPECT_LT(html().size(), 500'000U);
}

TEST(ReportShortForm, JoinsOnlyNeighbours) {
  EXPECT_EQ(report::short_form("f", {"#1", "#2", "#4", "#5#0", "#5#1", "#6"}),
            "f#1-#2, #4, #5#0-#5#1, #6");
  EXPECT_EQ(report::short_form("f", {""}), "f");
}

/// It knows its edition and has a view, but its decoder does not enforce its rule.
class Lax final : public Format {
 public:
  static const FormatInfo& lax_info() {
    static const FormatInfo info{.name = "lax", .rules = {"lax.magic"}, .load = load_format<Lax>};
    return info;
  }
  explicit Lax(const Spec& /*spec*/) : Format(lax_info()) {}

  Match recognise(const Candidate& /*candidate*/) const override { return Match::by_content; }
  std::size_t decode(Decoder& in) const override {
    in.identify("first-edition");
    in.carry("data", in.remaining());
    return in.offset();
  }
  void encode(Encoder& out) const override { out.bytes(out.carried("data")); }
  std::optional<Bytes> probe(Rule /*rule*/, const Node& /*node*/) const override { return Bytes(); }
  std::vector<std::string> view(const Surroundings& /*around*/) const override { return {"<#.#>"}; }
};

TEST_F(Report, FailsWhenDamageIsAcceptedAndShowsViewsOnlyOnRequest) {
  std::vector<const FormatInfo*> formats = built_in_formats();
  formats.push_back(&Lax::lax_info());
  Workspace workspace = Workspace::open();
  workspace.registry = std::make_shared<Registry>(std::vector<PageText>(), formats);
  write("in/x", "content");
  for (const bool with_content : {false, true}) {
    const Outcome outcome = report::write_report(
        workspace, {{dir / "in"}},
        {.out = dir / "out", .review = "R", .include_content = with_content, .force = true});
    ASSERT_EQ(outcome.problems.size(), 1U);
    EXPECT_THAT(outcome.problems[0].text(), HasSubstr("the damaged x was accepted"));
    EXPECT_EQ(outcome.json["provenance"]["status"], "identified");
    EXPECT_EQ(sh("grep -F '&lt;#.#&gt;' out/*.html").code, with_content ? 0 : 1);
  }
}

/// Reads the layout of the page in a frame, as Chromium computed it.
constexpr const char* inspector = R"html(<!DOCTYPE html><pre id="out"></pre>
<iframe src="reports/2026-10-13-R36.html" width="360" height="800" onload="
  const page = contentDocument, style = one => getComputedStyle(page.querySelector(one));
  const fields = [...page.querySelectorAll('details[open] .map path')];
  page.querySelectorAll('details').forEach(one => one.open = true);
  out.textContent = [
    'stamp ' + page.querySelector('.stamp').innerText,
    'theme ' + (parseInt(style('body').backgroundColor.slice(4)) > 128 ? 'light' : 'dark'),
    'sideways ' + (page.documentElement.scrollWidth > contentWindow.innerWidth),
    'cut ' + [...page.querySelectorAll('.scroll, summary, .coverage')].filter(
        one => one.scrollWidth > one.clientWidth).length,
    'maps ' + [...page.querySelectorAll('details')].find(one => one.querySelector('.map') &&
        one.querySelector('b').textContent == 'invk').querySelectorAll('.map').length,
    'invisible ' + fields.filter(one => one.getBoundingClientRect().width == 0).length,
    'colours ' + (style('.map .confirmed').stroke != style('.map .likely').stroke),
    'outside ' + page.querySelectorAll('script, link, [src], [href]:not([href^=\'#\'])').length,
  ].join(', ')"></iframe>)html";

TEST_F(Report, HtmlWorksOfflineInChromium) {
  if (sh("command -v chromium").code != 0) GTEST_SKIP() << "chromium is not on PATH";
  ASSERT_EQ(report().code, 0);
  write("inspector.html", inspector);
  const std::string chromium = fmt::format(
      "timeout 300 chromium --headless --disable-gpu --disable-quic --no-first-run "
      "--disable-background-networking --disable-component-update --disable-sync "
      "--user-data-dir=profile {}",
      geteuid() == 0 ? "--no-sandbox " : "");
  for (const auto& [theme, scheme] : {std::pair{"light", 1}, {"dark", 0}}) {
    const Ran ran = sh(fmt::format(
        "{} --allow-file-access-from-files --blink-settings=preferredColorScheme={} --dump-dom {}",
        chromium, scheme, quoted_path("file://" + (dir / "inspector.html").string())));
    EXPECT_THAT(ran.out,
                HasSubstr(fmt::format("stamp PASSED, theme {}, sideways false, cut 0, maps 21, "
                                      "invisible 0, colours true, outside 0",
                                      theme)));
  }
  sh(chromium + "--print-to-pdf=report.pdf " +
     quoted_path("file://" + (dir / stem).string() + ".html"));
  EXPECT_TRUE(read("report.pdf").starts_with("%PDF"));
}

}  // namespace
}  // namespace tor::test
