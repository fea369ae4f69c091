// Every bit pattern is a value in an optional field, and null is none of them.

#include "tests/support/pages.hpp"
#include "tests/support/program.hpp"

namespace tor::test {
namespace {

class TopBit : public ProgramTest {
 protected:
  TopBit() {
    write("pages/formats/f.md", R"(# f

## Root

| Offset | Size | Type | Name | Value | Confidence | Source |
|---|---|---|---|---|---|---|
| next | 2 | raw[2] | magic | "AB" | likely | spec |
| next | | u8 | n | | likely | spec |
| next | | Item[n] | items | | likely | spec |

## Item

| Offset | Size | Type | Name | Value | Confidence | Source |
|---|---|---|---|---|---|---|
| next | | u8 | k | | likely | spec |
| next | | i64 if k | i | | likely | spec |
| next | | u64 if k | u | | likely | spec |
| next | | f64 if k | f | | likely | spec |
)");
    write("in/a.bin", file);
    tor_ok("export in --docs pages --out rows");
  }

  const Blob top = blob_of("00 00 00 00 00 00 00 80");
  const Blob zeros = Blob(24, '\0');
  const Blob file = blob_of("'AB' 03 01") + top + top + top + blob_of("00 01") + zeros;
  const std::string items = "rows/a.bin.f/item.jsonl";
  const std::string values = R"("i":"-9223372036854775808","u":"9223372036854775808","f":-0.0)";
  const std::string nulls = R"("i":null,"u":null,"f":null)";
};

TEST_F(TopBit, IsExportedAsItsValueAndBuildsBack) {
  EXPECT_EQ(read(items), R"({"root":0,"k":1,)" + values + "}\n" + R"({"root":0,"k":0,)" + nulls +
                             "}\n" + R"({"root":0,"k":1,"i":0,"u":0,"f":0.0})" + '\n');
  tor_ok("build rows --out built --strict");
  EXPECT_EQ(read("built/a.bin"), file);
}

TEST_F(TopBit, IsNotNullInSql) {
  EXPECT_EQ(
      tor_ok("query 'select i, u, f is null as absent from f_item' in --docs pages --csv").out,
      "i,u,absent\n-9223372036854775808,9223372036854775808,0\n,,1\n0,0,0\n");
}

TEST_F(TopBit, DoesNotStandInForAForgottenCell) {
  write(items, read(items) + R"({"root":0,"k":1})" + '\n');
  EXPECT_THAT(tor("build rows --out built --json").problems("field"), ElementsAre("i"));
  EXPECT_FALSE(has("built/a.bin"));
}

TEST_F(TopBit, DiffersFromNullAsZeroDoes) {
  write("absent/a.bin", blob_of("'AB' 01 00"));
  write("top/a.bin", blob_of("'AB' 01 01") + top + top + top);
  write("zero/a.bin", blob_of("'AB' 01 01") + zeros);
  const std::string to_top = tor("diff absent top --docs pages").out;
  EXPECT_THAT(to_top, HasSubstr("null -> -9223372036854775808"));
  EXPECT_THAT(to_top, HasSubstr("null -> 9223372036854775808"));
  EXPECT_THAT(to_top, HasSubstr("null -> -0.0"));
  EXPECT_THAT(tor("diff absent zero --docs pages").out, HasSubstr("null -> 0.0"));
}

}  // namespace
}  // namespace tor::test
