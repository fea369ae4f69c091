#include "codec/base/text.hpp"
#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "harness/store/golden/record.hpp"
#include "harness/store/layers.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

/// Runs with a full golden set, and with one of hashes only.
class Gate : public ProgramTest, public ::testing::WithParamInterface<bool> {
 protected:
  Gate() {
    invk.sections[1] = {{6,
                         {{.op = &fixtures::opcode("all_of"), .value = 1},
                          {&fixtures::opcode("weather"), {}, 2, 4}}}};
    write("in/sub/a.dat",
          fixtures::game_file(fixtures::pakd({invk.bytes(), invk.bytes(), "private text"})));
    write("in/bad.invk", fixtures::all().files.at("malformed/bad-opcode.invk"));
    write("in/notes\\ é.txt", "of no known format");
    tor_ok(std::string("accept in --golden g") + (hashes_only() ? " --hashes-only" : ""));
  }

  static bool hashes_only() { return GetParam(); }

  std::vector<std::string> verdicts(const std::string& flags = {}) const {
    const Ran ran = tor("gate in --golden g --json" + flags);
    const std::vector<std::string> found = ran.problems("verdict");
    EXPECT_EQ(ran.code, found.empty() ? 0 : 1) << ran;
    return found;
  }

  std::string docs_with(const std::string& page, const std::string& from,
                        const std::string& to) const {
    remove_all(dir / "docs");
    write("docs/formats/" + page + ".md", page_with(page, from, to).text);
    return " --docs docs";
  }

  std::string swapped_operands() const {
    return docs_with("task", "`weather` | cmp:u8 value:u8", "`weather` | value:u8 cmp:u8");
  }

  fixtures::Invk invk;
};

TEST_P(Gate, PassesWritesNothingAndSurvivesCrlf) {
  const auto accepted = snapshot("g");
  EXPECT_THAT(verdicts(), IsEmpty());
  EXPECT_EQ(sh("cd in && sha256sum -c --strict ../g/sources.sha256").code, 0);
  EXPECT_THAT(tor_ok("accept in --golden g --jobs 1").out, HasSubstr("nothing changed"));
  EXPECT_TRUE(snapshot("g") == accepted);
  sh("find g -type f -exec sed -i 's/$/\\r/' {} +");
  EXPECT_THAT(verdicts(), IsEmpty());
}

TEST_P(Gate, ReportsEachChangeOfSourceOnce) {
  invk.sections[1][0].id = 7;
  write("in/sub/a.dat", fixtures::game_file(fixtures::pakd({invk.bytes(), invk.bytes()})));
  fs::rename(dir / "in/bad.invk", dir / "in/moved.invk");
  EXPECT_THAT(verdicts(), ElementsAre("source_new", "source_changed", "source_missing"));
  EXPECT_THAT(
      tor_ok("accept in --golden g").out,
      ::testing::AllOf(HasSubstr("added moved.invk"), HasSubstr("bytes_changed sub/a.dat#0"),
                       HasSubstr("removed bad.invk")));
  EXPECT_THAT(verdicts(), IsEmpty());
  EXPECT_FALSE(has("g/files/bad.invk"));
}

TEST_P(Gate, CatchesAFaultThatARoundTripCannot) {
  const std::string docs = swapped_operands();
  tor_ok("round-trip in/sub" + docs);
  EXPECT_THAT(verdicts(docs), ::testing::AllOf(Not(IsEmpty()), ::testing::Each("rows_changed")));
  const std::string out = tor("gate in --golden g" + docs).out;
  EXPECT_EQ(out.find("sub/a.dat#0 attack_turn_start id 6 step 1 value: 4 -> 2") == out.npos,
            hashes_only())
      << out;
}

TEST_P(Gate, ADecoderThatTurnsLenientOrStrictFails) {
  EXPECT_THAT(verdicts(docs_with("task", "| `0x30` |",
                                 "| `0x2a` | action | `new` | | | guess | me | |\n| `0x30` |")),
              ElementsAre("verdict_changed"));
  EXPECT_THAT(verdicts(docs_with("task", "| `0x46` |", "| `0x2b` |")),
              ElementsAre("verdict_changed", "verdict_changed"));
}

TEST_P(Gate, WhatWasCarriedMayBeDecodedButNotRefusedAndMustStayDecoded) {
  // Recording one format stands in for a codec that knew no other.
  const auto accept_knowing_only_pakd = [&](const Blob& entry) {
    remove_all(dir / "h");
    write("one/a.pack", fixtures::pakd({entry}, {}, fixtures::Padding::none));
    write("one/loose", entry);
    tor_ok(std::string("accept one --golden h --format pakd") +
           (hashes_only() ? " --hashes-only" : ""));
    Records records = parse_records(read_file(dir / "h/entries.jsonl"), "entries.jsonl");
    for (auto& [name, record] : records) record.options = Json::Object();
    write("h/entries.jsonl", records_text(records));
  };
  accept_knowing_only_pakd(invk.bytes());
  EXPECT_EQ(tor_ok("gate one --golden h --json").json()["now_decoded"].dump(),
            R"(["a.pack#0","loose"])");

  accept_knowing_only_pakd(read("in/bad.invk"));
  EXPECT_THAT(tor("gate one --golden h --json").problems("verdict"),
              ElementsAre("verdict_changed", "verdict_changed"));

  Records records = parse_records(read_file(dir / "g/entries.jsonl"), "entries.jsonl");
  records.at("sub/a.dat").options.set("format", "pakd");
  write("g/entries.jsonl", records_text(records));
  EXPECT_THAT(verdicts(), ElementsAre("verdict_changed", "verdict_changed"));
}

TEST_P(Gate, ARenameIsOnlyANote) {
  for (const auto& [page, from] :
       {std::pair("invk", "attack_turn_start"), std::pair("task", "weather")}) {
    const Ran ran =
        tor_ok("gate in --golden g" + docs_with(page, std::string("`") + from + '`', "`other`"));
    EXPECT_THAT(ran.out, HasSubstr("note: names were renamed in 2 entries"));
    EXPECT_THAT(ran.out, HasSubstr(std::string(from) + " -> other"));
  }
}

TEST_P(Gate, AcceptsOneEntryWithoutTheOthers) {
  const std::string docs = swapped_operands();
  EXPECT_THAT(tor_ok("accept in --golden g --only 'sub/a.dat#1'" + docs).out,
              HasSubstr("rows_changed sub/a.dat#1"));
  EXPECT_THAT(tor("gate in --golden g --json" + docs).problems("entry"),
              ::testing::AllOf(Not(IsEmpty()), ::testing::Each("sub/a.dat#0")));
  tor_ok("accept in --golden g --only sub/a.dat" + docs);
  EXPECT_THAT(verdicts(docs), IsEmpty());
  EXPECT_EQ(tor("accept in --golden g --only sub/a.dat#9").code, 2);
  EXPECT_THAT(tor("accept in --golden g --only sub/b.dat").err,
              HasSubstr("did you mean \"sub/a.dat\"?"));
}

TEST_P(Gate, ChecksPartOfTheRootAndSaysSo) {
  fs::remove(dir / "in/bad.invk");
  EXPECT_THAT(tor_ok("gate in/sub --golden g").out,
              HasSubstr("only part of the root was checked: 1 of the set's 3 files"));
  tor_ok("accept in/sub --golden g");
  EXPECT_THAT(verdicts(), ElementsAre("source_missing"));
}

TEST_P(Gate, ChecksOneFormatOfAWholeSetAndSaysSo) {
  tor_ok(std::string("accept Data --golden whole") + (hashes_only() ? " --hashes-only" : ""));
  const Ran ran = tor_ok("gate Data --golden whole --format invk");
  EXPECT_THAT(ran.out, HasSubstr("only invk and its containers were checked; 1 file held none"));
  EXPECT_THAT(ran.out, HasSubstr("gate passed: 11/11 files match their goldens (54 layers"));
  for (const char* format : {"task", "pgrs", "xlce", "filetable", "pakd", "zip", "obfuscation"})
    tor_ok(std::string("gate Data --golden whole --format ") + format);
  EXPECT_EQ(tor("gate Data --golden whole --format bram").code, 1);

  const std::string docs = swapped_operands();
  EXPECT_THAT(verdicts(docs + " --format invk"), Contains("rows_changed"));
  EXPECT_THAT(verdicts(docs + " --format pakd"), IsEmpty());
}

TEST_P(Gate, SaysThatASetHoldsOneFormatUntilItIsWidened) {
  remove_all(dir / "g");
  tor_ok(std::string("accept in --golden g --format pakd") +
         (hashes_only() ? " --hashes-only" : ""));
  EXPECT_THAT(tor_ok("gate in --golden g" + swapped_operands()).out,
              HasSubstr(R"(the set records the options {"format":"pakd"} for 3 files)"));
  tor_ok("accept in --golden g");
  EXPECT_THAT(verdicts(swapped_operands()), Contains("rows_changed"));
}

TEST_P(Gate, RenamingASheetIsOnlyANote) {
  tor_ok(std::string("accept Data --golden whole") + (hashes_only() ? " --hashes-only" : ""));
  const std::string docs = docs_with("xlce", "## Messages", "## Lines");
  edit("docs/formats/xlce.md", "| Messages |", "| Lines |");
  const Ran ran = tor_ok("gate Data --golden whole" + docs);
  EXPECT_THAT(ran.out, HasSubstr("note: names were renamed"));
  EXPECT_THAT(ran.out, HasSubstr("table xlce_messages -> xlce_lines"));
}

TEST_P(Gate, AnyDamagedOrMissingGoldenFileFails) {
  const auto damaged = ::testing::AllOf(Not(IsEmpty()), ::testing::Each("golden_damaged"));
  for (const auto& [path, text] : snapshot("g")) {
    SCOPED_TRACE(path);
    if (!text.empty()) {
      write("g/" + path, text.substr(0, text.size() / 2));
      EXPECT_THAT(verdicts(), damaged);
    }
    fs::remove(dir / "g" / path);
    EXPECT_THAT(verdicts(), damaged);
    write("g/" + path, text);
  }
  edit("g/entries.jsonl", "\"verdict\":\"refused\"", "\"verdict\":\"identical\"");
  EXPECT_THAT(verdicts(), ElementsAre("golden_damaged"));
  sh("rm -r g/*");
  EXPECT_THAT(verdicts(), ElementsAre("golden_damaged"));
  sh("rmdir g");
  EXPECT_THAT(verdicts(), ElementsAre("golden_damaged"));
}

TEST_P(Gate, ANewerSetIsNeitherGatedNorReplaced) {
  edit("g/golden.json", R"("format_version": 2)", R"("format_version": 3)");
  const auto newer = snapshot("g");
  const Ran gated = tor("gate in --golden g");
  EXPECT_EQ(gated.code, 1);
  EXPECT_THAT(gated.out, HasSubstr("use a newer tor"));
  const Ran accepted = tor("accept in --golden g --force");
  EXPECT_EQ(accepted.code, 2);
  EXPECT_THAT(accepted.err,
              ::testing::AllOf(HasSubstr("use a newer tor"), Not(HasSubstr("remove it"))));
  EXPECT_TRUE(snapshot("g") == newer);
}

TEST_P(Gate, AcceptSaysWhenItMendsDamagedRows) {
  fs::remove(dir / "g/files/sub/a.dat/0.invk.txt");
  EXPECT_THAT(
      tor_ok("accept in --golden g").out,
      HasSubstr(hashes_only() ? "nothing changed" : "rewrote the damaged goldens of sub/a.dat"));
  EXPECT_THAT(verdicts(), IsEmpty());
}

TEST_P(Gate, HashesOnlyLeavesNoContentAndStaysSo) {
  tor_ok("accept in/sub --golden g --hashes-only --allow accept.drops_content");
  tor_ok("accept in --golden g");
  EXPECT_EQ(sh("ls g").out, "entries.jsonl\ngolden.json\nsources.sha256\ntables.json\n");
  // The tables are those of the pages, whatever the entries hold.
  write("other/a.dat", fixtures::game_file(fixtures::pakd({fixtures::Invk().bytes()})));
  tor_ok("accept other --golden h --hashes-only");
  EXPECT_EQ(read("g/tables.json"), read("h/tables.json"));
  EXPECT_EQ(sh("grep -rE 'weather|attack_turn|private|002a' g --exclude=tables.json | grep -v "
               "'\"bytes\"'")
                .out,
            "");
}

TEST_P(Gate, WritesJunitAndReportsToGithubWithinItsLimits) {
  for (int copy = 0; copy < 12; ++copy)
    write("in/<&\"\n::error%" + std::to_string(copy), invk.bytes());
  const Ran ran =
      sh("GITHUB_ACTIONS=true GITHUB_STEP_SUMMARY=summary.md tor gate in --golden g --junit "
         "out/gate.xml");
  EXPECT_EQ(ran.code, 1);
  write("log", ran.out);
  EXPECT_EQ(sh("grep -c '^::error' log").out, "10\n");
  EXPECT_THAT(ran.out, HasSubstr("::error title=tor gate%3A source_new::<&\"\\x0a::error%250"));
  EXPECT_THAT(read("summary.md"), HasSubstr("| source_new | \\<\\&\""));
  EXPECT_EQ(sh("xmllint --xpath 'concat(count(//testcase), \" \", count(//failure), \" \", "
               "//testsuite/@tests, "
               "\" \", //testsuite/@failures)' out/gate.xml")
                .out,
            "18 12 18 12\n");
  EXPECT_EQ(tor("gate nowhere --golden g --junit out/gate.xml").code, 2);
  EXPECT_THAT(read("out/gate.xml"), HasSubstr("errors=\"1\""));
}

TEST_P(Gate, JunitFailsEveryEntryThoughTheLogIsCapped) {
  write("many/a.pack", fixtures::pakd(std::vector(210, invk.bytes())));
  tor_ok(std::string("accept many --golden h") + (hashes_only() ? " --hashes-only" : ""));
  const Ran ran = tor("gate many --golden h --json --junit gate.xml" + swapped_operands());
  EXPECT_GT(ran.json()["problems_left_out"].count(), 0U);
  EXPECT_EQ(sh("xmllint --xpath 'count(//testcase[failure])' gate.xml").out, "210\n");
}

INSTANTIATE_TEST_SUITE_P(, Gate, ::testing::Bool(),
                         [](const auto& mode) { return mode.param ? "HashesOnly" : "Full"; });

TEST(CommittedGoldens, HoldTheRowsThatTheGeneratorStartedFrom) {
  // The gate holds the stored rows to these records.
  const Records records =
      parse_records(read_file(source_dir / "golden/entries.jsonl"), "entries.jsonl");
  std::size_t compared = 0;
  for (const auto& [name, bytes] : fixtures::all().files) {
    const Tree tree = decode_blob(bytes, fixture_options(name), name);
    const std::string folder = export_folder_name(name, tree.root) + '/';
    const auto found = records.find(name);
    if (found == records.end()) continue;
    const auto golden = found->second.index();
    const auto compare = [&, &file = name](const Node& node, const std::string& path,
                                           const Pieces& text) {
      const auto rows = fixtures::all().rows.find(folder + path);
      if (rows == fixtures::all().rows.end()) return;
      EXPECT_EQ(as_text(joined(text)), rows->second) << rows->first;
      EXPECT_EQ(golden.at({node.entry, node.layer})->rows, RowsHashes::of(node.content))
          << file << node.entry;
      ++compared;
    };
    write_layers(tree.root, {.hash_parts = false}, compare);
  }
  EXPECT_EQ(compared, fixtures::all().rows.size());
}

}  // namespace
}  // namespace tor::test
