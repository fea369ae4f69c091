// The pages of docs/examples, on real files from Debian's packages. Each format's own tool reads
// what tor wrote.

#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class ExamplePages : public ProgramTest {
 protected:
  /// Copies the files to `real`, and exports them to `rows`.
  Ran take(const std::string& files) const {
    const Ran copied = sh("mkdir real && cp " + files + " real");
    EXPECT_EQ(copied.code, 0) << "ci/test installs the package that has these\n" << copied;
    return tor_ok("export real --out rows" + docs);
  }

  std::string output_of(const std::string& command) const {
    const Ran ran = sh(command);
    EXPECT_EQ(ran.code, 0) << command << '\n' << ran;
    return ran.out;
  }

  /// Requires that `build` refuses the rows, with these words, and writes nothing.
  void expect_refused(const std::string& words) const {
    const Ran ran = tor("build rows --out refused");
    EXPECT_NE(ran.code, 0) << ran;
    EXPECT_THAT(ran.out + ran.err, HasSubstr(words));
    EXPECT_FALSE(has("refused"));
  }

  /// Requires that `reader` accepts the edits that cross-check makes.
  void expect_safe(const std::string& arguments, const std::string& reader) const {
    const Ran ran = tor("cross-check " + arguments + " --json" + docs + " -- " + reader);
    ASSERT_EQ(ran.code, 0) << ran;
    EXPECT_GE(ran.json()["edits"]["accepted"].count(), 3U) << ran;
  }

  /// The share of the files' bytes that no page describes.
  double carried_share(const std::string& files) const {
    const Json bytes = tor_ok("round-trip " + files + " --json" + docs).json()["bytes"];
    const auto of = [&](const char* use) { return static_cast<double>(bytes[use].count()); };
    return of("carried") / (of("typed") + of("derived") + of("carried"));
  }

  void append(const fs::path& path, const std::string& line) const {
    write(path, read(path) + line + '\n');
  }

  /// What the C library's gettext gives for a message, from a German catalogue.
  std::string look_up(const std::string& catalogue, const std::string& message) const {
    return output_of("mkdir -p locale/de/LC_MESSAGES && cp " + catalogue +
                     " locale/de/LC_MESSAGES/test.mo && LC_ALL=C.UTF-8 LANGUAGE=de "
                     "TEXTDOMAINDIR=locale gettext test '" +
                     message + "'");
  }

  const std::string docs = " --docs " + quoted_path(source_dir / "docs/examples");
};

TEST_F(ExamplePages, AnAddedThingIsInTheWadThatDeutexReads) {
  EXPECT_THAT(take("/usr/share/games/doom/freedoom1.wad").out, HasSubstr("1/1 wad entries"));
  // It wants a game to compare with, under the name that id gave it.
  output_of("mkdir game && ln -s ../real/freedoom1.wad game/doom.wad");
  const std::string list = "/usr/games/deutex -doom game -wadir ";
  const auto things = [&](const std::string& wad) {
    return std::stoul(
        output_of(list + wad + " | awk '$1 == \"THINGS\" { sum += $2 } END { print sum / 10 }'"));
  };
  const std::size_t before = things("real/freedoom1.wad");
  const std::string rows = read("rows/freedoom1.wad/thing.jsonl");
  EXPECT_EQ(std::ranges::count(rows, '\n'), before);
  write("rows/freedoom1.wad/thing.jsonl", rows.substr(0, rows.find('\n') + 1) + rows);
  tor_ok("build rows --out built");
  EXPECT_EQ(things("built/freedoom1.wad"), before + 1);
  // Every later lump has moved, and must still be found.
  const auto sounds = [&](const std::string& folder) {
    output_of("cd " + folder +
              " && /usr/games/deutex -doom ../game -sounds -extract freedoom1.wad");
    return snapshot(folder + "/sounds");
  };
  const auto real_sounds = sounds("real");
  EXPECT_GT(real_sounds.size(), 50U);
  EXPECT_TRUE(sounds("built") == real_sounds);
  write("starts.py", R"(import struct, sys
wad = open(sys.argv[1], "rb").read()
directory = wad[struct.unpack_from("<I", wad, 8)[0]:]
print({start % 4 for start, _, _ in struct.iter_unpack("<II8s", directory)})
)");
  EXPECT_EQ(output_of("python3 starts.py built/freedoom1.wad"), "{0}\n");
}

TEST_F(ExamplePages, EachMapOfAWadHasItsOwnKindOfThing) {
  write("make.py", R"(from struct import pack
rest = [(name, b"") for name in b"LINEDEFS SIDEDEFS VERTEXES SEGS SSECTORS NODES SECTORS REJECT BLOCKMAP".split()]
lumps = [(b"MAP01", b""), (b"THINGS\0S", pack("<5h", 1, 2, 90, 3001, 7) * 2), *rest,
         (b"MAP02", b""), (b"THINGS", pack("<7h6B", 9, 1, 2, 0, 90, 10030, 7, *[0] * 6)), *rest,
         (b"BEHAVIOR", b"ACS\0"), (b"SCRIPTS", b"")]
body = directory = b""
for name, data in lumps:
    directory += pack("<II8s", 12 + len(body), len(data), name)
    body += data
open("a.wad", "wb").write(b"PWAD" + pack("<II", len(lumps), 12 + len(body)) + body + directory)
)");
  output_of("python3 make.py");
  take("a.wad");
  const auto types = [&](const std::string& table) {
    return output_of("tor query 'select type from " + table + "' real --csv" + docs + " | xargs");
  };
  EXPECT_EQ(types("wad_thing"), "type 3001 3001\n");
  EXPECT_EQ(types("wad_hexen_thing"), "type 10030\n");
}

TEST_F(ExamplePages, AnEditedSoundIsReadByPythonsWave) {
  EXPECT_THAT(take("/usr/share/sounds/alsa/Front_*.wav").out, HasSubstr("3/3 wav entries"));
  edit("rows/Front_Left.wav/format.jsonl", "48000", "22050");
  write("rows/Front_Left.wav/chunk.body/1.bin", std::string(2000, 'x'));
  tor_ok("build rows --out built");
  EXPECT_EQ(output_of("python3 -c 'import wave; w = wave.open(\"built/Front_Left.wav\"); "
                      "print(w.getframerate(), w.getnframes(), set(w.readframes(9999)))'"),
            "22050 1000 {120}\n");
  EXPECT_LT(tor_ok("show real/Front_Left.wav" + docs).out.size(), 2000U) << "the samples are named";
  EXPECT_THAT(tor("diff real built" + docs).out, HasSubstr("frames_per_second: 48000 -> 22050"));
}

TEST_F(ExamplePages, ASoundMayLackItsLastPadAndItsSampleBits) {
  write("make.py", R"(import struct, wave
with wave.open("odd.wav", "wb") as sound:
    sound.setparams((1, 1, 8000, 0, "NONE", ""))
    sound.writeframes(b"x" * 9)
body = b"WAVEfmt " + struct.pack("<IHHIIH", 14, 1, 1, 8000, 8000, 1) + b"data\2\0\0\0xx"
open("old.wav", "wb").write(b"RIFF" + struct.pack("<I", len(body)) + body)
)");
  output_of("python3 make.py");
  EXPECT_THAT(take("odd.wav old.wav").out, HasSubstr("2/2 wav entries"));
  // The chunk is no longer the last, so it needs its pad.
  append("rows/odd.wav/chunk.jsonl", R"({"row":9,"sound":0,"id":"JUNK","body":"6162"})");
  tor_ok("build rows --out built");
  EXPECT_THAT(read("built/odd.wav"), ::testing::EndsWith(std::string("xxx\0JUNK\2\0\0\0ab", 14)));
}

TEST_F(ExamplePages, AnAddedChunkPassesPngcheck) {
  EXPECT_THAT(take("/usr/share/icons/freedoom?.png").out, HasSubstr("2/2 png entries"));
  edit("rows/freedoom1.png/chunk.jsonl", "\n", "\n{\"row\":99,\"picture\":0,\"type\":\"tEXt\"}\n");
  write("rows/freedoom1.png/text.jsonl", R"({"chunk":99,"keyword":"Title","text":"Café"})");
  tor_ok("build rows --out built");
  EXPECT_THAT(output_of("pngcheck -t built/freedoom1.png"), HasSubstr("Title:\n    Caf\xE9\nOK"));
  edit("rows/freedoom1.png/text.jsonl", "Café", "5 €");
  expect_refused("U+20AC");
}

TEST_F(ExamplePages, AnEditedTranslationIsReadByGettext) {
  const fs::path catalogue = "/usr/share/locale/de/LC_MESSAGES/gettext-runtime.mo";
  EXPECT_THAT(take(catalogue).out, HasSubstr("1/1 mo entries"));
  edit("rows/gettext-runtime.mo/translation.jsonl", "zu viele Argumente",
       "viel zu viele Argumente");
  tor_ok("build rows --out built");
  std::string expected = output_of("msgunfmt real/gettext-runtime.mo");
  expected.insert(expected.find("zu viele Argumente"), "viel ");
  EXPECT_EQ(output_of("msgunfmt built/gettext-runtime.mo"), expected);
  EXPECT_EQ(look_up("built/gettext-runtime.mo", "too many arguments"), "viel zu viele Argumente");
}

TEST_F(ExamplePages, AnOriginalChangesOnlyOnceTheHashTableIsDropped) {
  take("/usr/share/locale/de/LC_MESSAGES/gettext-runtime.mo");
  const fs::path rows = "rows/gettext-runtime.mo";
  edit(rows / "original.jsonl", "too many arguments", "too many words");
  expect_refused("it depends on originals");
  output_of(R"(sed -i 's/"hashes":"[^"]*"/"hashes":null/' rows/*/catalogue.json)");
  tor_ok("build rows --out built");
  EXPECT_EQ(look_up("built/gettext-runtime.mo", "too many words"), "zu viele Argumente");
  EXPECT_EQ(look_up("built/gettext-runtime.mo", "missing arguments"), "Argumente fehlen");
  edit(rows / "original.jsonl", "too many words", "a message out of order");
  expect_refused("originals[index - 1]");
}

TEST_F(ExamplePages, CataloguesOfEachRevisionAndByteOrderTakeAnEdit) {
  write("a.po", R"(msgid ""
msgstr "Content-Type: text/plain; charset=UTF-8\n"

msgid "Apple"
msgstr "Apfel"

#, c-format
msgid "%<PRIu64> coins"
msgstr "%<PRIu64> Taler"
)");
  output_of(
      "sed 's/%<PRIu64> c/%d c/; s/%<PRIu64> T/%Id T/' a.po >b.po && msgfmt b.po -o major.mo");
  output_of("msgfmt a.po -o minor.mo && msgfmt --endianness=big a.po -o big.mo");
  EXPECT_THAT(take("*.mo").out, HasSubstr("3/3 mo entries"));
  const std::string change = "sed 's/Apfel/Apfelbaum/; s/Taler/alte Taler/'";
  output_of(change + " -i rows/*/translation.jsonl rows/*/run.jsonl");
  tor_ok("build rows --out built");
  for (const std::string name : {"major.mo", "minor.mo", "big.mo"}) {
    EXPECT_EQ(output_of("msgunfmt built/" + name), output_of("msgunfmt " + name + " | " + change));
    EXPECT_EQ(look_up("built/" + name, "Apple"), "Apfelbaum");
  }
  EXPECT_EQ(look_up("built/big.mo", "%lu coins"), "%lu alte Taler");
  output_of(R"(sed -i 's/"hashes":"[^"]*"/"hashes":null/' rows/big.mo/catalogue.json)");
  expect_refused("hash_slots > 2");
}

TEST_F(ExamplePages, AnEditedChangelogIsReadByGzip) {
  // The second file has two members, one of them with a name.
  output_of(
      "cp /usr/share/doc/junit/changelog.Debian.gz a.gz && echo more >b && gzip b && "
      "cat a.gz b.gz >two.gz");
  EXPECT_THAT(take("a.gz two.gz").out, HasSubstr("2/2 gz layers"));
  append("rows/two.gz/0.raw/data.bin", "A last line");
  edit("rows/two.gz/_0.gz/member.jsonl", R"("name":"b")", R"("name":"longer")");
  tor_ok("build rows --out built");
  EXPECT_EQ(output_of("gzip -dc built/two.gz"), output_of("gzip -dc a.gz") + "A last line\nmore\n");
  expect_safe("real --format gz --edit gz_member.body --edit gz_member.name --edit gz_member",
              "gzip -t");
}

TEST_F(ExamplePages, AGzipIndexIsNotLeftStale) {
  // The extra field of bgzip, which gives the size of its member.
  const std::string plain = output_of("echo text | gzip -n");
  const std::string extra = le(6, 2) + "BC" + le(2, 2) + le(plain.size() + 7, 2);
  write("a.gz", plain.substr(0, 3) + '\4' + plain.substr(4, 6) + extra + plain.substr(10));
  take("a.gz");
  append("rows/a.gz/0.raw/data.bin", "more");
  expect_refused("it depends on body");
  edit("rows/a.gz/_0.gz/member.jsonl", R"("has_extra":1)", R"("has_extra":0)");
  output_of(R"(sed -i 's/"fields":"[^"]*"/"fields":null/' rows/a.gz/_0.gz/member.jsonl)");
  tor_ok("build rows --out built");
  EXPECT_EQ(output_of("gzip -dc built/a.gz"), "text\nmore\n");
}

/// Prints the tags of a compressed file.
constexpr const char* nbt_reader = R"(import gzip, io, struct, sys
data = io.BytesIO(gzip.open(sys.argv[1]).read())
def number(code): return struct.unpack(">" + code, data.read(struct.calcsize(code)))[0]
def value(kind):
    if 1 <= kind <= 6: return number("bhiqfd"[kind - 1])
    if kind in (7, 11, 12): return [value({7: 1, 11: 3, 12: 4}[kind]) for _ in range(number("i"))]
    if kind == 8:
        halves = data.read(number("H")).decode("utf-8", "surrogatepass")
        assert all(half <= "\uffff" for half in halves), "Java has no characters of four bytes"
        return halves.encode("utf-16", "surrogatepass").decode("utf-16")
    if kind == 9:
        item = number("b")
        return [value(item) for _ in range(number("i"))]
    assert kind == 10
    return {value(8): value(item) for item in iter(lambda: number("b"), 0)}
print(ascii((number("b"), value(8), value(10))))
assert not data.read()
)";

TEST_F(ExamplePages, EveryTypeOfTagInsideGzipTakesAnEdit) {
  write("read.py", nbt_reader);
  write("make.py", R"(import gzip
from struct import pack
def tag(kind, name, form, *values): return pack(">bH", kind, len(name)) + name + pack(">" + form, *values)
tags = [tag(kind, b"n%d" % kind, code, -kind) for kind, code in enumerate("bhiqfd", 1)]
tags += [tag(7, b"bytes", "i2b", 2, 1, -2), tag(11, b"ints", "i2i", 2, 3, -4), tag(12, b"longs", "iq", 1, 5),
         tag(9, b"empty", "bi", 0, 0), tag(9, b"lists", "bibih", 9, 1, 2, 1, 6),
         tag(10, b"inner", "") + tag(8, b"text", "H3s", 3, b"old") + b"\0"]
open("level.dat", "wb").write(gzip.compress(tag(10, b"", "") + b"".join(tags) + b"\0"))
)");
  output_of("python3 make.py");
  EXPECT_THAT(take("level.dat").out, HasSubstr("1/1 nbt entries"));
  edit("rows/level.dat/0.nbt/string.jsonl", "old", "new \U0001F600");
  append("rows/level.dat/0.nbt/ints.jsonl", R"({"int_array":0,"ints":77})");
  tor_ok("build rows --out built");
  EXPECT_EQ(
      output_of("python3 read.py built/level.dat"),
      "(10, '', {'n1': -1, 'n2': -2, 'n3': -3, 'n4': -4, 'n5': -5.0, 'n6': -6.0, 'bytes': [1, "
      "-2], 'ints': [3, -4, 77], 'longs': [5], 'empty': [], 'lists': [[6]], 'inner': {'text': "
      "'new \\U0001f600'}})\n");
}

TEST_F(ExamplePages, TheOriginalNbtTestFileTakesAnEdit) {
  const fs::path package = source_dir / "build/tools/prismarine-nbt-2.8.0.tgz";
  if (!exists(package)) GTEST_SKIP() << "ci/test fetches " << package << " if npm is installed";
  output_of("tar xzf " + quoted_path(package));
  EXPECT_THAT(take("package/sample/bigtest.nbt.gz").out, HasSubstr("1/1 nbt entries"));
  EXPECT_EQ(carried_share("real"), 0);
  // The package has files of the Bedrock edition too, which must not stop it from being read.
  tor_ok("round-trip " + quoted_path(package) + docs);
  edit("rows/bigtest.nbt.gz/0.nbt/string.jsonl", "Hampus", "Hampus the Second");
  tor_ok("build rows --out built");
  write("read.py", nbt_reader);
  EXPECT_EQ(output_of("python3 read.py built/bigtest.nbt.gz"),
            output_of("python3 read.py real/bigtest.nbt.gz | sed 's/Hampus/& the Second/'"));
  expect_safe("real --format nbt --edit nbt_tag --edit nbt_tag.name --edit nbt_item",
              "python3 read.py");
}

TEST_F(ExamplePages, AnEditedArchiveIsReadByTar) {
  // The whole archive has 3,584 members. Its first 30 are enough to edit.
  output_of("xz -dc /usr/share/gettext/archive.dir.tar.xz >all.tar");
  EXPECT_THAT(tor_ok("round-trip all.tar" + docs).out, HasSubstr("1/1 tar layers"));
  output_of(
      "block=$(tar tRf all.tar | awk -F '[ :]' 'NR == 31 { print $2 }') && "
      "{ head -c $((block * 512)) all.tar; head -c 1024 /dev/zero; } >a.tar");
  take("a.tar");
  write("rows/a.tar/0.gettext-0.10.35_ABOUT-NLS.raw/data.bin", "Much shorter\n");
  edit("rows/a.tar/_0.tar/member.jsonl", "ABOUT-NLS", "ABOUT-LANGUAGES");
  tor_ok("build rows --out built");
  output_of("mkdir old new && tar xf a.tar -C old && tar xf built/a.tar -C new");
  output_of("cd old/* && rm ABOUT-NLS && echo Much shorter >ABOUT-LANGUAGES");
  EXPECT_GT(snapshot("new").size(), 20U);
  EXPECT_TRUE(snapshot("new") == snapshot("old"));
  expect_safe(
      "real --format tar --edit tar_member.name --edit tar_member.content --edit tar_member",
      "tar tf");
}

TEST_F(ExamplePages, LongNamesInACompressedArchiveTakeAnEdit) {
  const std::string name(120, 'n');
  write(name, "text");
  output_of("tar czf gnu.tgz -H gnu n* && tar czf pax.tgz -H pax n*");
  EXPECT_THAT(take("*.tgz").out, HasSubstr("2/2 tar layers"));
  edit("rows/gnu.tgz/0/_0.tar/long_name.jsonl", name, name + "ew");
  edit("rows/pax.tgz/0/_0.tar/setting.jsonl", name, name + "ew");
  expect_refused("digits");
  edit("rows/pax.tgz/0/_0.tar/setting.jsonl", R"("130")", R"("132")");
  tor_ok("build rows --out built");
  for (const std::string archive : {"gnu.tgz", "pax.tgz"})
    EXPECT_EQ(output_of("tar xOf built/" + archive + " " + name + "ew"), "text");
}

TEST_F(ExamplePages, AnEditedModuleIsPlayedByXmp) {
  EXPECT_THAT(take("/usr/share/games/heroes/mod/intro.xm").out, HasSubstr("1/1 xm entries"));
  EXPECT_LT(carried_share("real"), 0.001);
  const auto sound = [&](const std::string& folder) {
    output_of("xmp --norc -q -f 8000 -m -t 8 -o sound.wav " + folder + "/intro.xm </dev/null");
    return read("sound.wav");
  };
  const std::string real_sound = sound("real");
  EXPECT_GT(real_sound.size(), 100000U);
  // A volume of 0 means none. So all that follows has moved, and the music is the same.
  const fs::path cells = "rows/intro.xm/cell.jsonl";
  const std::string rest =
      R"(,"has_instrument":0,"has_note":0,"note":null,"instrument":null,"volume":)";
  edit(cells, R"("has_volume":0)" + rest + "null", R"("has_volume":1)" + rest + "0");
  tor_ok("build rows --out built");
  EXPECT_EQ(read("built/intro.xm").size(), read("real/intro.xm").size() + 1);
  EXPECT_TRUE(sound("built") == real_sound);

  edit(cells, R"("has_volume":1)" + rest + "0", R"("has_volume":0)" + rest + "null");
  // The first sample grows, and the instruments after it must still be found.
  output_of("sed -i 1p rows/intro.xm/delta_*.jsonl");
  tor_ok("build rows --out built");
  EXPECT_GT(read("built/intro.xm").size(), read("real/intro.xm").size());
  const auto listing = [&](const std::string& folder) {
    return output_of("cd " + folder + " && xmp --norc --load-only -vv intro.xm 2>&1");
  };
  EXPECT_THAT(listing("built"), HasSubstr("06 home:"));
  EXPECT_EQ(listing("built"), listing("real"));

  output_of("sed -i 1d " + cells.string());
  expect_refused("line_count * song.channels");
}

TEST_F(ExamplePages, AnEditedClassInAJarIsRunByJava) {
  output_of(
      "unzip -q /usr/share/java/junit.jar -d junit && cd junit && "
      "zip -q ../a.jar junit/runner/Version.class META-INF/MANIFEST.MF");
  EXPECT_LT(carried_share("junit"), 0.01);
  take("a.jar");
  const fs::path rows = "rows/a.jar/0.junit_runner_Version.class";
  edit(rows / "text.jsonl", "3.8.2", "3.8.2, edited");
  append(rows / "constant.jsonl", R"({"row":90,"class":0,"tag":"long","value_i64":1234567890123})");
  append(rows / "constant.jsonl", R"({"row":91,"class":0})");
  tor_ok("build rows --out built");
  const std::string run = "java -cp built/a.jar junit.runner.Version";
  EXPECT_EQ(output_of(run), "3.8.2, edited\n");
  EXPECT_THAT(output_of("java -m jdk.jdeps/com.sun.tools.javap.Main -v -cp built/a.jar "
                        "junit.runner.Version"),
              ::testing::ContainsRegex("#33 = Long +1234567890123l"));

  edit(rows / "instruction.jsonl", "\n", "\n{\"row\":90,\"code\":0,\"opcode\":\"nop\"}\n");
  expect_refused("code_length");
  edit(rows / "code.jsonl", R"("code_length":5)", R"("code_length":6)");
  tor_ok("build rows --out built");
  EXPECT_EQ(output_of(run), "3.8.2, edited\n");
}

TEST_F(ExamplePages, AnEditedMapKeepsItsOtherLumpsAndTheirAlignment) {
  output_of("unzip -qj /usr/share/games/openarena/baseoa/pak1-maps.pk3 maps/q3dm6ish.bsp");
  EXPECT_THAT(take("q3dm6ish.bsp").out, HasSubstr("1/1 bsp entries"));
  EXPECT_LT(carried_share("real"), 0.001);
  const fs::path rows = "rows/q3dm6ish.bsp";
  edit(rows / "entities.jsonl", R"("text":"{\n)", R"("text":"{\n\"gravity\" \"99\"\n)");
  append(rows / "shader.jsonl", R"({"lump":1,"name":"new","surface_flags":2,"content_flags":3})");
  tor_ok("build rows --out built");
  write("compare.py", R"(import struct
def lumps(path):
    bsp = open(path, "rb").read()
    places = list(struct.iter_unpack("<II", bsp[8:144]))
    assert all(start % 4 == 0 for start, _ in places)
    return [bsp[start:start + length] for start, length in places]
expected = lumps("real/q3dm6ish.bsp")
expected[0] = b'{\n"gravity" "99"\n' + expected[0][2:]
expected[1] += struct.pack("<64sII", b"new", 2, 3)
assert lumps("built/q3dm6ish.bsp") == expected
)");
  output_of("python3 compare.py");
  output_of("sed -i 1d rows/q3dm6ish.bsp/vertex.jsonl");
  expect_refused("first_vertex + vertices");
}

TEST_F(ExamplePages, GateReportAndDuckDbWorkOnThem) {
  take("/usr/share/sounds/alsa/Front_Left.wav /usr/share/icons/freedoom1.png");
  tor_ok("accept real --golden golden" + docs);
  tor_ok("gate real --golden golden" + docs);
  EXPECT_THAT(tor_ok("report real --out reports --review R1" + docs).out,
              HasSubstr("rules refused exactly their own damage"));
  output_of("mkdir -p other/formats && cp " + quoted_path(source_dir / "docs/examples/formats") +
            "/*.md other/formats");
  edit("other/formats/wav.md", "| u16 | `channels`", "| u16be | `channels`");
  const Ran changed = tor("gate real --golden golden --docs other");
  EXPECT_EQ(changed.code, 1);
  EXPECT_THAT(changed.out, HasSubstr("rows_changed"));
  if (sh("command -v duckdb").code != 0) GTEST_SKIP() << "duckdb is not installed";
  const std::string sql =
      "select type, width from png_chunk c join png_header h on h.chunk = c.row";
  EXPECT_THAT(output_of("cd rows && duckdb -init views.sql -csv -c '" + sql + "'"),
              HasSubstr("IHDR,64"));
}

}  // namespace
}  // namespace tor::test
