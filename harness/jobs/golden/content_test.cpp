#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "harness/support/hash.hpp"
#include "tests/support/pages.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

/// Golden rows that are the text of the decoded ones are not parsed. That must hide no damage.
class GoldenText : public ProgramTest {
 protected:
  GoldenText() {
    fixtures::Invk invk;
    // More text than one piece.
    invk.sections[1].assign(7000, {6, {{&fixtures::opcode("weather"), {}, 2, 4}}});
    write("in/a.invk", invk.bytes());
    tor_ok("accept in --golden g");
    text = read(rows);
  }

  std::vector<std::string> verdicts() const {
    return tor("gate in --golden g --json").problems("verdict");
  }

  const std::string rows = "g/files/a.invk/_0.invk.txt";
  std::string text;
};

TEST_F(GoldenText, OtherRowsAreDamage) {
  const std::size_t last_line = text.rfind('\n', text.size() - 2) + 1;
  for (const std::string& other :
       {text.substr(0, last_line), text + text.substr(last_line),
        std::string(text).replace(text.rfind('4'), 1, "5"),
        std::string(text).replace(text.find("step"), 4, "stop"), std::string()}) {
    write(rows, other);
    EXPECT_THAT(verdicts(), ElementsAre("golden_damaged"));
  }
}

TEST_F(GoldenText, IsShortAndHoldsTheSameRowsHoweverTheyAreSpelt) {
  EXPECT_LT(text.size(), 8 * read("in/a.invk").size());
  EXPECT_THAT(verdicts(), IsEmpty());
  write(rows, std::string(text).insert(text.rfind('4'), "0"));
  EXPECT_THAT(verdicts(), IsEmpty());
}

using GoldenRows = ProgramTest;

TEST_F(GoldenRows, OfEveryFixtureAreParsedAndEncodeToTheirBytes) {
  const std::string arguments = " --golden g " + quoted_path(source_dir / "fixtures");
  tor_ok("accept" + arguments);
  // With one key more, no layer is the very text of the decoded one.
  sh(R"(find g -name layers.json -exec sed -i 's/{"depth"/{"more":0,"depth"/' {} +)");
  ASSERT_THAT(read("g/files/Data/FileTable.bin/layers.json"), HasSubstr("more"));
  tor_ok("gate" + arguments);
}

class GoldenPins : public ProgramTest {
 protected:
  GoldenPins() {
    write(page, R"(## Root
| Offset | Size | Type | Name | Value |
|---|---|---|---|---|
| next | | raw[4] | magic | "ZZZZ" |
| next | | i8 | small | |
| next | | u64 | wide | |
| next | | f32 | half | |
| next | | f32 | odd | |
| next | | char[4] | words | |
| next | | char[1] | latin | |
| next | | raw[2] | pair | |
| next | | raw[40] | blob | |
)");
    write("in/a.zz", "ZZZZ" + blob_of("fe ff ff ff ff ff ff ff ff 00 00 00 3f 01 00 c0 7f") +
                         "a \"b\xe9-#" + blob);
    write("in/b.pack", fixtures::pakd({fixtures::Invk().bytes(), "carried"}));
    tor_ok("accept" + arguments);
  }

  const std::string page = "docs/formats/zz.md";
  const std::string rows = "g/files/a.zz/_0.zz.txt";
  const std::string arguments = " in --golden g --docs docs";
  const std::string blob = std::string(39, 'p') + 'q';
};

TEST_F(GoldenPins, EachKindOfCellIsOneWordAndReadsBack) {
  EXPECT_EQ(read(rows),
            "# zz_root: small wide half odd words latin pair blob\n"
            R"(-2 18446744073709551615 0.5 0x7fc00001 "a \"b" xe9 x2d23 sha256:)" +
                sha256(blob) + "/40\n");
  // The rows are parsed once the page differs.
  edit(page, "| small |", "| little |");
  EXPECT_THAT(tor_ok("gate" + arguments).out, HasSubstr("small -> little"));
}

TEST_F(GoldenPins, CarriedBytesAreNotStoredAndAnotherHashIsDamage) {
  EXPECT_EQ(sh("grep -rE '7070|63617272' g/files").out, "");
  edit(rows, sha256(blob), sha256("other"));
  const std::string list = "g/files/b.pack/layers.json";
  write(list, std::string(read(list)).insert(read(list).rfind("sha256:") + 7, "0"));
  EXPECT_THAT(tor("gate --json" + arguments).problems("verdict"),
              ElementsAre("golden_damaged", "golden_damaged"));
}

TEST_F(GoldenPins, AChangeIsExplainedThoughThePinnedBytesAreCutOtherwise) {
  edit(page, "raw[2]", "raw[3]");
  edit(page, "raw[40]", "raw[39]");
  const Ran ran = tor("gate --json" + arguments);
  EXPECT_THAT(ran.problems("verdict"), ::testing::Each("rows_changed"));
  EXPECT_THAT(ran.problems("field"), Contains("pair"));
}

}  // namespace
}  // namespace tor::test
