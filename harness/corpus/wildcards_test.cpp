#include "harness/corpus/wildcards.hpp"

#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

class Wildcards : public ProgramTest {
 protected:
  std::vector<std::string> matches(const std::string& pattern) const {
    std::vector<std::string> names;
    for (const fs::path& path : typed_paths(path_text(dir / pattern)))
      names.push_back(path_text(path.lexically_relative(dir)));
    return names;
  }
};

TEST(Glob, ReadsAsInAShell) {
  EXPECT_TRUE(matches_glob("[a-c]?*.x", "bé.x"));
  EXPECT_FALSE(matches_glob("[a-c]??.x", "bé.x"));
  EXPECT_TRUE(matches_glob("[!a]", "b"));
  EXPECT_FALSE(matches_glob("[!a]", "a"));
}

TEST_F(Wildcards, StayWithinOneNameAndIgnoreItsCase) {
  for (const char* name : {"m/b/É.X", "m/a/é.x", "m/a/.é.x", "m/a/in/é.x", "m/c", "m/[a]/y"})
    write(name, "");
  EXPECT_THAT(matches("m/*/*é.x"), ElementsAre("m/a/é.x", "m/b/É.X"));
  EXPECT_THAT(matches("m/?/in"), ElementsAre("m/a/in"));
  EXPECT_THAT(matches("m/[a]*"), ElementsAre("m/[a]"));
}

TEST_F(Wildcards, AFileOfThatVeryNameWins) {
  write("m/a?", "");
  write("m/ab", "");
  EXPECT_THAT(matches("m/a?"), ElementsAre("m/a?"));
}

TEST_F(Wildcards, APatternThatMatchesNothingIsNotDropped) {
  const Ran ran = tor("round-trip Data 'Data/*.none'");
  EXPECT_EQ(ran.code, 2);
  EXPECT_THAT(ran.err, HasSubstr("Data/*.none: no file"));
}

TEST_F(Wildcards, AnExclusionMayHaveBackslashes) {
  EXPECT_EQ(tor_ok(R"(round-trip Data --strict --exclude 'event\*.dat')").out,
            tor_ok("round-trip Data --strict --exclude 'event/*.dat'").out);
}

}  // namespace
}  // namespace tor::test
