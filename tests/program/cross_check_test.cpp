// Runs the example codec, and broken versions of it.

#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using ::testing::AllOf;
using ::testing::Each;

class CrossCheck : public ProgramTest {
 protected:
  CrossCheck() {
    for (const char* file : {"examples/invk.py", "formats/invk.md", "formats/task.md"})
      write(file, read(source_dir / "docs" / file));
    fixtures::Invk invk;
    invk.sections[1] = {{6,
                         {{.op = &fixtures::opcode("all_of"), .value = 1},
                          {&fixtures::opcode("weather"), {}, 2, 4}}}};
    write("in/a.dat", fixtures::game_file(fixtures::pakd({"text", invk.bytes()})));
  }

  Ran run(const std::string& arguments) const {
    return tor("cross-check in --format invk --json " + arguments);
  }

  Ran run_broken(const std::string& from, const std::string& to) const {
    edit("examples/invk.py", from, to);
    Ran ran = run(example);
    EXPECT_EQ(ran.code, 1) << ran;
    return ran;
  }

  /// "rows bytes probes"
  static std::string scores(const Ran& ran) {
    const Json json = ran.json();
    const auto score = [&](const char* check, const char* passed) {
      return json[check][passed].dump() + '/' + json[check]["total"].dump();
    };
    return score("rows", "equal") + ' ' + score("bytes", "rebuilt") + ' ' +
           score("probes", "refused");
  }

  /// A command that decodes and encodes the one entry well, and does `otherwise` with each probe.
  std::string on_probes(const std::string& otherwise) const {
    if (!has("rows")) {
      tor_ok("export in --out rows");
      sh("python3 examples/invk.py encode invk <rows/a.dat/1.invk/rows.jsonl >entry");
    }
    write("stub",
          "if [ $1 = encode ]; then cat entry; elif cmp -s - entry; then "
          "cat rows/a.dat/1.invk/rows.jsonl; else " +
              otherwise + "; fi");
    return "-- sh stub";
  }

  /// Past any version manager's wrapper, which would take most of each run's time.
  const std::string python = R"sh(-- "$(python3 -c 'import sys; print(sys.executable)')" -S )sh";
  const std::string example = python + "examples/invk.py";
};

TEST_F(CrossCheck, TheExamplePassesOnEveryOpcode) {
  write("in/all.invk", fixtures::all().files.at("every-opcode/all.invk"));
  const Ran ran = run("--junit out.xml --expect invk=2 " + example);
  EXPECT_EQ(ran.code, 0) << ran;
  EXPECT_THAT(scores(ran), ::testing::StartsWith("2/2 2/2 "));
  const Json json = ran.json();
  EXPECT_EQ(json["probes"]["rules"].object().size(), 9U);
  for (const auto& [rule, score] : json["probes"]["rules"].object())
    EXPECT_GT(score["refused"].count(), 0U) << rule;
  EXPECT_THAT(read("out.xml"), AllOf(HasSubstr("name=\"a.dat#1\""), HasSubstr("failures=\"0\"")));
}

TEST_F(CrossCheck, AWrongRowIsNamedByEntryRowAndField) {
  const Ran ran = run_broken("CMPS[value] if", "CMPS[value - 1] if");
  EXPECT_EQ(scores(ran), "0/1 1/1 9/9");
  EXPECT_THAT(ran.problems("entry"), ElementsAre("a.dat#1"));
  EXPECT_THAT(ran.problems("place"), ElementsAre("attack_turn_start id 6 step 1"));
  EXPECT_THAT(ran.problems("field"), ElementsAre("cmp"));
  EXPECT_THAT(ran.problems("message"), ElementsAre("< -> !="));
}

TEST_F(CrossCheck, WrongBytesAreNamedByField) {
  const Ran ran = run_broken(R"(pack("u16", row["id"]))", R"(pack("u16", 7))");
  EXPECT_EQ(scores(ran), "1/1 0/1 9/9");
  EXPECT_THAT(ran.problems("verdict"), ElementsAre("bytes_differ"));
  EXPECT_THAT(ran.problems("message"), ElementsAre("6 -> 7"));
}

TEST_F(CrossCheck, ALenientDecoderIsNamedByItsRule) {
  const Ran ran = run_broken(R"(require(source.take(2) == END, "padding"))", "source.take(2)");
  EXPECT_EQ(scores(ran), "1/1 1/1 8/9");
  EXPECT_THAT(ran.problems("verdict"), ElementsAre("lenient"));
  EXPECT_THAT(ran.problems("rule"), ElementsAre("invk.padding"));
}

TEST_F(CrossCheck, APythonExceptionIsNoRefusalThoughItExitsWithOne) {
  const Ran ran = run_broken(R"(require(opcode in OPCODES, "opcode"))", "pass");
  EXPECT_EQ(scores(ran), "1/1 1/1 8/9");
  EXPECT_THAT(ran.problems("verdict"), ElementsAre("command_failed"));
  EXPECT_THAT(ran.problems("details"), ElementsAre(HasSubstr("KeyError")));
}

TEST_F(CrossCheck, NoCrashFloodOrRubbishCountsAsARefusal) {
  EXPECT_EQ(scores(run(on_probes("exit 1"))), "1/1 1/1 9/9");
  const std::vector<std::pair<std::string, std::string>> faults{
      {"kill -KILL $$", "crashed with signal 9"},
      {"exit 3", "exited with 3"},
      {R"(echo 'Exception in thread "main" java.lang.Error' >&2; exit 1)", "did not catch"},
      {"echo 'Node.js v20.20.2' >&2; exit 1", "did not catch"},
      {"echo 'Unhandled Exception:' >&2; exit 1", "did not catch"},
      {"head -c 20000000 /dev/zero; exit 1", "flooded its standard output"},
      {"echo oops; exit 1", "printed rubbish"},
      {"echo oops", "printed rubbish"}};
  for (const auto& [fault, message] : faults) {
    const Ran ran = run(on_probes("echo last words >&2; " + fault));
    EXPECT_EQ(ran.code, 1) << fault;
    EXPECT_EQ(scores(ran), "1/1 1/1 0/9") << fault;
    EXPECT_THAT(ran.problems("verdict"), Each("command_failed"));
    EXPECT_THAT(ran.problems("message"), Each(HasSubstr(message)));
    EXPECT_THAT(ran.problems("details"), Each(HasSubstr("stderr: last words")));
  }
  const Ran group =
      run(on_probes(R"(exec python3 -c 'raise ExceptionGroup("a", [IndexError()])')"));
  EXPECT_EQ(scores(group), "1/1 1/1 0/9");
  EXPECT_THAT(group.problems("message"), Each(HasSubstr("did not catch")));
}

TEST_F(CrossCheck, AnEntryWithLayoutNotesMayComeBackInStockLayout) {
  write("in/gap.invk", fixtures::all().files.at("malformed/bad-gap-after-header.invk"));
  const std::string command = "cross-check in/gap.invk --format invk --tolerant --json " + example;
  const Json stock = tor(command).json();
  EXPECT_EQ(stock["bytes"]["rebuilt"].count(), 1U);
  EXPECT_EQ(stock["bytes"]["in_stock_layout"].count(), 1U);
  edit("examples/invk.py", R"(pack("u16", row["id"]))", R"(pack("u16", 77))");
  EXPECT_EQ(tor(command).json()["bytes"]["rebuilt"].count(), 0U);
}

TEST_F(CrossCheck, InnerEntriesAndKeptBytesAreGivenToEncodeAndComparedIfPrinted) {
  for (const auto& [format, key] : {std::pair("pakd", "_entry"), std::pair("zip", "_bytes")}) {
    const auto decoding_with = [&](const std::string& decode) {
      write("stub", "if [ $1 = encode ]; then cat >given; else " + decode + "; fi");
      return tor(std::string("cross-check in --json --format ") + format + " -- sh stub");
    };
    decoding_with("exit 1");
    write("rows", read("given"));
    EXPECT_THAT(read("rows"), HasSubstr(key));
    EXPECT_THAT(scores(decoding_with("cat rows")), ::testing::StartsWith("1/1 "));
    EXPECT_THAT(scores(decoding_with("grep -v hex rows")), ::testing::StartsWith("1/1 "));
    const Ran ran = decoding_with(R"(sed 's/"hex":"/&00/' rows)");
    EXPECT_THAT(scores(ran), ::testing::StartsWith("0/1 "));
    EXPECT_THAT(ran.problems("field"), Contains(HasSubstr(key)));
  }
}

TEST_F(CrossCheck, AHangIsStoppedWithItsChildren) {
  // The child holds the lock for as long as it lives.
  const Ran ran = run("--timeout 0.2 -- sh -c 'flock lock sleep 600 & wait'");
  EXPECT_EQ(scores(ran), "0/1 0/1 0/0");
  EXPECT_THAT(ran.problems("message"), ElementsAre(HasSubstr("decode did not end within 0.2 s"),
                                                   HasSubstr("encode did not end")));
  EXPECT_EQ(sh("flock --timeout 60 lock true").code, 0);
}

TEST_F(CrossCheck, RefusingEverythingEarnsNoProbe) {
  const Ran ran = run("-- false");
  EXPECT_EQ(scores(ran), "0/1 0/1 0/0");
  EXPECT_THAT(ran.problems("verdict"), ElementsAre("wrongly_refused", "wrongly_refused"));
}

TEST_F(CrossCheck, AnEntryThatTorRefusesIsAProbe) {
  write("in/bad.invk", fixtures::all().files.at("malformed/bad-opcode.invk"));
  const Ran ran = tor("cross-check in/bad.invk --format invk --json -- true");
  EXPECT_THAT(ran.problems("verdict"), ElementsAre("refused", "lenient"));
  EXPECT_THAT(ran.problems("rule"), Each("invk.opcode"));
}

TEST_F(CrossCheck, TheCommandGetsItsWordsAsTheyAreAndMustExist) {
  run("-- sh -c 'printf \"%s|\" \"$@\" >>words; false' sh '$HOME; *' --help --");
  EXPECT_EQ(read("words"), "$HOME; *|--help|--|decode|invk|$HOME; *|--help|--|encode|invk|");
  for (const char* arguments : {"-- ./absent", "", "--rows in -- true", "--timeout 0 -- true"})
    EXPECT_EQ(run(arguments).code, 2) << arguments;
  EXPECT_THAT(tor("cross-check in --format task --json -- true").problems("verdict"),
              ElementsAre("nothing_verified"));
}

TEST_F(CrossCheck, ComparesFilesOfRowsAndMissesNoEntry) {
  for (const auto& [path, rows] : fixtures::all().rows) {
    if (path.starts_with("Data/")) write("mine/" + path.substr(5), rows);
  }
  const std::string command = "cross-check Data --format invk --rows mine";
  EXPECT_THAT(tor_ok(command + " --strict").out, HasSubstr("21/21 invk entries have rows equal"));
  fs::rename(dir / "mine/event/event_data.dat/7.invk", dir / "mine/event/event_data.dat/70.invk");
  edit("mine/event/chapter/chapter_1.dat/1.invk/rows.jsonl", R"("child":0,)", R"("child":9,)");
  edit("mine/event/chapter/chapter_4.dat/1.invk/rows.jsonl", R"("op":")", R"("op":"x)");
  const Ran ran = tor(command + " --json");
  EXPECT_EQ(ran.json()["rows"]["equal"].count(), 18U);
  EXPECT_THAT(ran.problems("verdict"), ElementsAre("rows_differ", "rows_differ", "rows_missing"));
  EXPECT_THAT(ran.problems("field"), ElementsAre("child", "op"));
  EXPECT_THAT(ran.err, HasSubstr("70.invk: passed over"));
}

TEST_F(CrossCheck, TheIndependentSampleRowsAgree) {
  const fs::path samples = samples_dir / "tactics-ogre";
  if (!exists(samples)) GTEST_SKIP() << "no " << samples;
  EXPECT_THAT(tor_ok("cross-check --format invk " + quoted_path(samples / "Data") + " --rows " +
                     quoted_path(samples / "expected"))
                  .out,
              HasSubstr("21/21"));
}

TEST_F(CrossCheck, JudgesACodecOfAFormatThatOnlyAPageDescribes) {
  write("docs/formats/bags.md", R"(## Header
| Offset | Size | Type | Name | Value |
|---|---|---|---|---|
| 0 | 4 | raw[4] | `magic` | "BAGS" |
| 4 | 1 | u8 | `owner` | |
| 5 | | Bag[2] | `bags` | |

## Bag
| Offset | Size | Type | Name |
|---|---|---|---|
| 0 | 1 | u8 | `count` |
| 1 | | Coin[count] | `coins` |

## Coin
| Offset | Size | Type | Name |
|---|---|---|---|
| 0 | 1 | u8 | `worth` |
)");
  write("in/a.bags", "BAGS\x07\x02\x0A\x0B\x01\x0C");
  write("bags.py", R"(import json, sys
if sys.argv[1] == "encode":
    rows = [json.loads(line) for line in sys.stdin]
    out = b"BAGS" + bytes(row["owner"] for row in rows if "owner" in row)
    for bag in range(2):
        coins = [row["worth"] for row in rows if "worth" in row and row["bag"] == bag]
        out += bytes([len(coins)] + coins)
    sys.stdout.buffer.write(out)
    sys.exit()
data = sys.stdin.buffer.read()
if len(data) < 5 or data[:4] != b"BAGS": sys.exit(1)
rows = [{"_table": "header"}, {"owner": data[4]}, {"_table": "bag"}, {}, {}, {"_table": "coin"}]
at = 5
for bag in range(2):
    if at >= len(data) or at + 1 + data[at] > len(data): sys.exit(1)
    rows += [{"bag": bag, "worth": worth} for worth in data[at + 1:at + 1 + data[at]]]
    at += 1 + data[at]
for row in rows: print(json.dumps(row))
)");
  const std::string command =
      "cross-check in --format bags --docs docs --json " + python + "bags.py";
  EXPECT_EQ(scores(tor_ok(command)), "1/1 1/1 2/2");
  // Every cell is right but the one that says whose coin it is.
  edit("bags.py", R"({"bag": bag,)", R"({"bag": 0,)");
  const Ran ran = tor(command);
  EXPECT_EQ(scores(ran), "0/1 1/1 2/2") << ran;
}

}  // namespace
}  // namespace tor::test
