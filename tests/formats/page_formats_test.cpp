// The built-in pages that have no C++, and invk's codec against a page of the same layout.

#include <fmt/format.h>

#include "fixtures/generator/tactics_ogre/cond.hpp"
#include "fixtures/generator/tactics_ogre/emes.hpp"
#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

using PageFormats = ProgramTest;

TEST_F(PageFormats, AMessageCanBeAddedToAnEmesEntry) {
  write("scene.emes", fixtures::emes({{10, 1, "one"}, {40, 0x102, "two"}}));
  EXPECT_EQ(tor_ok("query 'select id, speaker, text from emes_message' scene.emes --csv").out,
            "id,speaker,text\n10,1,one\n40,258,two\n");
  tor_ok("export scene.emes --out rows");
  edit("rows/scene.emes/message.jsonl", "\n",
       "\n{\"header\":0,\"id\":20,\"speaker\":5,\"text\":\"new\"}\n");
  tor_ok("build rows --out built");
  EXPECT_EQ(read("built/scene.emes"),
            fixtures::emes({{10, 1, "one"}, {20, 5, "new"}, {40, 0x102, "two"}}));
}

const Registry& with_cond() {
  static const Registry loaded({{"cond", "cond.md", fixtures::cond_page()}});
  return loaded;
}

TEST_F(PageFormats, InvksCodecAndAPageGiveTheSameSteps) {
  fixtures::Random random(13);
  const Blob invk = fixtures::arbitrary_invk(random, 300).bytes();
  write("twins/a.invk", invk);
  write("twins/a.cond", fixtures::as_cond(invk));
  write("docs/formats/cond.md", fixtures::cond_page());
  std::string operands;
  for (const Schema& schema : with_cond().find("cond")->schemas()) {
    if (!schema.file.starts_with("shape")) continue;
    operands += operands.empty() ? "select step" : " union all select step";
    for (const char* name : {"target", "cmp", "value", "extra"}) {
      const bool has = std::ranges::count(schema.columns, name, &Column::name) > 0;
      operands += fmt::format(", {} {}", has ? "" : "null", name);
    }
    operands += " from " + schema.name;
  }
  const auto rows = [&](const std::string& sql) {
    return tor_ok(fmt::format("query \"{}\" twins --docs docs --csv", sql)).out;
  };
  const std::string by_codec = rows(
      "select section_index section, child, id, opcode, target, case cmp when '==' then 0 when "
      "'!=' then 1 when '<' then 2 when '<=' then 3 when '>' then 4 when '>=' then 5 else cmp end "
      "cmp, "
      "value, extra from invk order by child, step");
  EXPECT_GT(std::ranges::count(by_codec, '\n'), 1000);
  EXPECT_TRUE(by_codec ==
              rows("select section, child, id, opcode, target, cmp, value, extra from cond_step s "
                   "join cond_child c on c.row = s.child left join (" +
                   operands + ") o on o.step = s.row order by s.row"));
}

TEST(Cond, RefusesWhatInvksCodecRefuses) {
  fixtures::Random random(14);
  const Blob whole = fixtures::arbitrary_invk(random, 6).bytes();
  std::size_t refused = 0;
  for (std::size_t at = 4; at < whole.size(); ++at) {
    for (const int change : {0x01, 0x40, 0xFF}) {
      const Blob bytes = Blob(whole).replace(at, 1, 1, static_cast<char>(whole[at] ^ change));
      const std::string rule = first_refusal(decode_blob(bytes)).rule;
      // The page lets these pass.
      if (rule == "invk.empty_child" || rule == "invk.trailing_bytes") continue;
      const Node guide{.format = with_cond().find("cond")};
      const Tree twin = decode_blob(fixtures::as_cond(bytes), {.guide = &guide}, "a", with_cond());
      EXPECT_EQ(twin.root.holds_refusal(), !rule.empty()) << at << ' ' << rule;
      refused += rule.empty() ? 0 : 1;
    }
  }
  EXPECT_GT(refused, 200U);
}

}  // namespace
}  // namespace tor::test
