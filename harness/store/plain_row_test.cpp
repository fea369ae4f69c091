#include "harness/store/plain_row.hpp"

#include <fmt/format.h>

#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

Schema plain_schema(const std::string& key) {
  const auto names = std::make_shared<Names>();
  names->add(1, "a");
  names->add(2, "a_name_that_differs_1_only_in_the_middle");
  names->add(300, "a_name_that_differs_2_only_in_the_middle");
  return {"plain",
          "rows",
          {Column::signed_bits(key, 50).or_null(), Column::named("name", names),
           Column::unsigned_bits("byte", 8)}};
}

std::optional<std::array<std::optional<Cell>, 3>> plainly_read(const Schema& schema,
                                                               const std::string& line) {
  const std::string padded = line + std::string(PlainRowReader::padding, ' ');
  Table table(schema);
  const MutableRow row = table.add_row();
  if (!PlainRowReader(schema).read({padded.data(), line.size()}, row)) return std::nullopt;
  return std::array{row.get(0), row.get(1), row.get(2)};
}

TEST(PlainRows, NumbersOfEveryLengthAreWrittenAndReadAsTheLibraryPrintsThem) {
  std::vector<std::optional<Cell>> numbers{std::nullopt, (1 << 14) - 1, 1 << 14, std::nullopt};
  fixtures::Random random(18);
  for (Cell power = 1; power <= 100'000'000'000'000; power *= 10) {
    numbers.insert(numbers.end(), {power - 1, power, 1 - power, -power});
    for (int more = 0; more < 20; ++more) numbers.push_back(static_cast<Cell>(random.below(power)));
  }
  for (const std::string& key : {std::string("k"), std::string(13, 'k'), std::string(60, 'k')}) {
    const Schema schema = plain_schema(key);
    Table table(schema);
    std::string expected;
    for (const std::optional<Cell> number : numbers) {
      const Cell name = std::array{1, 2, 300}[table.size() % 3];
      table.add_row({number, name, 255});
      const std::string line = fmt::format(R"({{"{}":{},"name":"{}","byte":255}})", key,
                                           number ? std::to_string(*number) : "null",
                                           *schema.columns[1].names->name_of(name));
      if (!number || *number >= 0) {
        EXPECT_EQ(plainly_read(schema, line),
                  (std::array<std::optional<Cell>, 3>{number, name, 255}))
            << line;
      }
      expected += line + '\n';
    }
    EXPECT_EQ(rows_text(table), expected);
  }
}

TEST(PlainRows, AllElseIsLeftToTheParser) {
  const Schema schema = plain_schema("a_key_of_over_two_words");
  const std::string good = R"({"a_key_of_over_two_words":7,"name":"a","byte":9})";
  EXPECT_TRUE(plainly_read(schema, good));
  const auto with = [&](const std::string& from, const std::string& to) {
    return plainly_read(schema, std::string(good).replace(good.find(from), from.size(), to));
  };
  for (const char* other : {"", "-", "-0", "07", "-07", "7.0", "7e1", "+7", "--7", "-null", "nul",
                            "nulll", "null7", "7:", "7/", "\"7\"", "9999999999999999", "7\xFF"}) {
    EXPECT_FALSE(with("7", other)) << other;
  }
  for (const char* other : {"null", "256", "-1"}) EXPECT_FALSE(with("9", other)) << other;
  for (const char* other : {"\"b\"", "\"a", "\"\"", "1"})
    EXPECT_FALSE(with("\"a\"", other)) << other;
  EXPECT_FALSE(with("words", "wordz"));
  EXPECT_FALSE(with("}", "}}"));
  for (std::size_t size = 0; size < good.size(); ++size)
    EXPECT_FALSE(plainly_read(schema, good.substr(0, size))) << size;
}

}  // namespace
}  // namespace tor::test
