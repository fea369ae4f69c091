#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/bombs.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using Hostile = ProgramTest;

// The sanitizers reserve terabytes of address space, so the cap is shown by the optimised build.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
const std::string memory_cap;
#else
const std::string memory_cap = "ulimit -v 1000000; ";
#endif

Blob with_declared_size(Blob archive, std::uint64_t size) {
  archive.replace(22, 4, le(size, 4));
  return archive.replace(archive.rfind("PK\1\2") + 24, 4, le(size, 4));
}

TEST_F(Hostile, BombsAreRefusedUnderAMemoryCap) {
  const Blob zeros = fixtures::zip({{"zeros", Blob(1 << 20, '\0')}});
  Blob overlapping = fixtures::zip({{"a", Blob(1000, 'a')}, {"a", Blob(1000, 'a')}});
  overlapping.replace(overlapping.rfind("PK\1\2") + 42, 4, le(0, 4));
  Blob packs;
  for (std::size_t left = 10'000; left > 0; --left)
    packs += "pakd" + le(1, 4) + le(16, 4) + le(16 * left, 4);
  const std::vector<std::pair<Blob, std::string>> cases{
      {with_declared_size(zeros, 4'000'000'000), "limit.inflated"},
      {with_declared_size(zeros, 100), "zip.stream"},
      {zip_of_zeros(1, 257), "limit.inflated"},
      {zip_of_zeros(20, 100), "limit.expansion"},
      {zip_inside_itself(), "limit.depth"},
      {overlapping, "zip.overlap"},
      {"pakd" + le(4'000'000'000, 4) + Blob(100, '\0'), "pakd.truncated"},
      {"pakd" + le(300'000, 4) + Blob(1'300'000, '\0'), "limit.entries"},
      {packs, "limit.depth"},
  };
  for (const auto& [bytes, rule] : cases) {
    write("bomb", bytes);
    const Ran ran = sh(memory_cap + "tor round-trip bomb --json");
    EXPECT_EQ(ran.code, 1) << ran;
    EXPECT_THAT(ran.problems("rule"), ElementsAre(rule));
  }
}

TEST_F(Hostile, FlagsMoveTheLimits) {
  EXPECT_THAT(tor("round-trip Data/WarrenReport --max-file-size 100 --json").problems("rule"),
              ElementsAre("limit.file_size"));
  EXPECT_THAT(tor("read-back Data/WarrenReport --max-line-length 100 --json").problems("rule"),
              Contains("limit.line_length"));
  Blob packs = "core";
  for (int depth = 0; depth < 20; ++depth) packs = fixtures::pakd({packs});
  write("deep", packs);
  EXPECT_THAT(tor("round-trip deep").out, HasSubstr("--max-depth raises the limit"));
  tor_ok("read-back deep --max-depth 21 --max-inflated 1G");
}

TEST_F(Hostile, AHugePartOfAnExportIsRefusedUnderAMemoryCap) {
  write("in/a.pack", fixtures::pakd({fixtures::Invk().bytes(), "carried"}));
  tor_ok("export in --out rows");
  sh("truncate -s 4G rows/a.pack/0.invk/rows.jsonl");
  EXPECT_THAT(sh(memory_cap + "tor build rows --out out --json").problems("rule"),
              ElementsAre("limit.line_length"));
  sh("truncate -s 4G rows/a.pack/1.raw/data.bin");
  const Ran ran = sh(memory_cap + "tor build rows --out out --max-file-size 1M --max-expansion 1M");
  EXPECT_EQ(ran.code, 1) << ran;
  EXPECT_THAT(ran.out, HasSubstr("\"1.raw/data.bin\": expected at most 2097152 "));
  EXPECT_FALSE(has("out"));
}

TEST_F(Hostile, AHugeDocumentIsRefusedByName) {
  write("in/a.invk", fixtures::Invk().bytes());
  tor_ok("export in --out rows");
  tor_ok("accept in --golden g");
  for (const auto& [file, arguments] :
       {std::pair("rows/a.invk/manifest.json", "build rows --out out"),
        {"g/files/a.invk/layers.json", "gate in --golden g"},
        {"g/entries.jsonl", "gate in --golden g"},
        {"g/sources.sha256", "gate in --golden g"},
        {"report.json", "report --check report.json"}}) {
    const Ran ran = sh(memory_cap + "truncate -s 4G " + file + " && tor " + arguments);
    EXPECT_NE(ran.code, 0);
    EXPECT_THAT(ran.out + ran.err,
                HasSubstr(file + std::string(": expected at most 536870912 bytes")));
  }
}

TEST_F(Hostile, ADocumentOfTinyValuesIsReadUnderAMemoryCap) {
  // A tree of these would take over 200 MB.
  sh("{ printf '['; yes 0, | head -n 2000000 | tr -d '\\n'; printf '0]'; } >report.json");
  const Ran ran = sh((memory_cap.empty() ? "" : "ulimit -d 100000; ") +
                     std::string("tor report --check report.json --jobs 1"));
  EXPECT_THAT(ran.out + ran.err, HasSubstr("is missing"));
}

TEST_F(Hostile, AnArchivesNamesAreNeverPaths) {
  write("in/mod.zip", fixtures::zip({{"../../escaped", "x"}, {(dir / "absolute").string(), "y"}}));
  tor_ok("export in --out out/rows");
  tor_ok("build out/rows --out out/built");
  EXPECT_EQ(sh("find .. -name escaped -o -name absolute").out, "");
}

TEST_F(Hostile, AManifestCannotReachOutsideItsFolders) {
  write("in/a.pack", fixtures::pakd({"carried"}));
  write("secret", "private");
  const std::string manifest = "rows/a.pack/manifest.json";
  tor_ok("export in --out rows");
  const std::string good = read(manifest);
  const std::vector<std::pair<std::string, std::string>> cases{
      {"\"a.pack\"", "\"../escaped\""},   {"\"a.pack\"", '"' + (dir / "escaped").string() + '"'},
      {"0.raw/data.bin", "../../secret"}, {"0.raw/data.bin", (dir / "secret").string()},
      {"_tables/pakd.", "../secret/"},
  };
  for (const auto& [from, to] : cases) {
    write(manifest, good);
    edit(manifest, from, to);
    EXPECT_THAT(tor("build rows --out out").err, HasSubstr("could lead outside"));
  }
  write(manifest, good);
  sh("mv rows/a.pack/0.raw/data.bin kept && ln -s ../../../secret rows/a.pack/0.raw/data.bin");
  EXPECT_THAT(tor("build rows --out out").out, HasSubstr("leads outside rows"));
  EXPECT_FALSE(has("out"));

  sh("mv kept rows/a.pack/0.raw/data.bin && mkdir out elsewhere && ln -s ../elsewhere out/link");
  edit(manifest, "\"a.pack\"", "\"link/escaped\"");
  EXPECT_EQ(tor("build rows --out out").code, 2);
  EXPECT_EQ(sh("find .. -name escaped").out, "");
}

TEST_F(Hostile, LoopsAndPipesGetAMessage) {
  sh("mkfifo Data/pipe && ln -s .. Data/event/up && ln -s self Data/self");
  const Ran ran = sh("timeout 60 tor round-trip Data --expect invk=21");
  EXPECT_EQ(ran.code, 0) << ran;
  for (const char* name : {"pipe: ", "event/up: ", "self: "}) EXPECT_THAT(ran.err, HasSubstr(name));
  EXPECT_EQ(sh("timeout 60 tor round-trip Data/pipe").code, 2);
}

TEST_F(Hostile, AnUnreadableFileHidesNoOtherResult) {
  write("Data/locked.dat", "x");
  write("Data/shut/inside", "x");
  // Root reads anything, unless it gives up the right to.
  const Ran ran =
      sh("chmod 0 Data/locked.dat Data/shut; ln -s gone Data/dangling; "
         "[ $(id -u) = 0 ] && as='setpriv --bounding-set=-dac_override,-dac_read_search'; "
         "$as tor round-trip Data --json; code=$?; chmod 700 Data/shut; exit $code");
  EXPECT_EQ(ran.code, 2) << ran;
  EXPECT_THAT(ran.problems("entry"), ElementsAre("dangling", "shut", "locked.dat"));
  EXPECT_EQ(ran.json()["formats"]["invk"]["identical"].count(), 21U);
}

TEST_F(Hostile, OddNamesSurviveEveryStore) {
  for (const char* name : {"-dash", "a b'\"", "new\nline", "not\xFFutf8", "\x1b[31m", "x#1",
                           "[a,b]*", "back\\slash", "manifest.json"}) {
    write(std::string("in/") + name, fixtures::pakd({fixtures::Invk().bytes()}));
  }
  EXPECT_THAT(tor_ok("export in --out rows").out, Not(HasSubstr("\x1b")));
  EXPECT_EQ(tor_ok("read-back in --rows rows --json").json()["files"]["identical"].count(), 9U);
  tor_ok("build rows --out out");
  EXPECT_TRUE(snapshot("out") == snapshot("in"));
  tor_ok("accept in --golden g");
  tor_ok("gate in --golden g");
  EXPECT_EQ(
      sh("cd in && sha256sum -c --strict ../g/sources.sha256 && tor round-trip '[a,b]*' -- -dash")
          .code,
      0);
}

TEST_F(Hostile, ASourceNamedLikeAStoresOwnFilesIsKeptOrRefused) {
  const Blob pack = fixtures::pakd({fixtures::Invk().bytes()});
  for (const char* name : {"_tables", "files", "golden.json", "sub/views.sql"})
    write(std::string("in/") + name, pack);
  tor_ok("export in --out rows");
  tor_ok("build rows --out out");
  EXPECT_TRUE(snapshot("out") == snapshot("in"));
  write("in/views.sql", pack);
  EXPECT_THAT(tor("export in --out other").err, HasSubstr("views.sql cannot be exported"));
  EXPECT_FALSE(has("other"));
  tor_ok("accept in --golden g");
  tor_ok("gate in --golden g");
}

}  // namespace
}  // namespace tor::test
