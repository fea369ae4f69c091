// A battle's units, its sprite table, and the scenes' copies.

#include "fixtures/generator/tactics_ogre/battle_data.hpp"
#include "fixtures/generator/tactics_ogre/story.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class BattleUnits : public ProgramTest {
 protected:
  BattleUnits() {
    write("game/" + battle, fixtures::battle_file(units(1), 1));
    write("game/event/scene/a.dat", fixtures::pakd({units(1), units(3)}, {0xD007, 0xD008}));
  }

  static Blob units(std::size_t count) {
    return fixtures::sheet("xlce", 0xC4, Blob(0xC4 * count, '\0'));
  }

  const std::string battle = "battle/entry/entry_unit_007.dat";
  const std::string unit_rows = "rows/" + battle + "/0.xlce/rows.jsonl";
};

TEST_F(BattleUnits, ANewUnitNeedsARowOfSprites) {
  tor_ok("export game --out rows --strict");
  const std::string first = read(unit_rows);
  write(unit_rows, first + "{\"row\":1" + first.substr(first.find(',')));
  const Ran stopped = tor("build rows --out built --json");
  EXPECT_THAT(stopped.problems("rule"), ElementsAre("xlce.sprite_count")) << stopped;
  EXPECT_FALSE(has("built/" + battle));
  edit("rows/" + battle + "/1.sprites/unit.jsonl", "\n",
       "\n{\"header\":0,\"actor\":11,\"sprite\":21}\n");
  tor_ok("build rows --out built");
  EXPECT_EQ(read("built/" + battle), fixtures::battle_file(units(2), 2));
}

TEST_F(BattleUnits, AnEditThatMissesAScenesCopyIsReported) {
  EXPECT_THAT(tor_ok("lint game --json").problems("rule"), IsEmpty());
  EXPECT_EQ(tor_ok("query 'select number, is_copy, units from xlce_unit_file' game --csv").out,
            "number,is_copy,units\n7,0,1\n7,1,1\n8,1,3\n");
  tor_ok("export game --out rows");
  edit(unit_rows, "\"class_id\":0", "\"class_id\":5");
  const Ran built = tor_ok("build rows --out mod --changed-only");
  EXPECT_THAT(built.out + built.err, HasSubstr("their copy in 1 scene"));
  for (const std::string what : {"rows", "mod --baseline game"})
    EXPECT_THAT(tor_ok("lint --json " + what).problems("rule"), ElementsAre("xlce.stale_copy"));

  fs::copy(dir / "rows", dir / "part", fs::copy_options::recursive);
  fs::remove_all(dir / "part/event");
  const Ran for_game = tor_ok("build part --out other --game game");
  EXPECT_THAT(for_game.out + for_game.err, HasSubstr("xlce.stale_copy"));

  edit("rows/event/scene/a.dat/0.xlce/rows.jsonl", "\"class_id\":0", "\"class_id\":5");
  tor_ok("build rows --out mod --changed-only --strict");
  EXPECT_THAT(tor_ok("lint mod --baseline game --json").problems("rule"), IsEmpty());
}

}  // namespace
}  // namespace tor::test
