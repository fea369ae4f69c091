#include "tests/support/pages.hpp"

namespace tor::test {
namespace {

TEST(FortyBits, AreReadInEitherOrderAndWithASign) {
  const BriefFormat format(R"(#Root
    0~5~u40~little
    5~5~u40be~big
    10~5~i40~least
    15~5~u40:0..35~low
    15~5~u40:36..39~high)");
  EXPECT_EQ(format.rows("01 00 00 00 80  01 00 00 00 80  00 00 00 00 80  02 00 00 00 F0"),
            "root {little:549755813889,big:4294967424,least:-549755813888,low:2,high:15}\n");
}

TEST(FortyBits, CanBeDerivedAndLieInFlatItems) {
  const BriefFormat format(R"(#Root
    0~5~u40~count
    5~~Item[count]~items
    #Item
    0~5~i40~n)");
  const std::string bytes = "03 00 00 00 00  FF FF FF FF FF  FF FF FF FF 7F  07 00 00 00 00";
  EXPECT_EQ(format.rows(bytes), "item {root:0,n:-1}{root:0,n:549755813887}{root:0,n:7}\n");
  EXPECT_EQ(format.edited(bytes, "item.jsonl", "{\"root\":0,\"n\":-1}\n", ""),
            blob_of("02 00 00 00 00  FF FF FF FF 7F  07 00 00 00 00"));
}

TEST(FortyBits, HoldNoLargerConstant) {
  EXPECT_THAT(page_error({brief_page("#Root\n0~5~u40~n~0x10000000000")}),
              HasSubstr("expected 0 to 1099511627775"));
}

}  // namespace
}  // namespace tor::test
