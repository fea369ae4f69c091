// Archives that other programs write, and that they must still read after an edit.

#include "fixtures/generator/tactics_ogre/story.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

struct ZipRecipe {
  std::string name;
  std::string command;  ///< Makes in/x.zip from the files `entry` and `other`.
  int unzip_code = 0;   ///< It warns of a prefix that the offsets do not count.
};

void PrintTo(const ZipRecipe& recipe, std::ostream* stream) {
  *stream << recipe.name;
}

std::string python_zip(const std::string& setup) {
  return "python3 -c 'import sys, zipfile\n" + setup + R"(
with zipfile.ZipFile(sys.stdout.buffer, "w", zipfile.ZIP_DEFLATED) as archive:
  for name in "entry", "other":
    with archive.open(name, "w", force_zip64=True) as member: member.write(open(name, "rb").read())')";
}

class ZipTools : public ProgramTest, public ::testing::WithParamInterface<ZipRecipe> {};

TEST_P(ZipTools, RoundTripsAndIsValidAfterAnEdit) {
  fixtures::Tasks tasks{{{1}, {2}}};
  write("entry", tasks.bytes());
  write("other", "another member");
  // Longer than the start of a file that recognition sees.
  write("stub", Blob(Candidate::prefix_limit + 5, 's'));
  const Ran made = sh("mkdir in && " + GetParam().command);
  ASSERT_EQ(made.code, 0) << made;
  EXPECT_THAT(tor_ok("round-trip in").out, HasSubstr("1/1 task entries byte-identical"));
  tor_ok("export in --out rows");
  tor_ok("build rows --out same");
  EXPECT_TRUE(read("same/x.zip") == read("in/x.zip"));

  tasks.tasks.push_back({3, {{.op = &fixtures::opcode("add_days"), .value = 9}}});
  write("edited.jsonl", tasks.rows());
  ASSERT_EQ(sh("cp edited.jsonl $(find rows/x.zip* -name rows.jsonl)").code, 0);
  tor_ok("build rows --out built");
  const Ran tested = sh("unzip -t built/x.zip");
  EXPECT_EQ(tested.code, GetParam().unzip_code) << tested;
  EXPECT_THAT(tested.out, HasSubstr("No errors detected"));
  const Ran first = sh(R"(python3 -c 'import sys, zipfile
archive = zipfile.ZipFile("built/x.zip")
assert archive.testzip() is None
sys.stdout.buffer.write(archive.read(archive.infolist()[0]))')");
  EXPECT_EQ(first.out, tasks.bytes()) << first.err;
}

const std::string with_stub = "zip plain.zip entry other && cat stub plain.zip > in/x.zip";

INSTANTIATE_TEST_SUITE_P(
    , ZipTools,
    ::testing::Values(ZipRecipe{"FromStandardInput", "zip in/x.zip - < entry"},
                      ZipRecipe{"ToAPipe", "cat entry | zip - - | cat > in/x.zip"},
                      ZipRecipe{"Forced", "zip -fz in/x.zip entry other"},
                      ZipRecipe{"Python", python_zip("") + " > in/x.zip"},
                      ZipRecipe{"PythonToAPipe", python_zip("") + " | cat > in/x.zip"},
                      ZipRecipe{"PythonWithEveryValueWide",
                                python_zip("zipfile.ZIP64_LIMIT = 1") + " > in/x.zip"},
                      ZipRecipe{"SpanningMarker", "zip -s 1m in/x.zip entry other"},
                      ZipRecipe{"Stub", with_stub, 1},
                      ZipRecipe{"Joined", "zip stub.zip other && cp stub.zip stub && " + with_stub,
                                1},
                      ZipRecipe{"AdjustedStub", with_stub + " && zip -A in/x.zip"}),
    [](const auto& recipe) { return recipe.param.name; });

class ZipMembers : public ProgramTest {
 protected:
  /// Python writes mod.zip: a changed file of the game, then a readme with these arguments.
  void zip_with_readme(const std::string& arguments) {
    tor_ok("export Data/" + chapter + " --root Data --out stock");
    edit("stock/" + chapter + "/0.pgrs/rows.jsonl", R"("map_id":70)", R"("map_id":71)");
    tor_ok("build stock --out mod --allow build.stale_size");
    const Ran made = sh(R"(python3 -c 'import zipfile
def padded(name, extra):
  info = zipfile.ZipInfo(name)
  info.extra = extra
  return info
with zipfile.ZipFile("mod.zip", "w") as archive:
  archive.writestr("a.txt", "first")
  archive.write("mod/)" +
                        chapter + "\", \"" + chapter + R"(", zipfile.ZIP_DEFLATED)
  archive.writestr()" + arguments +
                        ")'");
    ASSERT_EQ(made.code, 0) << made;
    tor_ok("export mod.zip --out rows");
    write("rows/mod.zip/0.a.txt.raw/data.bin", "longer");
  }

  const std::string chapter = "event/chapter/chapter_1.dat";
};

TEST_F(ZipMembers, AnArchiveInsideAnUnknownFileIsNotResizedUnasked) {
  ASSERT_EQ(sh("echo text >a.txt && zip a.zip a.txt && tar cf x.tar a.zip").code, 0);
  tor_ok("export x.tar --out rows");
  write("rows/x.tar/_1.raw/data.bin", "a longer text");
  EXPECT_THAT(tor("build rows --out built --json").problems("rule"),
              ElementsAre("build.drops_bytes"));
}

TEST_F(ZipMembers, OneOfAnotherMethodIsCarriedAndNeverTakenForItsContent) {
  zip_with_readme(R"("readme.txt", "Read me. " * 9, zipfile.ZIP_BZIP2)");
  const Ran checked = tor_ok("round-trip mod.zip");
  EXPECT_THAT(checked.out + checked.err, HasSubstr(R"("readme.txt" is compressed by method 12)"));
  EXPECT_THAT(checked.out, HasSubstr("1/1 pgrs"));

  tor_ok("build rows --out built");
  EXPECT_EQ(sh("python3 -m zipfile -e built/mod.zip unpacked").code, 0);
  EXPECT_EQ(read("unpacked/a.txt"), "longer");
  EXPECT_EQ(read("unpacked/readme.txt").size(), 81U);

  const std::string members = "rows/mod.zip/_0.zip/members.jsonl";
  edit(members, R"("readme.txt","method":"12")", R"("readme.txt","method":"stored")");
  EXPECT_THAT(tor("build rows --out built").out, HasSubstr("still compressed by method 12"));
  write("rows/mod.zip/2.readme.txt.raw/data.bin", "Plain.");
  tor_ok("build rows --out built");
  EXPECT_EQ(sh("unzip -p built/mod.zip readme.txt").out, "Plain.");
  edit(members, R"("readme.txt","method":"stored")", R"("readme.txt","method":"12")");
  EXPECT_THAT(tor("build rows --out built").out, HasSubstr("only stored and deflated members"));

  EXPECT_THAT(tor("merge mod.zip --base Data --out merged").out,
              HasSubstr("method that is not read"));
  EXPECT_FALSE(has("merged/readme.txt"));
  tor_ok("merge mod.zip --base Data --out merged --exclude readme.txt");
  EXPECT_TRUE(read("merged/" + chapter) == read("mod/" + chapter));
}

TEST_F(ZipMembers, OneThatReplacesLzmaIsBuiltOnlyOnceUnzipCanReadIt) {
  zip_with_readme(R"("readme.txt", "Read me. " * 9, zipfile.ZIP_LZMA)");
  const std::string members = "rows/mod.zip/_0.zip/members.jsonl";
  edit(members, R"("readme.txt","method":"14")", R"("readme.txt","method":"deflated")");
  write("rows/mod.zip/2.readme.txt.raw/data.bin", "Plain.");
  for (const std::string column : {"version", "central_version"}) {
    EXPECT_THAT(tor("build rows --out built").out, HasSubstr("unzip would skip")) << column;
    edit(members, '"' + column + "\":63", '"' + column + "\":20");
  }
  tor_ok("build rows --out built");
  EXPECT_EQ(sh("unzip -p built/mod.zip readme.txt").out, "Plain.");
}

TEST_F(ZipMembers, BuildKeepsAStatedAlignment) {
  zip_with_readme(R"(padded("b.so", bytes.fromhex("35d9 0300 0010 00")), "ALIGNED")");
  tor_ok("build rows --out built");
  EXPECT_EQ(read("built/mod.zip").find("ALIGNED") % 4096, 0U);
  EXPECT_EQ(sh("unzip -t built/mod.zip").code, 0);
}

TEST_F(ZipMembers, BuildWarnsOfAnAlignmentThatIsNotStated) {
  zip_with_readme(R"(padded("b.so", bytes(3)), "text")");
  const Ran built = tor_ok("build rows --out built");
  EXPECT_THAT(built.out + built.err, HasSubstr("run zipalign"));
}

}  // namespace
}  // namespace tor::test
