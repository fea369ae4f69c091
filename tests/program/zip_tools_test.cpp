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
                      ZipRecipe{"AdjustedStub", with_stub + " && zip -A in/x.zip"}),
    [](const auto& recipe) { return recipe.param.name; });

}  // namespace
}  // namespace tor::test
