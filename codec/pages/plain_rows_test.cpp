#include "codec/pages/plain_rows.hpp"

#include "codec/base/text.hpp"
#include "codec/pages/spec.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

std::string all_that_is_parsed(const std::string& text) {
  std::vector<std::string> lines;
  for (const PageTable& table : parse_tables({"page", "page.md", text}, lines)) {
    lines.push_back(fmt::format("{} {} {}", table.line, table.heading, join(table.columns, "|")));
    for (const PageRow& row : table.rows)
      lines.push_back(fmt::format("{} {}", row.line, join(row.cells, "|")));
  }
  return join(lines, "\n");
}

/// Rows in an example make the Markdown parser read the whole page.
void expect_as_by_the_parser(const std::string& text) {
  const std::string example = "\n\n    end\n\n```\n|a|\n|b|\n|c|\n|d|\n```\n";
  ASSERT_GT(PlainRows(example, /*take=*/true).count(), 0U);
  EXPECT_EQ(all_that_is_parsed(text), all_that_is_parsed(text + example)) << text.substr(0, 2000);
}

TEST(PlainTableRows, TheBuiltInPagesAreReadAsTheMarkdownParserReadsThem) {
  for (const PageText& page : built_in_pages()) expect_as_by_the_parser(page.text);
}

TEST(PlainTableRows, SoAreRowsOfAnySigns) {
  const std::vector<std::string> parts = {
      "a", "b1",   "u8[4]", " ",   " ", "  ", "|",   "| ", " |", "`",       "`x`", "` y `",
      "_", "a_b",  "*",     " * ", "[", "]",  "[x]", "(",  ")",  "!",       "<",   ">",
      "&", "amp;", "\\",    "\"",  "-", ":",  "~",   "#",  "\t", "\xC2\xA0"};
  fixtures::Random random(30);
  std::size_t taken = 0;
  for (int page = 0; page < 400; ++page) {
    std::string text = page % 4 == 0 ? "[x]: link\n\n" : page % 4 == 1 ? "Above\n" : "";
    for (int table = 0; table < 2; ++table) {
      text += "| A | B | C |\n|---|---|---|\n";
      for (int row = 0; row < 12; ++row) {
        text += '|';
        for (auto count = random.below(8); count-- > 0;) text += parts[random.below(parts.size())];
        text += "|\n";
      }
      text += "\n## Next\n\n| no table\n\n";
    }
    taken += PlainRows(text, /*take=*/true).count();
    expect_as_by_the_parser(text);
  }
  EXPECT_GT(taken, 1000U);
}

}  // namespace
}  // namespace tor::test
