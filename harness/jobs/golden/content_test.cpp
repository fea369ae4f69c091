#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "harness/support/hash.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

/// Golden rows that are the text of the decoded ones are not parsed. That must hide no damage.
class GoldenText : public ProgramTest {
 protected:
  GoldenText() {
    fixtures::Invk invk;
    // More text than one piece.
    invk.sections[1].assign(2000, {6, {{&fixtures::opcode("weather"), {}, 2, 4}}});
    write("in/a.invk", invk.bytes());
    tor_ok("accept in --golden g");
    text = read(rows);
  }

  std::vector<std::string> verdicts() const {
    return tor("gate in --golden g --json").problems("verdict");
  }

  const std::string rows = "g/files/a.invk/rows.jsonl";
  const std::string layers = "g/files/a.invk/layers.json";
  std::string text;
};

TEST_F(GoldenText, OtherRowsAreDamageEvenWithTheirOwnHash) {
  const std::string listed = read(layers);
  const std::size_t last_line = text.rfind('{');
  for (const std::string& other :
       {text.substr(0, last_line), text + text.substr(last_line),
        std::string(text).replace(text.rfind('4'), 1, "5"), std::string()}) {
    write(rows, other);
    write(layers, listed);
    EXPECT_THAT(verdicts(), ElementsAre("golden_damaged"));
    edit(layers, sha256(text), sha256(other));
    EXPECT_THAT(verdicts(), ElementsAre("golden_damaged"));
  }
}

TEST_F(GoldenText, TheSameRowsNeedTheirHashHoweverTheyAreSpelt) {
  EXPECT_THAT(verdicts(), IsEmpty());
  const std::string spaced = std::string(text).insert(text.rfind('}'), " ");
  edit(layers, sha256(text), sha256(spaced));
  EXPECT_THAT(verdicts(), ElementsAre("golden_damaged"));
  write(rows, spaced);
  EXPECT_THAT(verdicts(), IsEmpty());
}

}  // namespace
}  // namespace tor::test
