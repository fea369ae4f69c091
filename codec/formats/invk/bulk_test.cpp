#include "codec/formats/invk/bulk.hpp"

#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

TEST(InvkBulk, AgreesWithTheIndependentWriterWithAndWithoutWideVectors) {
  fixtures::Random random(6);
  fixtures::Invk made;
  for (const auto& section : fixtures::arbitrary_invk(random, 500).sections) {
    made.sections[0].insert(made.sections[0].end(), section.begin(), section.end());
  }
  const Blob section = made.section_bytes()[0];
  const Blob followed = section.substr(2) + Blob(16, '\0');
  const task::InstructionSet instructions(registry().spec(), "test.opcode");
  for (const bool wide : {false, invk::Bulk::has_wide_vectors()}) {
    const invk::Bulk bulk(instructions, wide);
    Table rows(registry().find("invk")->schemas().front());
    rows.reserve(4000);
    Tally tally;
    Reader in(as_bytes(followed), "test.truncated", tally, nullptr);
    ASSERT_EQ(bulk.read_children(in, rows, 0, 0, 500), 500U);
    EXPECT_TRUE(rows_text(rows) == made.rows());

    Bytes out(as_bytes(le(500, 2)));
    std::size_t children = 0;
    EXPECT_EQ(bulk.write_children(out, rows, 0, children), rows.size());
    EXPECT_EQ(children, 500U);
    EXPECT_TRUE(as_text(out) == section);
  }
}

TEST(InvkBulk, RangesAreTheSameWhenAFilterMakesEachFieldBeReadOnItsOwn) {
  fixtures::Random random(7);
  const Blob bytes = fixtures::arbitrary_invk(random, 2000).bytes();
  const Tree quick = tor::decode(registry(), "a.invk", as_bytes(bytes), {.ranges = true});
  DecodeOptions filtered{.ranges = true};
  filtered.keep_range = [](const Range& /*range*/) { return true; };
  const Tree slow = tor::decode(registry(), "a.invk", as_bytes(bytes), filtered);
  ASSERT_GT(slow.root.ranges.size(), 2000U);
  ASSERT_EQ(quick.root.ranges.size(), slow.root.ranges.size());
  for (std::size_t at = 0; at < slow.root.ranges.size(); ++at)
    ASSERT_TRUE(quick.root.ranges[at] == slow.root.ranges[at]) << at;
  EXPECT_TRUE(quick.root.tally == slow.root.tally);
  EXPECT_TRUE(rows_text(quick.root.content.tables[0]) == rows_text(slow.root.content.tables[0]));
}

}  // namespace
}  // namespace tor::test
