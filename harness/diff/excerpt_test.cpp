#include "harness/diff/excerpt.hpp"

#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

TEST(Excerpt, CutsBetweenWordsOrElseCharactersAndSaysSo) {
  EXPECT_EQ(excerpt("one two three", 13), "one two three");
  EXPECT_EQ(excerpt("one two three", 12), "one two ...");
  EXPECT_EQ(excerpt("a 0123456789", 8), "a 012345...");
  EXPECT_EQ(excerpt("ééééé", 5), "éé...");
}

TEST(Excerpt, AChangeLateInALongValueIsInView) {
  std::string start;
  for (int word = 0; word < 100; ++word) start += "word ";
  EXPECT_EQ(show_change(start + "old", start + "new"),
            "...word word word word old -> ...word word word word new");
  EXPECT_EQ(show_change("a b", "a c"), "a b -> a c");
}

}  // namespace
}  // namespace tor::test
