#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/support/pages.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class Diff : public ProgramTest {
 protected:
  Diff() {
    for (unsigned id = 1; id < 9; ++id)
      invk.sections[1 + id / 7 * 4].push_back(fixtures::random_condition(random, id));
    invk.sections[1][5].body = {{.op = &fixtures::opcode("all_of"), .value = 1},
                                {&fixtures::opcode("local_flag"), 1, 0, 0}};
    write("a/" + name, fixtures::game_file(pack()));
  }

  Blob pack(fixtures::Padding padding = fixtures::Padding::stock) const {
    return fixtures::pakd({"unknown", invk.bytes()}, {1, 2}, padding);
  }

  Ran against(const Blob& bytes, const std::string& flags = {}) const {
    write("b/" + name, bytes);
    Ran ran = tor("diff a b" + flags);
    EXPECT_EQ(ran.code, 1) << ran;
    return ran;
  }

  std::vector<std::string> messages() const {
    return against(fixtures::game_file(pack()), " --json").problems("message");
  }

  const std::string name = "event/chapter/chapter_1.dat";
  fixtures::Random random{8};
  fixtures::Invk invk;
};

TEST_F(Diff, NamesTheInnermostFieldWithItsOffsetAndBytes) {
  const Blob before = invk.bytes();
  invk.sections[1][5].body[1].value = 1;
  const auto offset = std::ranges::mismatch(before, invk.bytes()).in1 - before.begin();
  EXPECT_THAT(
      against(fixtures::game_file(pack())).out,
      ::testing::AllOf(HasSubstr(name + "#1 attack_turn_start id 6 step 1 value: 0 -> 1 (offset " +
                                 std::to_string(offset) + ")\n"),
                       HasSubstr("00 01 00 00 [00] FF FF"), HasSubstr("00 01 00 00 [01] FF FF")));
  const Ran ran = tor("diff a b --json");
  EXPECT_THAT(ran.problems("entry"), ElementsAre(name + "#1"));
  EXPECT_THAT(ran.problems("field"), ElementsAre("value"));
  EXPECT_THAT(against(pack()).out, HasSubstr("id 6 step 1 value: 0 -> 1"));
}

TEST_F(Diff, AnInsertedChildIsOneProblemWithOneLineOfConsequences) {
  invk.sections[1].insert(invk.sections[1].begin() + 2, {40, invk.sections[1][5].body});
  EXPECT_THAT(messages(), ElementsAre("inserted child (2 steps)"));
  EXPECT_THAT(tor("diff a b").out,
              HasSubstr("\n    consequences: invk child_count, invk section_offsets (14), "));
  EXPECT_THAT(tor("diff b a --json").problems("message"), ElementsAre("removed child (2 steps)"));
}

TEST_F(Diff, TheConsequencesAreNumbersThatChanged) {
  write("pages/formats/t.md", brief_page(R"(#Root
      0~4~raw[4]~magic~"ZZZZ"
      next~~u8~count
      next~~Word[count]~words
      #Word
      next~~u8~length
      next~~char[length]~text)")
                                  .text);
  const auto consequences = [&](const std::vector<Blob>& words) {
    Blob bytes = "ZZZZ" + le(words.size(), 1);
    for (const Blob& word : words) bytes += le(word.size(), 1) + word;
    write("new.bin", bytes);
    const std::string said = tor("diff old.bin new.bin --docs pages").out;
    const std::size_t start = said.find("consequences: ");
    return start == said.npos ? "" : said.substr(start + 14, said.find('\n', start) - start - 14);
  };
  write("old.bin", "ZZZZ" + blob_of("04 01'a' 02'bb' 03'ccc' 04'dddd'"));
  EXPECT_EQ(consequences({"eeeee", "a", "bb", "ccc", "dddd"}), "t count");
  EXPECT_EQ(consequences({"bb", "ccc", "dddd"}), "t count");
  EXPECT_EQ(consequences({"dddd", "a", "bb", "ccc"}), "");
  EXPECT_EQ(consequences({"bb", "ccc", "dddd", "eeeee"}), "");
  EXPECT_EQ(consequences({"xx", "y", "ccc", "dddd"}), "t length (2)");
  EXPECT_EQ(consequences({"eeeee", "a", "bb", "ccc", "ddddddd"}), "t count, t length");
}

TEST_F(Diff, CallsARowByItsPlaceAndItsId) {
  write("pages/formats/t.md", brief_page(R"(#Root
      0~4~raw[4]~magic~"ZZZZ"
      next~rest~Item[]~items
      #Item
      next~~u8~id
      next~~u8~spare~usually 0
      next~~u8~price)")
                                  .text);
  write("old.bin", "ZZZZ" + blob_of("05 00 01  06 07 01"));
  write("new.bin", "ZZZZ" + blob_of("05 00 01  06 07 02"));
  EXPECT_THAT(tor("diff old.bin new.bin --docs pages").out,
              HasSubstr("item 1 (id 6) price: 1 -> 2"));
}

TEST_F(Diff, TellsStepsIdsAndMovesApart) {
  const fixtures::Invk original = invk;
  invk.sections[1][5].body.push_back({.op = &fixtures::opcode("weather"), .cmp = 1, .value = 2});
  EXPECT_THAT(messages(), ElementsAre("inserted step (op weather, cmp !=, value 2)"));
  invk = original;
  invk.sections[1][5].id = 60;
  EXPECT_THAT(messages(), ElementsAre("6 -> 60"));
  invk = original;
  std::ranges::rotate(invk.sections[1], invk.sections[1].begin() + 5);
  EXPECT_THAT(messages(), ElementsAre("moved child (2 steps)"));
}

TEST_F(Diff, SaysWhenOnlyThePackingDiffers) {
  EXPECT_THAT(against(fixtures::game_file(pack(), 0)).out,
              HasSubstr("they differ only in compression\n"));
  EXPECT_THAT(against(fixtures::game_file(pack(), -1)).out,
              HasSubstr("they differ only in compression"));
  EXPECT_THAT(against(fixtures::game_file(pack(fixtures::Padding::none))).out,
              HasSubstr("they differ only in padding"));
  EXPECT_THAT(against(pack()).out, HasSubstr("wrappers: obfuscation > zip > pakd -> pakd"));
}

TEST_F(Diff, ReportsEntriesAndRefusals) {
  const Ran inserted = against(
      fixtures::game_file(fixtures::pakd({"unknown", invk.bytes(), "new"}, {1, 2, 3})), " --json");
  EXPECT_THAT(inserted.problems("message"), ElementsAre("inserted entry (unknown data, 16 bytes)"));
  const Blob damaged = invk.bytes().replace(6, 1, "x");
  EXPECT_THAT(against(fixtures::game_file(fixtures::pakd({"unKnown", damaged}, {1, 2}))).out,
              ::testing::AllOf(HasSubstr("#0 data: 6B -> 4B (offset 2)"),
                               HasSubstr("#1 padding: FF -> 78"), HasSubstr("invk.padding")));
}

TEST_F(Diff, ComparesFoldersFileByFile) {
  sh("cp -r a b");
  EXPECT_THAT(tor_ok("diff a b").out, HasSubstr("1/1 files byte-identical"));
  tor_ok("diff a/" + name + " b");
  write("a/only", "x");
  write("a/big", Blob(3'000'000, 'x'));
  write("b/BIG", Blob(3'000'000, 'x') + 'y');
  const Ran ran = tor("diff a b --json");
  EXPECT_THAT(ran.problems("entry"), ElementsAre("big", "only"));
  EXPECT_THAT(ran.problems("offset"), ElementsAre("3000000"));
  sh("mkdir c d");
  EXPECT_EQ(tor("diff c d").code, 1);
}

TEST_F(Diff, CapsItsOutput) {
  invk = fixtures::arbitrary_invk(random, 3000);
  EXPECT_EQ(messages().size(), 20U);
  EXPECT_THAT(tor("diff a b").out, HasSubstr("more differences in this file"));
}

TEST_F(Diff, ShortensALongRowByWholeCells) {
  tor_ok("export Data/" + name + " --out rows");
  sh("sed -i 3d rows/" + name + "/0.pgrs/rows.jsonl");
  EXPECT_THAT(tor("diff Data/" + name + " rows/" + name + " --json").problems("message"),
              ElementsAre(::testing::MatchesRegex(
                  R"(removed row \(([a-z0-9_]+ [0-9a-fA-F]+, )+and [0-9]+ more cells\))")));
}

TEST_F(Diff, AnotherIdIsNotJustPacking) {
  const Ran ran = against(fixtures::game_file(fixtures::pakd({"unknown", invk.bytes()}, {1, 8})));
  EXPECT_THAT(ran.out, HasSubstr("2 -> 8"));
  EXPECT_THAT(ran.out, Not(HasSubstr("pakd fields")));
}

}  // namespace
}  // namespace tor::test
