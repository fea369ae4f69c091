#include "fixtures/generator/tactics_ogre/invk.hpp"

#include <fmt/format.h>
#include <rapidcheck.h>

#include "harness/store/rows_text.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

const DecodeOptions tolerant{.settings = {{"tolerant", "true"}}};

/// Section 1 holds id 6: all_of 1, then local_flag[1] == 0.
Blob one_child() {
  fixtures::Invk invk;
  invk.sections[1] = {{6,
                       {{.op = &fixtures::opcode("all_of"), .value = 1},
                        {&fixtures::opcode("local_flag"), 1, 0, 0}}}};
  return invk.bytes();
}

Tree invk_from_rows(const std::string& text) {
  Tree tree;
  tree.root.format = registry().find("invk");
  Table& table = tree.root.content.tables.emplace_back(tree.root.format->schemas().front());
  EXPECT_THAT(read_rows(pieces_of(as_bytes(text)), table, {}).problems, IsEmpty());
  return tree;
}

TEST(Invk, RowsSurviveEncodeThenDecodeAndMatchTheIndependentWriter) {
  EXPECT_TRUE(rc::check([](std::uint64_t seed) {
    fixtures::Random random(seed);
    const fixtures::Invk made = fixtures::arbitrary_invk(random, random.below(40));
    const Blob bytes = encode_blob(invk_from_rows(made.rows()));
    RC_ASSERT(bytes == made.bytes());
    for (const bool ranges : {false, true}) {
      RC_ASSERT(rows_text(decode_blob(bytes, {.ranges = ranges}).root.content.tables.at(0)) ==
                made.rows());
    }
  }));
}

TEST(Invk, EachRuleNamesItsOffsetAndField) {
  const Blob good = one_child();
  const auto with = [&](std::size_t at, const Blob& bytes) {
    return Blob(good).replace(at, bytes.size(), bytes);
  };
  const std::vector<std::pair<Blob, std::string>> cases{
      {with(0, "J"), "invk.magic 0 magic: expected 49 4E 56 4B, found 4A 4E 56 4B"},
      {with(4, le(17, 2)), "invk.section_count 4 section_count: expected 16"},
      {with(6, le(0, 2)), "invk.padding 6 padding: expected FF FF, found 00 00"},
      {with(12, le(78, 4)), "invk.section_offset 12 section_offsets: expected section 1 at 76"},
      {with(74, le(0, 2)), "invk.empty_section 74 empty_marker: expected FF FF, found 00 00"},
      {with(80, "\xFF\xFF"), "invk.empty_child 80 terminator: expected an instruction"},
      {with(83, le(0x2A, 2)),
       "invk.opcode 83 op: expected an opcode that the page lists, found 0x002a"},
      {good.substr(0, 86), "invk.truncated 85 target: expected 2 bytes, found 1 byte"},
      {good + "\xFF" + le(0, 1) + "\xFF", "invk.trailing_bytes 149 tail: expected at most 15 FF"},
  };
  for (const auto& [bytes, expected] : cases) {
    const Refusal found = first_refusal(decode_blob(bytes, {}, "loose.invk"));
    EXPECT_THAT(fmt::format("{} {} {}: {}", found.rule, found.offset, found.field, found.message),
                ::testing::StartsWith(expected));
  }
}

TEST(Invk, CountsIdsAndInstructionsAsTypedAndTheTailAsCarried) {
  const Blob bytes = one_child() + Blob(15, '\xFF') + le(0, 3);
  const Tree tree = decode_blob(bytes);
  EXPECT_EQ(std::tie(tree.root.tally.typed, tree.root.tally.derived, tree.root.tally.carried),
            std::tuple(2U + 3 + 6, 72U + 15 * 4 + 2 + 2, 18U));
  EXPECT_EQ(encode_blob(tree), bytes);
}

TEST(Invk, ThePageGivesTheSectionCountAndNames) {
  const Registry longer({page_with("invk", "| 15 | `warren_report`",
                                   "| 16 | `more` | guess | x | |\n| 15 | `warren_report`")});
  EXPECT_EQ(first_refusal(decode_blob(one_child(), {}, "a", longer)).rule, "invk.section_count");
  const Registry renamed({page_with("invk", "`attack_turn_start`", "`turn`")});
  EXPECT_THAT(rows_text(decode_blob(one_child(), {}, "a", renamed).root.content.tables[0]),
              HasSubstr(R"("section":"turn")"));
}

TEST(Invk, SectionsCanBeListedInAnyOrder) {
  const auto row = [](const char* section, int id) {
    return fmt::format(R"({{"section":"{}","id":{},"step":0,"op":"all_of","value":0}})"
                       "\n",
                       section, id);
  };
  EXPECT_EQ(
      encode_blob(invk_from_rows(row("section_4", 2) + row("section_0", 3) + row("section_4", 1))),
      encode_blob(invk_from_rows(row("section_0", 3) + row("section_4", 2) + row("section_4", 1))));
  std::string many;
  for (int count = 0; count <= 0xFFFF; ++count) many += row("section_0", 1);
  EXPECT_THAT(encode_messages(invk_from_rows(many)),
              ElementsAre(HasSubstr("at most 65535 children")));
}

TEST(InvkTolerant, RebuildsAnyLayoutAndNormalizesIt) {
  fixtures::Random random(5);
  const fixtures::Invk invk = fixtures::arbitrary_invk(random, 4);
  Blob shared = one_child();
  shared.replace(16, 4, le(76, 4));
  for (const Blob& bytes : {fixtures::editor_invk(invk), invk.bytes() + "a tail", shared,
                            fixtures::assemble_invk(invk.section_bytes(), "gap")}) {
    EXPECT_THAT(first_refusal(decode_blob(bytes)).message, HasSubstr("--tolerant"));
    const Tree tree = decode_blob(bytes, tolerant);
    EXPECT_EQ(encode_blob(tree), bytes);
    EXPECT_EQ(tree.root.tally.total(), bytes.size());
    EXPECT_THAT(tree.root.remarks.at(0).message, HasSubstr("not in stock layout"));
    EXPECT_TRUE(bytes == shared || encode_blob(tree, {.normalize = true}) == invk.bytes());
  }
  EXPECT_THAT(decode_blob(invk.bytes(), tolerant).root.remarks, IsEmpty());
}

TEST(InvkTolerant, DropsTheLayoutWhenSectionsThatSharedBytesPart) {
  const Blob shared = one_child().replace(16, 4, le(76, 4));
  Tree tree = decode_blob(shared, tolerant);
  tree.root.content.tables[0][1][7] = 9;
  EXPECT_THAT(encode_messages(tree), ElementsAre(HasSubstr("\"sections\" no longer fits")));
  EXPECT_EQ(rows_text(decode_blob(encode_blob(tree)).root.content.tables[0]),
            rows_text(tree.root.content.tables[0]));
}

TEST(InvkTolerant, StillRefusesAnOffsetOutsideTheEntry) {
  for (const std::uint64_t offset : {8, 9999}) {
    EXPECT_EQ(first_refusal(decode_blob(one_child().replace(16, 4, le(offset, 4)), tolerant)).rule,
              "invk.section_offset");
  }
}

}  // namespace
}  // namespace tor::test
