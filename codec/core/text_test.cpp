#include "codec/core/text.hpp"

#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

TEST(ReleasedTextHeader, StillGivesItsNames) {
  EXPECT_EQ(utf8_or_windows_1252("caf\xE9 \x97"), "café —");
  EXPECT_EQ(counted(utf8_length("é"), "byte"), "2 bytes");
  EXPECT_TRUE(path_ends_with("a/b.dat", "*.dat"));
}

}  // namespace
}  // namespace tor::test
