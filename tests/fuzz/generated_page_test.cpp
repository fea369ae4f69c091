#include "tests/fuzz/generated_page.hpp"

#include "codec/base/text.hpp"
#include "tests/formats/counts.hpp"
#include "tests/fuzz/targets.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

// --gtest_repeat with --gtest_shuffle gives other pages each time.
TEST(GeneratedPages, RebuildWhateverTheyAccept) {
  constexpr std::size_t pages = 120;
  constexpr std::size_t entries_each = 6;
  const bool shuffled = GTEST_FLAG_GET(shuffle);
  fixtures::Random random(shuffled ? ::testing::UnitTest::GetInstance()->random_seed() : 21);
  std::size_t loaded = 0;
  std::size_t accepted = 0;
  for (std::size_t made = 0; made < pages; ++made) {
    const std::string page = fuzz::generate_page(random);
    const Registry* with = fuzz::registry_with(page);
    if (with == nullptr) continue;
    ++loaded;
    for (std::size_t entry = 0; entry < entries_each; ++entry) {
      const Blob bytes = fuzz::search_entry(*with, random);
      SCOPED_TRACE(page + to_hex(as_bytes(bytes)));
      ASSERT_NO_THROW(fuzz::run("layouts", page + '\0' + bytes));
      const Tree tree = decode_blob(bytes, {.ranges = true}, "made.bin", *with);
      if (tree.root.holds_refusal() || tree.root.format->name() != fuzz::generated_name) continue;
      ++accepted;
      // Only the writer knows that it copies the offset of an empty piece.
      const Tally written = expect_every_byte_declared(tree.root).tally;
      EXPECT_EQ(written.typed, tree.root.tally.typed);
      EXPECT_LE(written.derived, tree.root.tally.derived);
      ASSERT_FALSE(HasFailure());
    }
  }
  // Otherwise the property would hold of nothing.
  EXPECT_GT(loaded, pages / 2);
  EXPECT_GT(accepted, loaded * entries_each / 3);
}

}  // namespace
}  // namespace tor::test
