#include <rapidcheck.h>

#include "harness/store/hex_file.hpp"
#include "harness/store/rows_text.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

const Schema wide{"wide",
                  "rows",
                  {Column::unsigned_bits("u", 64),
                   Column::signed_bits("i", 64),
                   {"f", Type::f32},
                   {"d", Type::f64},
                   Column::text("t").or_null(),
                   Column::bytes("b")}};

void expect_survives(std::uint64_t bits, const std::string& text) {
  Table table(wide);
  const auto cell = static_cast<Cell>(bits);
  table.add_row({cell, cell, static_cast<Cell>(bits >> 32), cell, table.store(as_bytes(text)),
                 table.store(as_bytes(text))});
  Table again(wide);
  ASSERT_THAT(read_rows(write_rows(table), again, {}).problems, IsEmpty()) << rows_text(table);
  for (std::size_t at = 0; at < 4; ++at)
    EXPECT_EQ(again[0].get(at), table[0].get(at)) << rows_text(table);
  EXPECT_EQ(again.text(again[0][4]), text);
  EXPECT_EQ(again.text(again[0][5]), text);
}

TEST(Rows, AnyValueSurvivesTheJson) {
  for (const std::uint64_t bits :
       {0ULL, 1ULL << 63, ~0ULL, (1ULL << 53) + 1, 0x7F800000ULL << 32, 0xFFF0ULL << 48,
        0x7FA00001ULL << 32, 0x7F7FFFFFULL << 32, 1ULL << 32, 0x15AE43FDULL << 32}) {
    expect_survives(bits, std::string("\"\\\r\n\x7F é") + '\0');
  }
  EXPECT_TRUE(rc::check([](std::uint64_t seed, const std::string& text) {
    expect_survives(fixtures::Random(seed).below(~0ULL), text);
  }));
}

TEST(Rows, AValueOfTheWrongKindIsNeverCoerced) {
  const std::string good = R"({"u":1,"i":1,"f":1,"d":1,"t":"x","b":"00"})";
  for (const std::string bad :
       {R"("u":-1)", R"("u":1.5)", R"("u":true)", R"("i":"x")", R"("i":9223372036854775808)",
        R"("f":1e39)", R"("f":"nan:0x1")", R"("d":"x")", R"("d":[])", R"("t":1)",
        R"("t":{"hex":"0"})", R"("b":"0g")", R"("b":null)"}) {
    std::string line = good;
    const std::size_t at = line.find(bad.substr(0, 4));
    line.replace(at, line.find_first_of(",}", at) - at, bad);
    Table table(wide);
    const ReadRows read = read_rows(pieces_of(as_bytes(good + "\n\n" + line)), table, {});
    ASSERT_EQ(read.problems.size(), 1U) << line;
    EXPECT_EQ(read.problems[0].line, 3U);
    EXPECT_EQ(read.problems[0].field, bad.substr(1, 1));
  }
}

TEST(Rows, EachKnowsItsLineAmongBlankOnes) {
  const Schema schema{"numbers", "rows", {Column::unsigned_bits("n", 8)}};
  const std::string row = "{\"n\":1}\n";
  const std::string text = "\n" + row + row + " \n\n" + row + "\n" + row + row;
  Table table(schema);
  const RowLines lines = read_rows(pieces_of(as_bytes(text), 3), table, {}).lines;
  std::vector<std::optional<std::size_t>> found;
  for (std::size_t at = 0; at <= table.size(); ++at) found.push_back(lines.of(at));
  EXPECT_THAT(found, ElementsAre(2, 3, 6, 8, 9, std::nullopt));
}

TEST(Rows, ALongTableIsWrittenAsItsRowsAreAlone) {
  const auto names = std::make_shared<Names>();
  names->open = true;
  names->add(1, std::string(60, 'n'));
  names->add(2, "a\"b");
  const Schema schema{"long",
                      "rows",
                      {Column::named("name", names).or_null(),
                       Column::signed_bits(std::string(50, 'k'), 16),
                       {"f", Type::f32}}};
  Table all(schema);
  std::string expected;
  for (Cell row = 0; row < 3000; ++row) {
    Table one(schema);
    for (Table* table : {&all, &one})
      table->add_row(
          {row % 4 == 0 ? std::nullopt : std::optional<Cell>(row % 4), row % 300 - 20, row % 7});
    expected += rows_text(one);
  }
  ASSERT_GT(expected.size(), 2 * piece_size);
  EXPECT_EQ(rows_text(all), expected);
  Table again(schema);
  ASSERT_THAT(read_rows(write_rows(all), again, {}).problems, IsEmpty());
  ASSERT_EQ(again.size(), all.size());
  for (std::size_t at = 0; at < 3 * all.size(); ++at)
    ASSERT_EQ(again[at / 3].get(at % 3), all[at / 3].get(at % 3));
}

TEST(Rows, TheQuickReaderAgreesWithTheJsonParserOnEveryDamagedLine) {
  const Schema& schema = registry().find("invk")->schemas().front();
  const std::string good =
      R"({"section":"section_0","child":0,"id":65535,"step":10,"op":"weather","target":null,"cmp":"<=","value":7,"extra":null})";
  const auto outcome = [&](const std::string& line) {
    Table table(schema);
    return read_rows(pieces_of(as_bytes(line)), table, {}).problems.empty() ? rows_text(table)
                                                                            : "refused";
  };
  EXPECT_EQ(outcome(good), good + '\n');
  for (std::size_t at = 0; at <= good.size(); ++at) {
    for (const char* text : {"", "0", "9", "\"", "-", ".", "}", "null"}) {
      for (const std::size_t replaced : {0, 1}) {
        // A leading space is enough to make the quick reader decline.
        const std::string line = std::string(good).replace(at, replaced, text);
        EXPECT_EQ(outcome(line), outcome(' ' + line)) << line;
      }
    }
  }
}

TEST(HexFile, RepeatsALineWithinTheBound) {
  const Blob bytes = Blob(96, '\0') + "\x01\xFF";
  const Bytes text(as_bytes(std::string(64, '0') + " x3\n01ff\n"));
  EXPECT_EQ(read_hex_file(pieces_of(text), 98), Bytes(as_bytes(bytes)));
  EXPECT_FALSE(read_hex_file(pieces_of(text), 97));
}

}  // namespace
}  // namespace tor::test
