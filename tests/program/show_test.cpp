// `tor show`, and what every command says of a refusal and of pages that did not apply. The files
// are written here byte by byte, so the offsets and values that are expected come from those bytes.

#include "codec/base/text.hpp"
#include "tests/support/pages.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using ::testing::AllOf;
using ::testing::ContainsRegex;
using ::testing::Not;

class Show : public ProgramTest {
 protected:
  Show() {
    page(R"(#Root
      0~4~raw[4]~magic~"ZZZZ"
      next~rest~Word[]~words
      #Word
      next~~u8 as Kinds~kind
      next~~u8~length
      next~~char[length]~text
      next~~u16 if kind == 1~weight
      =Kinds
      0~plain
      1~heavy)");
    write("a.bin", "ZZZZ" + blob_of("01 01'a' 0700  00 02 FF FE"));
    write("cut.bin", "ZZZZ" + blob_of("01 01'a' 0700  01 09'bc'"));
  }

  void page(std::string_view brief) const { write("pages/formats/t.md", brief_page(brief).text); }
  Ran show(const std::string& arguments) const { return tor("show --docs pages " + arguments); }
  std::string tree(const std::string& arguments) const {
    return show("--json " + arguments).json()["tree"].dump();
  }
};

TEST_F(Show, PrintsATreeWithOffsetsAndSizes) {
  EXPECT_THAT(show("a.bin").out, HasSubstr(R"(
00000000       4  magic: 5A 5A 5A 5A (derived)
00000004       9  words: 2 items
00000004       5    [0]
00000004       1      kind: heavy
00000005       1      length: 1 (derived)
00000006       1      text: "a"
00000007       2      weight: 7
00000009       4    [1]
00000009       1      kind: plain
0000000a       1      length: 2 (derived)
0000000b       2      text: {"hex":"fffe"}
                      weight: absent
)"));
}

TEST_F(Show, JsonHasEveryFieldAsExportsWriteIt) {
  EXPECT_EQ(tree("a.bin"),
            R"({"magic":"5a5a5a5a","words":[{"kind":"heavy","length":1,"text":"a","weight":7},)"
            R"({"kind":"plain","length":2,"text":{"hex":"fffe"},"weight":null}]})");
  EXPECT_EQ(tree("a.bin --at 'words[0].weight'"), "7");

  page("#Root\n0~4~raw[4]~magic~\"ZZZZ\"\nnext~~u64~big\nnext~~f32~zero\nnext~~f32~endless");
  write("n.bin", "ZZZZ" + blob_of("FFFFFFFFFFFFFFFF 00000080 0000807F"));
  EXPECT_THAT(show("n.bin --json").out,
              HasSubstr(R"("big":"18446744073709551615","zero":-0.0,"endless":"inf"})"));
}

TEST_F(Show, HasNoCellForAFieldThatItCouldNotRead) {
  EXPECT_EQ(tree("cut.bin"),
            R"({"magic":"5a5a5a5a","words":[{"kind":"heavy","length":1,"text":"a","weight":7},)"
            R"({"kind":"heavy","length":9}]})");
  const Ran ran = show("cut.bin");
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.out,
              HasSubstr("text: refused  <- t.truncated\n0000000b       2  (not read): 62 63\n"));
}

TEST_F(Show, ANestedEntryIsItsOwnTreeOrItsBytes) {
  page(R"(#Root
      0~4~raw[4]~magic~"ZZZZ"
      next~~u8~count
      next~~Slot[count]~slots
      #Slot
      next~~u8~size
      next~size~entry~body)");
  write("n.bin", "ZZZZ" + blob_of("02  02 CAFE  08 'ZZZZ' 01 02 BEEF"));
  EXPECT_EQ(tree("n.bin"),
            R"({"magic":"5a5a5a5a","count":2,"slots":[{"size":2,"body":"cafe"},{"size":8,"body":)"
            R"({"magic":"5a5a5a5a","count":1,"slots":[{"size":2,"body":"beef"}]}}]})");
  EXPECT_EQ(show("n.bin --at 0xD --json").json()["path"], "slots[1].body.count");
  EXPECT_EQ(show("n.bin#1 --at 4 --json").json()["path"], "count");
  // A format in C++ gives its tables.
  EXPECT_EQ(tor_ok("show Data/event/chapter/chapter_1.dat --json")
                .json()["tree"]
                .array()[3]["rows"]
                .array()[2]["key"],
            "SYNTHETIC_3");
}

TEST_F(Show, OpensStreamsAndPoolsAndGivesComputedAndViewedFields) {
  page(R"(#Root
      0~4~raw[4]~magic~"ZZZZ"
      peek~~u8~flags
      next~~b3~high
      next~~b5~low
      next~~let~sum~high + low
      next~~u8~name_at
      at name_at in names~~cstr~name
      next~4~Point via xor(0xFF)~point
      next~4~substream via xor(0x20)~names
      #Point
      next~~u8~x
      next~~u8~y
      next~~slack~spare)");
  write("s.bin", "ZZZZ" + blob_of("A3 01  FE FD FF FF  21 'HI' 20"));
  EXPECT_EQ(tree("s.bin"), R"({"magic":"5a5a5a5a","flags":163,"high":5,"low":3,"sum":8,)"
                           R"("name_at":1,"name":"hi","point":{"x":1,"y":2}})");
  EXPECT_EQ(tree("s.bin --at point.y"), "2");
  EXPECT_THAT(show("s.bin").out, AllOf(ContainsRegex("\n00000004 +1  flags: 163 .view.\n"),
                                       ContainsRegex("\n +sum: 8 .computed.\n"),
                                       ContainsRegex("\n[+]0000001 +1 +y: 2\n")));
  EXPECT_THAT(show("s.bin --hex").out,
              AllOf(ContainsRegex("the plain bytes of point:\n00000000  01 +point.x = 1\n"),
                    ContainsRegex("the plain bytes of names:\n00000000  01 +.gap. .carried.\n"
                                  "00000001  68 69 00 +name = \"hi\"\n")));
}

TEST_F(Show, MissingEvidenceIsANoteThatFailsNothing) {
  EXPECT_THAT(show("a.bin --strict --json").json()["notes"].dump(),
              HasSubstr("of this page without a confidence or a source"));
  EXPECT_EQ(show("a.bin --strict").code, 0);
}

TEST_F(Show, CutsLongArraysAndValuesButNotTheWayToARefusal) {
  std::string words = "ZZZZ" + blob_of("00 C8") + std::string(200, 'x');
  for (int at = 1; at < 100; ++at) words += blob_of("00 01'y'");
  write("long.bin", words);
  EXPECT_THAT(show("long.bin").out,
              AllOf(HasSubstr("xxx... (200 bytes)\n"), HasSubstr("[15]\n"), Not(HasSubstr("[16]")),
                    HasSubstr("... 84 more; --at words shows all\n")));
  EXPECT_THAT(show("long.bin --at words").out,
              AllOf(HasSubstr('"' + std::string(200, 'x') + "\"\n"), HasSubstr("[99]\n")));
  write("long.bin", words + blob_of("00 05'z'"));
  EXPECT_THAT(show("long.bin").out, ContainsRegex("84 more[^\n]*\n000001f7 +\\[100\\]\n"));
}

TEST_F(Show, AtTakesAPathOrAnOffset) {
  EXPECT_THAT(show("a.bin --at 'words[1]'").out,
              AllOf(HasSubstr("a.bin words[1]\n00000009       4  [1]\n"), Not(HasSubstr("heavy"))));
  for (const std::string offset : {"8", "0x7"}) {
    EXPECT_THAT(show("a.bin --at " + offset).out,
                AllOf(HasSubstr("a.bin words[0].weight\n"), HasSubstr("weight: 7  <- here\n")));
  }
  for (const auto& [place, why] :
       {std::pair{"'words[2]'", R"(words has no "[2]"; it holds [0] to [1])"},
        {"'words[0].wait'", R"(words[0] has no "wait"; it holds kind, length, text, weight)"},
        {"13", "expected an offset below 13"}}) {
    const Ran ran = show(std::string("a.bin --at ") + place);
    EXPECT_EQ(ran.code, 2);
    EXPECT_THAT(ran.err, HasSubstr(why));
  }
}

TEST_F(Show, HexGivesPathsAndEveryByte) {
  EXPECT_THAT(show("a.bin --hex").out, ContainsRegex("00000007  07 00 +words\\[0\\].weight = 7\n"));
  page(R"(#Root
      0~4~raw[4]~magic~"ZZZZ"
      next~~u8~start
      next~~Step[] until FF~steps
      at start~~u8~far
      #Step
      next~~u8~size)");
  write("g.bin", "ZZZZ" + blob_of("09 01 FF  AAAA 05  BBBB"));
  const Json shown = show("g.bin --hex --json").json()["contents"].array()[0];
  std::string fields;
  for (const Json& field : shown["fields"].array())
    fields += fmt::format("{} {} {}, ", field["path"].string(), field["hex"].string(),
                          field["use"].string());
  EXPECT_THAT(fields, ContainsRegex(
                          "^magic 5a5a5a5a derived, start 09 derived, steps\\[0\\].size 01 typed, "
                          "steps[^ ]* (mark. )?ff derived, .gap. aaaa carried, far 05 typed, "
                          ".(gap|trailer). bbbb carried, $"));

  write("unknown", "Hello\x1b[0m, of no known format");
  EXPECT_THAT(
      tor_ok("show unknown --hex").out,
      HasSubstr("00000000  48 65 6C 6C 6F 1B 5B 30 6D 2C 20 6F 66 20 6E 6F  |Hello.[0m, of no|\n"));
}

TEST_F(Show, FailsRatherThanGiveAScriptSomeOfTheFields) {
  std::string words = "ZZZZ";
  for (int at = 0; at < 1000; ++at) words += blob_of("00 01'y'");
  write("long.bin", words);
  const Ran ran = show("long.bin --json --max-row-memory 256K");
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.problems("message"), Contains(HasSubstr("only the first 1024 fields")));
}

TEST_F(Show, HtmlReplacesNoOtherKindOfFile) {
  const std::string before = read("cut.bin");
  EXPECT_EQ(show("a.bin --html cut.bin").code, 2);
  EXPECT_EQ(read("cut.bin"), before);
  write("a.html", before);
  EXPECT_EQ(show("a.html --html ./a.html").code, 2);
  EXPECT_EQ(read("a.html"), before);
  EXPECT_EQ(show("a.bin --html a.html").code, 0);
}

TEST_F(Show, ViewerWorksInChromium) {
  if (sh("command -v chromium").code != 0) GTEST_SKIP() << "chromium is not on PATH";
  const Ran ran = sh("python3 -B " + quoted_path(source_dir / "tests/program/viewer_test.py"));
  EXPECT_EQ(ran.code, 0) << ran;
}

TEST_F(Show, EveryCommandGivesTheBytesOfARefusalAndTheWayThere) {
  sh("mkdir 'my files' && mv cut.bin \"my files/it's.bin\"");
  const std::string command = R"(tor show 'my files/it'\''s.bin' --at 0xb --docs pages)";
  for (const std::string job : {"round-trip", "lint", "export --out rows", "read-back",
                                "diff a.bin", "query 'select 1'", "show", "report --out r"}) {
    const Ran ran = tor(job + " 'my files'/*.bin --docs pages");
    EXPECT_THAT(ran.out + ran.err,
                HasSubstr("\n    000003  5A 01 01 61 07 00 01 09 [62] 63\n    " + command + '\n'))
        << job;
  }
  EXPECT_THAT(sh(command).out, HasSubstr("it's.bin words[1].text\n"));
  EXPECT_EQ(sh("grep -r '01 09' r").code, 1) << "a report holds no content";
}

TEST_F(Show, TheWayToARefusalHoldsForAFileThatIsKnownByItsPath) {
  write("pages/formats/t.md", "| Path | Entries |\n|---|---|\n| maps/*.bin | file |\n\n" +
                                  brief_page("#Root\n0~1~u8~size\nnext~size~Body via "
                                             "xor(1)~body\n#Body\nnext~~u8~id\nnext~~u8~tag~1..5")
                                      .text);
  write("game/maps/a.bin", blob_of("02 06 08"));
  const Json problem = tor("round-trip game --docs pages --json").json()["problems"].array()[0];
  EXPECT_THAT(sh(problem["details"].array()[1].string()).out,
              AllOf(HasSubstr("maps/a.bin body.tag\n"), HasSubstr("id: 7\n"),
                    HasSubstr("tag: 9  <- t.tag\n")));
}

TEST_F(Show, AGateShowsTheBytesOfANewRefusalUnlessItHasOnlyHashes) {
  tor_ok("accept a.bin --docs pages --golden full");
  tor_ok("accept a.bin --docs pages --golden hashes --hashes-only");
  edit("pages/formats/t.md", "u16 if", "u64 if");
  EXPECT_THAT(tor("gate a.bin --docs pages --golden full").out,
              HasSubstr("61 [07] 00 00 02 FF FE\n    tor show a.bin --at 0x7 --docs pages\n"));
  for (const std::string job : {"gate", "accept"}) {
    const Ran ran = tor(job + " a.bin --docs pages --golden hashes --json");
    EXPECT_THAT(ran.out + ran.err, AllOf(HasSubstr("t.truncated"), Not(HasSubstr("FF FE")))) << job;
  }
}

TEST_F(Show, SaysWhyAPageDidNotApplyOnlyWhereThatMatters) {
  const std::string docs = "round-trip --docs " + quoted_path(source_dir / "docs/examples");
  const auto said = [&](const std::string& arguments) {
    const Ran ran = tor(docs + ' ' + arguments);
    return ran.out + ran.err;
  };
  const std::string why = "wav.md:[0-9]+: the page applied to nothing: ";
  write("a.wad", "PWAD" + blob_of("01000000 0C000000  00000000 00000000 'MARKER' 0000"));
  write("notes.txt", "plain text");
  EXPECT_THAT(said("a.wad notes.txt"), AllOf(HasSubstr("wad from "), Not(HasSubstr("wav.md"))));
  tor_ok(docs + " a.wad --strict");
  EXPECT_THAT(tor_ok(docs + " a.wad --strict --verbose").out, ContainsRegex(why));

  write("x.wav", "XXXX");
  write("film", "RIFF" + blob_of("04000000 'AVI '"));
  EXPECT_THAT(said("a.wad --expect wav=1"), ContainsRegex(why));
  EXPECT_THAT(said("a.wad x.wav"),
              AllOf(ContainsRegex(why + ".*x.wav has"), Not(HasSubstr("png.md"))));
  EXPECT_THAT(said("a.wad film"), ContainsRegex(why + ".*film has \"AVI \""));
  EXPECT_THAT(said("Data"), ContainsRegex(why));
}

}  // namespace
}  // namespace tor::test
