#include "harness/store/golden/record.hpp"

#include <limits>
#include <set>
#include <string>

#include "codec/core/compression.hpp"
#include "harness/store/golden/page_record.hpp"
#include "harness/support/failure.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

TEST(GoldenRecord, NoValueIsHashedAsNullIs) {
  const Schema schema{
      .name = "pairs",
      .columns = {Column::signed_bits("a", 64).or_null(), Column::signed_bits("b", 64).or_null()}};
  const std::vector<std::optional<Cell>> cells{std::nullopt, 0, 1,
                                               std::numeric_limits<Cell>::min()};
  std::set<std::string> hashes;
  for (const std::optional<Cell> a : cells) {
    for (const std::optional<Cell> b : cells) {
      Content content;
      content.tables.emplace_back(schema).add_row({a, b});
      hashes.insert(RowsHashes::of(content).whole);
    }
  }
  EXPECT_EQ(hashes.size(), cells.size() * cells.size());
}

TEST(GoldenRecord, EveryKeyIsRequiredEvenOfALineWithTheRightCheck) {
  const Records records{{"a", {.layers = {{.format = "raw", .verdict = "carried"}}}}};
  const std::string text = records_text(records);
  EXPECT_TRUE(parse_records(Bytes(as_bytes(text)), "file") == records);
  const std::size_t second = text.find('\n') + 1;
  Json::Object keys = Json::parse(text.substr(second)).object();
  keys.pop_back();
  for (const auto& lost : keys) {
    Json::Object rest = keys;
    std::erase(rest, lost);
    Json line = rest;
    line.set("check", fmt::format("{:08x}", crc32_of(as_bytes(line.dump()))));
    EXPECT_THAT(
        [&] { parse_records(Bytes(as_bytes(text.substr(0, second) + line.dump())), "file"); },
        ::testing::ThrowsMessage<Failure>(HasSubstr("file:2: \"" + lost.first + '"')));
  }
}

TEST(GoldenRecord, AStoredPageLoadsAsTheTablesThatItWasMadeFrom) {
  const Registry today({{"big", "big.md", R"(## Root
Byte order: little

Padded in packs to: 8

| Offset | Size | Type | Name | Value |
|---|---|---|---|---|
| 0 | 2 | raw[2] | magic | "B\|" |
| 2 | | Wide | wide | |

## Wide
Byte order: big

| Offset | Size | Type | Name |
|---|---|---|---|
| 0 | 2 | u16 | number |
)"}});
  std::vector<PageText> pages;
  for (const std::string& page : today.spec().pages()) {
    const Json stored = Json::parse(PageRecord::of(today.spec(), page).json().dump());
    pages.push_back({page, page, PageRecord::read(page, stored).codec_text()});
  }
  const Registry again(pages);
  for (const PageText& page : pages) {
    EXPECT_EQ(again.spec().codec_tables(page.name), today.spec().codec_tables(page.name));
    EXPECT_EQ(page.text.empty(), today.spec().codec_tables(page.name).empty()) << page.name;
  }
}

}  // namespace
}  // namespace tor::test
