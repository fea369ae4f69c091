#include <fmt/format.h>

#include "tests/formats/counts.hpp"
#include "tests/support/pages.hpp"

namespace tor::test {
namespace {

// "abc" is 61 62 63. Rotated right by three bits, that is 2C 4C 6C.
constexpr std::string_view rotated_by_key = R"(#Root
  0~1~u8~key
  1~1~u8~length
  2~length~entry via rotate(key)~body
  next~1~u8~last)";

TEST(Rotate, TurnsEachByteLeftToRead) {
  for (const char* bits : {"3", "11", "-5", "1 + 2"}) {
    const BriefFormat format(fmt::format("#Root\n0~~entry via rotate({})~body", bits));
    const Tree tree = format.read("2C 4C 6C");
    ASSERT_EQ(tree.root.children.size(), 1U);
    EXPECT_EQ(as_text(tree.root.children[0].source), "abc") << bits;
    EXPECT_EQ(encode_blob(tree), blob_of("2C 4C 6C")) << bits;
  }
}

TEST(Rotate, FollowsAnEditOfItsArgument) {
  const BriefFormat format(rotated_by_key);
  EXPECT_EQ(format.rows("03 03 2C 4C 6C 07"), "root {key:3,last:7}\n");
  EXPECT_EQ(format.edited("03 03 2C 4C 6C 07", "_0.t/root.json", "\"key\":3", "\"key\":4"),
            blob_of("04 03 16 26 36 07"));
  EXPECT_EQ(format.rows("03 00 07"), "root {key:3,last:7}\n");
}

TEST(Rotate, LeavesItsBytesForTheNestedEntryToCount) {
  const BriefFormat format(rotated_by_key);
  const Tree tree = format.read("03 03 2C 4C 6C 07", {.ranges = true});
  EXPECT_EQ(tree.root.tally, (Tally{.typed = 2, .derived = 1}));
  EXPECT_EQ(expect_every_byte_declared(tree.root).inner_bytes, 3U);
  expect_honest_counts(tree.root);
}

TEST(Rotate, KeepsALengthThatIsAlsoItsArgumentAsAColumn) {
  const BriefFormat format("#Root\n0~1~u8~length\n1~length~entry via rotate(length)~body");
  EXPECT_EQ(format.rows("03 2C 4C 6C"), "root {length:3}\n");
  EXPECT_THAT(format.edited("03 2C 4C 6C", "_0.t/root.json", "3", "4"), HasSubstr("its size is 3"));
}

TEST(Rotate, IsRefusedWhenItIsCutShortOrItsArgumentHasNoValue) {
  EXPECT_THAT(BriefFormat(rotated_by_key).refusal("03 09 2C"), HasSubstr("t.truncated at 2, body"));
  EXPECT_THAT(BriefFormat("#Root\n0~~entry via rotate(3)[4]~body").refusal("2C"),
              HasSubstr("t.truncated at 1, body"));
  EXPECT_THAT(BriefFormat("#Root\n0~1~u8~n\n1~~entry via rotate(8 / n)~body").refusal("00 2C"),
              HasSubstr("t.body at 1, body: expected a value for 8 / n"));
}

TEST(Rotate, NeedsANumber) {
  const auto error = [](const char* type) {
    return page_error({brief_page(fmt::format("#Root\n0~~cstr~name\nnext~~{}~body", type))});
  };
  EXPECT_THAT(error("entry via rotate"), HasSubstr("as in rotate(3)"));
  EXPECT_THAT(error("entry via rotate(name)"), HasSubstr("found the text name"));
}

}  // namespace
}  // namespace tor::test
