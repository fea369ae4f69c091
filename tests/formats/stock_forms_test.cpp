// Entries that are stock in more than one form.

#include "codec/core/surroundings.hpp"
#include "fixtures/generator/tactics_ogre/invk.hpp"
#include "fixtures/generator/tactics_ogre/story.hpp"
#include "fixtures/generator/tactics_ogre/wrappers.hpp"
#include "tests/formats/counts.hpp"

namespace tor::test {
namespace {

const Blob bare_task = "TASK" + le(0, 2) + "\xFF\xFF";
const Blob empty_task = bare_task + "\xFF\xFF";

Blob with_pack_padding(const Blob& entry) {
  return entry + Blob((entry.size() / 16 + 1) * 16 - entry.size(), '\0');
}

std::vector<std::string> layout_findings(const Tree& tree) {
  std::vector<std::string> found;
  for (const EntryFinding& one : lint(tree.root, Neighbours())) {
    if (one.finding.rule.ends_with(".layout")) found.push_back(one.finding.place);
  }
  return found;
}

void expect_stock(const Blob& bytes) {
  SCOPED_TRACE(show_bytes(as_bytes(bytes)));
  const Tree tree = decode_blob(bytes, {.ranges = true});
  EXPECT_EQ(encode_blob(tree), bytes);
  EXPECT_EQ(encode_blob(tree, {.normalize = true}), bytes);
  EXPECT_THAT(layout_findings(tree), IsEmpty());
  EXPECT_THAT(tree.root.remarks, IsEmpty());
  expect_honest_counts(tree.root);
  EXPECT_EQ(tree.root.tally.carried, 0U);
}

/// The tree of one entry, given the rows of another, as after an edit.
Tree edited(const Blob& before, const Blob& after) {
  Tree tree = decode_blob(before);
  tree.root.content.tables = decode_blob(after).root.content.tables;
  return tree;
}

Blob sheet_without_strings(std::size_t rows) {
  return "xlce" + le(rows, 4) + le(16, 4) + le(3, 4) + Blob(3 * rows, 'x');
}

TEST(StockForms, AnEmptyTaskEndsInASecondFiller) {
  expect_stock(empty_task);
  expect_stock(fixtures::pakd({empty_task}));
  const Blob one_task = fixtures::Tasks{{{1}}}.bytes();
  for (const auto& [before, after] : {std::pair(empty_task, one_task), {one_task, empty_task}}) {
    EXPECT_EQ(encode_blob(edited(before, after)), after);
    EXPECT_THAT(encode_messages(edited(before, after)), IsEmpty());
  }
}

TEST(StockForms, AnEmptyTaskWithAnotherEndIsKeptUntilNormalized) {
  for (const std::size_t tail : {0, 1, 3, 4}) {
    const Blob bytes = bare_task + Blob(tail, '\xFF');
    const Tree tree = decode_blob(bytes, {.ranges = true});
    EXPECT_EQ(encode_blob(tree), bytes);
    EXPECT_EQ(encode_blob(tree, {.normalize = true}), empty_task);
    EXPECT_EQ(tree.root.remarks.size(), tail < 2 ? 1U : 0U);
    expect_honest_counts(tree.root);
  }
}

TEST(StockForms, ALooseEntryMayBringItsPackPadding) {
  fixtures::Random random(1);
  for (const Blob& entry :
       {empty_task, fixtures::random_tasks(random, 3).bytes(),
        fixtures::arbitrary_invk(random, 3).bytes(), "PGRS" + le(44, 2) + le(0, 2),
        sheet_without_strings(0), "txte" + le(0, 4) + le(16, 4) + le(32, 4), fixtures::pakd({}),
        fixtures::zip({{"a", "b"}}), "MLZ0" + le(1, 4) + "\x10x"}) {
    expect_stock(entry);
    expect_stock(with_pack_padding(entry));
  }
}

TEST(StockForms, AnEditedLooseEntryIsPaddedOnlyIfItWas) {
  fixtures::Random random(1);
  for (unsigned count = 2; count < 20; ++count) {
    for (const auto& [before, after] :
         {std::pair(empty_task, fixtures::random_tasks(random, count).bytes()),
          {sheet_without_strings(1), sheet_without_strings(count)}}) {
      const Tree padded = edited(with_pack_padding(before), after);
      EXPECT_EQ(encode_blob(padded), with_pack_padding(after));
      EXPECT_THAT(encode_messages(padded), IsEmpty());
      EXPECT_EQ(encode_blob(edited(before, after)), after);
    }
  }
}

TEST(StockForms, AnyOtherTrailerIsALayoutNote) {
  for (const Blob& trailer : {Blob(5, '\0'), Blob(22, '\0'), Blob(5, '\0') + 'x'}) {
    const Tree tree = decode_blob(empty_task + trailer);
    EXPECT_THAT(layout_findings(tree), ElementsAre("trailer"));
    EXPECT_EQ(encode_blob(tree), empty_task + trailer);
    EXPECT_EQ(encode_blob(tree, {.normalize = true}), empty_task);
  }
}

}  // namespace
}  // namespace tor::test
