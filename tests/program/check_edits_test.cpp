// cross-check --edit, on pages with a fault that no round trip shows, and with real readers.

#include <set>

#include "codec/base/text.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/pages.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using ::testing::AllOf;
using ::testing::Each;

class CheckEdits : public ProgramTest {
 protected:
  /// Saves a page named `t`, written as for brief_page().
  void describe(std::string_view text) const { write("notes/formats/t.md", brief_page(text).text); }

  Ran check(const std::string& arguments) const {
    return tor("cross-check in --docs notes --format t " + arguments);
  }

  /// A format of one name, and a reader that checks the magic and then does `action`.
  Ran with_reader(const std::string& action, const std::string& flags = "") const {
    describe("#Root\n0~4~raw[4]~magic~\"NAME\"\n4~1~u8~length\n5~~char[length]~name");
    write("in/a.t", "NAME\3abc");
    write("reader", "head -c 4 \"$1\" | grep -q NAME || exit 3\n" + action);
    return check("--edit t_root.name --json " + flags + " -- sh reader");
  }

  /// The files that --edit TABLE builds from `bytes`, which hold no line end.
  std::set<std::string> built_from(const std::string& bytes, const std::string& table) const {
    write("in/a.t", bytes);
    write("reader", "head -c 4 \"$1\" | grep -q LIST && { cat \"$1\"; echo; } >>seen");
    const Ran ran = check("--jobs 1 --json --edit " + table + " -- sh reader");
    EXPECT_EQ(ran.code, 0) << ran;
    EXPECT_EQ(ran.json()["edits"]["refused_by_build"].count(), 0U) << ran;
    std::set<std::string> files;
    const std::string seen = read("seen");
    for (std::string_view rest = seen; !rest.empty();) files.emplace(take_line(rest));
    files.erase(bytes);
    return files;
  }

  static std::string status_of(const Ran& ran, std::string_view name) {
    const Json json = ran.json();
    for (const Json& target : json["targets"].array()) {
      if (target["name"].string() == name) return target["status"].string();
    }
    return "absent";
  }
};

/// A sound page, and a reader that was written from the same description.
class FaultyPage : public CheckEdits {
 protected:
  FaultyPage() {
    describe(
        "#Root\n0~4~raw[4]~magic~\"RECS\"\n4~2~u16~total~size(entry)\n6~2~u16~count\n"
        "8~~Item[count]~items\nnext~4~u32~crc~crc32(count..items)\n"
        "#Item\n0~1~u8~length\n1~~char[length]~name\nnext~~pad 4~filler");
    write("make.py", R"(import struct, zlib
body = b"\2\0" b"\2ox\0" b"\6anchor\0"
head = b"RECS" + struct.pack("<H", len(body) + 10)
open("in/a.t", "wb").write(head + body + struct.pack("<I", zlib.crc32(body)))
)");
    write("recs.py", R"(import struct, sys, zlib
data = open(sys.argv[1], "rb").read()
magic, total, count = struct.unpack_from("<4sHH", data)
if magic != b"RECS": sys.exit("bad magic")
if total != len(data): sys.exit("bad length")
if data[-4:] != struct.pack("<I", zlib.crc32(data[6:-4])): sys.exit("bad checksum")
at = 8
for _ in range(count): at += (data[min(at, total - 1)] + 4) // 4 * 4
if at != total - 4: sys.exit("bad alignment")
)");
    sh("mkdir in && python3 make.py");
  }

  /// The faulty page must still pass the round trip.
  Ran check_with(const std::string& from, const std::string& to) const {
    edit("notes/formats/t.md", from, to);
    tor_ok("round-trip in --docs notes");
    Ran ran = check("--edit t_item.name --keep kept --junit junit.xml -- python3 -S recs.py");
    EXPECT_EQ(ran.code, 1) << ran;
    return ran;
  }
};

TEST_F(FaultyPage, TheSoundOnePasses) {
  const Ran ran =
      check("--edit t_item.name --edit t_item --keep kept --json -- python3 -S recs.py");
  EXPECT_EQ(ran.code, 0) << ran;
  EXPECT_GE(ran.json()["edits"]["accepted"].count(), 12U);
  EXPECT_FALSE(has("kept"));
}

TEST_F(FaultyPage, AStaleChecksumFails) {
  const Ran ran = check_with("crc32(count..items)", "");
  EXPECT_THAT(ran.out,
              AllOf(HasSubstr("unsafe   t_item.name"),
                    HasSubstr("edit_rejected: a.t row 0 of t_item.name: changed, \"ox\" ->"),
                    HasSubstr("stderr: bad checksum\n    unchanged in t_root: crc ")));
  EXPECT_THAT(read("junit.xml"), HasSubstr("<failure type=\"edit_rejected\""));
  const auto kept = snapshot("kept");
  ASSERT_GE(kept.size(), 3U);
  EXPECT_THAT(ran.out, HasSubstr("kept as kept/"));
  EXPECT_THAT(kept.begin()->first, ::testing::EndsWith("/a.t"));
  EXPECT_EQ(sh("python3 recs.py kept/" + kept.begin()->first).err, "bad checksum\n");
}

TEST_F(FaultyPage, AStaleLengthFails) {
  EXPECT_THAT(check_with("size(entry)", "").out,
              AllOf(HasSubstr("partly   t_item.name"), HasSubstr(": longer, "),
                    HasSubstr("stderr: bad length\n    unchanged in t_root: total 24\n")));
}

TEST_F(FaultyPage, LostAlignmentFails) {
  EXPECT_THAT(check_with("pad 4", "raw[1]").out,
              AllOf(HasSubstr("rejected (longer, shorter)"),
                    HasSubstr("stderr: bad alignment\n    unchanged in t_item: filler 00\n")));
}

TEST_F(CheckEdits, ARowTakesItsChildrenAlong) {
  describe(
      "#Root\n0~4~raw[4]~magic~\"LIST\"\n4~1~u8~count\n5~~Group[count]~groups\n"
      "#Group\n0~1~char[1]~name\n1~1~u8~count\n2~~Item[count]~items\n#Item\n0~1~char[1]~name");
  EXPECT_THAT(built_from("LIST\2A\2xyB\1z", "t_group"),
              ::testing::UnorderedElementsAre("LIST\3A\2xyA\2xyB\1z", "LIST\3A\2xyB\1zB\1z",
                                              "LIST\1B\1z", "LIST\1A\2xy", "LIST\2B\1zA\2xy"));
}

TEST_F(CheckEdits, ListsThatShareACountAreOneList) {
  describe(
      "#Root\n0~4~raw[4]~magic~\"LIST\"\n4~1~u8~count\n5~~Key[count]~keys\n"
      "next~~Value[count]~values\n#Key\n0~1~char[1]~name\n#Value\n0~1~char[1]~name");
  EXPECT_THAT(built_from("LIST\2ABxy", "t_value"),
              ::testing::UnorderedElementsAre("LIST\3AABxxy", "LIST\3ABBxyy", "LIST\1By",
                                              "LIST\1Ax", "LIST\2BAyx"));
}

TEST_F(CheckEdits, SoAreTheLinesOfAPicture) {
  describe(
      "#Root\n0~4~raw[4]~magic~\"LIST\"\n4~1~u8~width\n5~~Line[2]~lines\n"
      "#Line\n0~~Pixel[width]~pixels\n#Pixel\n0~1~char[1]~shade");
  EXPECT_THAT(built_from("LIST\2ABxy", "t_pixel"),
              ::testing::UnorderedElementsAre("LIST\3AABxxy", "LIST\3ABBxyy", "LIST\1By",
                                              "LIST\1Ax", "LIST\2BAyx"));
}

TEST_F(CheckEdits, ARowTakesItsEntryAndItsNotesAlong) {
  describe(
      "#Root\n0~4~raw[4]~magic~\"LIST\"\n4~1~u8~count\n5~~File[count]~files\n"
      "#File\n0~1~u8~mark~usually 65\n1~1~u8~length\n2~length~entry~body");
  EXPECT_THAT(built_from("LIST\2A\2xyB\1z", "t_file"),
              ::testing::UnorderedElementsAre("LIST\3A\2xyA\2xyB\1z", "LIST\3A\2xyB\1zB\1z",
                                              "LIST\1B\1z", "LIST\1A\2xy", "LIST\2B\1zA\2xy"));
  EXPECT_THAT(built_from("LIST\2A\2xyB\1z", "t_file.body"), ::testing::Contains("LIST\2A\2xyB\1y"));
}

TEST_F(CheckEdits, TextStaysInItsEncodingAndWhatIsComputedFollows) {
  describe(
      "#Root\n0~4~raw[4]~magic~\"TEXT\"\n4~1~u8~length\n5~~char[length] in shift_jis~name\n"
      "next~~let~twice~length * 2");
  write("in/a.t", "TEXT\6\x93\xFA\x96\x7B\x8C\xEA");
  write("reader", "head -c 4 \"$1\" | grep -q TEXT && tail -c +6 \"$1\" | iconv -f CP932 -t UTF-8");
  const Ran ran = check("--edit t_root.name --json -- sh reader");
  EXPECT_EQ(ran.code, 0) << ran;
  EXPECT_GE(ran.json()["edits"]["accepted"].count(), 6U);
  EXPECT_EQ(ran.json()["edits"]["refused_by_build"].count(), 0U);
  EXPECT_THAT(check("--edit t_root.twice -- sh reader").err, HasSubstr("it is computed"));
}

TEST_F(CheckEdits, AReaderThatRejectsNothingProvesNothing) {
  with_reader("true");
  const Ran ran = check("--edit all --json -- true");
  EXPECT_EQ(ran.code, 1);
  EXPECT_THAT(ran.problems("verdict"), ElementsAre("lenient"));
  write("reader", "cmp -s \"$1\" in/a.t || kill -SEGV $$");
  EXPECT_THAT(check("--edit all --json -- sh reader").problems("verdict"),
              ElementsAre("command_failed", "command_failed", "command_failed", "lenient"));
}

TEST_F(CheckEdits, AFileThatTheReaderRejectsUneditedIsLeftOutAndNamed) {
  write("in/deep/bad.t", "NAME\3bad");
  const Ran ran = with_reader("case $1 in */bad.t) echo \"$1: no\"; exit 1;; esac");
  EXPECT_EQ(ran.code, 0) << ran;
  EXPECT_THAT(ran.problems("entry"), ElementsAre("deep/bad.t"));
  EXPECT_THAT(ran.out, HasSubstr("\"stdout: bad.t: no\""));
  const Ran none = with_reader("false");
  EXPECT_EQ(none.code, 1);
  EXPECT_THAT(none.problems("verdict"), ElementsAre("warning", "warning", "nothing_verified"));
}

TEST_F(CheckEdits, CrashesAndHangsFail) {
  const Ran crashed = with_reader("cmp -s \"$1\" in/a.t || kill -SEGV $$");
  EXPECT_EQ(crashed.code, 1);
  EXPECT_THAT(crashed.problems("verdict"), Each("command_failed"));
  EXPECT_THAT(crashed.problems("message").at(0), HasSubstr("the reader crashed with signal 11"));
  const Ran hung = with_reader(
      "cmp -s \"$1\" in/a.t || test -e slept || { touch slept; sleep 60; }", "--timeout 2");
  EXPECT_THAT(hung.problems("message"), ElementsAre(HasSubstr("did not end within 2 s")));
  EXPECT_EQ(check("--edit all -- ./absent").code, 2);
}

TEST_F(CheckEdits, TheReaderMayRemoveItsFileAndNoScratchIsLeft) {
  EXPECT_EQ(with_reader("rm \"$1\"").code, 0);
  EXPECT_EQ(read("in/a.t"), "NAME\3abc");
  EXPECT_EQ(sh("mkdir tmp && TMPDIR=tmp tor cross-check in --docs notes --format t --edit all "
               "-- sh reader && rmdir tmp")
                .code,
            0);
}

TEST_F(CheckEdits, WhatBuildRefusesIsCountedApart) {
  with_reader("true");
  write("in/a.t", "NAME\3abc and a trailer");
  const Ran ran = check("--edit t_root.name -- sh reader");
  EXPECT_EQ(ran.code, 0) << ran;
  EXPECT_THAT(ran.out, AllOf(HasSubstr("refused by build (longer, shorter)"),
                             HasSubstr("build.moves_bytes")));
  EXPECT_THAT(check("--edit t_root.name --allow build.moves_bytes -- sh reader").out,
              AllOf(HasSubstr("safe "), ::testing::Not(HasSubstr("refused"))));

  describe("#Root\n0~4~raw[4]~magic~\"NAME\"\n4~1~u8~kind~3 or 200\n5~3~char[3]~name");
  const Ran none = check("--edit t_root.kind --edit t_root.name --json -- sh reader");
  EXPECT_EQ(none.code, 1);
  EXPECT_THAT(none.problems("entry"), ElementsAre("t_root.kind"));
  EXPECT_EQ(status_of(none, "t_root.kind"), "refused");
}

TEST_F(CheckEdits, AllIsAMapThatFailsOnlyIfNothingIsAccepted) {
  describe("#Root\n0~4~raw[4]~magic~\"NAME\"\n4~1~char[1]~fixed\n5~3~char[3]~name");
  write("in/a.t", "NAMEXabc");
  write("in/b.t", "NAMEXdef");
  const Ran ran = check("--edit all --json --jobs 1 -- grep -q NAMEX");
  EXPECT_EQ(ran.code, 0) << ran;
  EXPECT_EQ(status_of(ran, "t_root.fixed"), "unsafe");
  EXPECT_EQ(status_of(ran, "t_root.name"), "safe");
  EXPECT_EQ(check("--edit all --json --jobs 4 -- grep -q NAMEX").out, ran.out);
  EXPECT_EQ(check("--edit all --edit t_root.fixed -- grep -q NAMEX").code, 1);
  EXPECT_THAT(check("--edit all --json -- grep -qE 'NAMEX(abc|def)'").problems("verdict"),
              ElementsAre("nothing_verified"));
}

TEST_F(CheckEdits, SlipsAreExplained) {
  with_reader("true");
  for (const auto& [arguments, message] : std::map<std::string, std::string>{
           {"--edit t_root.nam -- true", "did you mean \"t_root.name\""},
           {"--edit t_root.length -- true", "a field that is derived has none"},
           {"--edit root -- true", "expected all, or one of t_root"},
           {"--edit t_root -- true", "it always has one row"},
           {"--edit all", "needs a reader after --"},
           {"--keep kept -- true", "--keep needs --edit"}}) {
    const Ran ran = check(arguments);
    EXPECT_EQ(ran.code, 2) << arguments;
    EXPECT_THAT(ran.err, HasSubstr(message));
  }
}

TEST_F(CheckEdits, AnEntryOfAGameFileIsJudgedInTheWholeFile) {
  const Ran ran = tor(
      "cross-check Data/event/chapter/chapter_2b.dat --format invk --edit invk --edit invk.value "
      "--strict --json -- tor round-trip");
  EXPECT_EQ(ran.code, 0) << ran;
  EXPECT_THAT(ran.out, HasSubstr("pgrs.dangling_invk")) << "another entry needs the removed rows";
}

TEST_F(CheckEdits, AKeyIsEditedInEachStepOfItsScript) {
  const std::string file = quoted_path(source_dir / "fixtures/every-opcode/all.task");
  const Ran ran = tor("cross-check " + file + " --format task --edit task.id -- cmp -n 4 " + file);
  EXPECT_EQ(ran.code, 0) << ran;
}

TEST_F(CheckEdits, APackKeepsEachEntryWithItsRow) {
  write("in/a.pakd", fixtures::pakd({"first", "second"}));
  write("reader", "tor round-trip \"$1\" && grep -aoE 'first|second' \"$1\" | xargs >>seen");
  tor_ok("cross-check in --format pakd --edit pakd --jobs 1 -- sh reader");
  EXPECT_EQ(sh("sort -u seen").out,
            "first\nfirst first second\nfirst second\nfirst second second\nsecond\nsecond first\n");
}

class RealReaders : public CheckEdits {
 protected:
  /// Requires that each edit is built and accepted.
  void expect_safe(const std::string& arguments, const std::string& reader) const {
    const Ran ran = tor("cross-check " + arguments + " --json --docs " +
                        quoted_path(source_dir / "docs/examples") + " -- " + reader);
    ASSERT_EQ(ran.code, 0) << ran;
    EXPECT_GE(ran.json()["edits"]["accepted"].count(), 12U) << ran;
    EXPECT_EQ(ran.json()["edits"]["refused_by_build"].count(), 0U) << ran;
  }

  void add_picture() const {
    write("add_text.py", R"(import struct, zlib
png = open("/usr/share/icons/freedoom1.png", "rb").read()
chunk = b"tEXtTitle\0An icon"
chunk = struct.pack(">I", len(chunk) - 4) + chunk + struct.pack(">I", zlib.crc32(chunk))
open("a.png", "wb").write(png[:33] + chunk + png[33:])
)");
    ASSERT_EQ(sh("python3 add_text.py").code, 0) << "ci/test installs freedoom";
  }
};

TEST_F(RealReaders, Pngcheck) {
  add_picture();
  expect_safe("a.png --format png --edit png_text.text --edit png_text.keyword", "pngcheck");
}

TEST_F(RealReaders, Msgunfmt) {
  expect_safe(
      "/usr/share/locale/de/LC_MESSAGES/gettext-runtime.mo --format mo --edit mo_translation.text",
      "msgunfmt");
}

TEST_F(RealReaders, AZipKeepsEachMemberWithItsName) {
  sh("printf 1 >a && printf 2 >b && zip -fz two.zip a b && zip one.zip a");
  write("reader",
        "unzip -tq \"$1\" && echo $(unzip -Z1 \"$1\") $(unzip -p \"$1\") >>seen || "
        "unzip -l \"$1\" 2>&1 | grep -q 'is empty'");
  const auto seen = [&](const std::string& file) {
    tor_ok("cross-check " + file + " --format zip --edit zip --jobs 1 -- sh reader");
    return sh("LC_ALL=C sort -u seen && rm seen").out;
  };
  EXPECT_EQ(seen("two.zip"), "a 1\na a2 b 112\na b 12\na b b2 122\nb 2\nb a 21\n");
  EXPECT_EQ(seen("one.zip"), "a 1\na a2 11\n");
}

TEST_F(RealReaders, Gzip) {
  describe(
      "#Member\n0~4~raw[4]~magic~1F 8B 08 08\n4~6~raw[6]~header\n10~~cstr~name\n"
      "next~~entry via deflate~body\nnext~4~u32~crc\nnext~4~u32~size");
  sh("mkdir in && echo some text >in/notes.txt && gzip in/notes.txt");
  const std::string arguments = "--edit t_member.name --edit t_member.body --json -- gzip -t";
  const Ran ran = check(arguments);
  EXPECT_EQ(status_of(ran, "t_member.name"), "safe");
  EXPECT_EQ(status_of(ran, "t_member.body"), "unsafe");
  edit("notes/formats/t.md", "|crc|", "|crc|crc32(plain(body))|");
  EXPECT_EQ(status_of(check(arguments), "t_member.body"), "partly");
  edit("notes/formats/t.md", "|size|", "|size|size(plain(body))|");
  EXPECT_EQ(check(arguments).code, 0);
}

TEST_F(RealReaders, Unzip) {
  add_picture();
  sh("echo some text >b.txt && zip a.zip a.png b.txt");
  expect_safe("a.zip --format zip --edit zip --edit zip.name --edit zip.entry", "unzip -tq");
  write("reader", "unzip -tq \"$1\" && unzip -p \"$1\" a.png >\"$1.png\" && pngcheck \"$1.png\"");
  const std::string inside = "a.zip --format png --edit png_text.text --edit png_text.keyword";
  expect_safe(inside, "sh reader");
  const Ran blind = tor("cross-check " + inside + " --docs " +
                        quoted_path(source_dir / "docs/examples") + " -- unzip -tq");
  EXPECT_THAT(blind.err, HasSubstr("rejected no damage inside a png entry"));
}

}  // namespace
}  // namespace tor::test
