#include "codec/core/table.hpp"

#include <limits>
#include <memory>
#include <optional>
#include <string>

#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

Schema nullable_schema(std::size_t width) {
  Schema schema{"wide", "rows"};
  for (std::size_t at = 0; at < width; ++at)
    schema.columns.push_back(Column::signed_bits("c" + std::to_string(at), 64).or_null());
  return schema;
}

TEST(NullBits, EachCellOfAWideTableHasItsOwn) {
  constexpr std::size_t width = 1900;
  const Schema schema = nullable_schema(width);
  const auto expected = [](std::size_t row, std::size_t column) -> std::optional<Cell> {
    if ((row + column) % 3 == 0) return std::nullopt;
    return (row + column) % 3 == 1 ? 0 : std::numeric_limits<Cell>::min();
  };
  Table table(schema);
  for (std::size_t row = 0; row < 5; ++row) {
    const MutableRow cells = table.add_row();
    for (std::size_t column = 0; column < width; ++column) {
      ASSERT_TRUE(cells.is_null(column));
      cells[column] = 7;
      cells[column] = expected(row, column);
    }
  }
  Table copy = table;
  EXPECT_TRUE(copy.add_row().is_null(width - 1));
  for (std::size_t row = 0; row < 5; ++row) {
    const ConstRow cells = copy[row];
    for (std::size_t column = 0; column < width; ++column) {
      ASSERT_EQ(cells.get(column), expected(row, column));
      ASSERT_EQ(cells[column], expected(row, column).value_or(0));
    }
  }
}

TEST(NullBits, AreCopiedAndHashedWithTheirCells) {
  const Schema schema = nullable_schema(1);
  Table table(schema);
  table.add_row({std::nullopt});
  table.add_row({0});
  table.add_row({std::numeric_limits<Cell>::min()});
  EXPECT_NE(table.row_hash(0), table.row_hash(1));
  EXPECT_NE(table.row_hash(0), table.row_hash(2));
  table[2][0] = table[0][0];
  EXPECT_TRUE(table[2].is_null(0));
}

TEST(NullBits, CountAgainstTheBudget) {
  const Schema schema = nullable_schema(9);
  const auto budget = std::make_shared<std::uint64_t>(9 * 8 + 1);
  EXPECT_THROW(Table(schema, budget).add_row(), TableFull);
  ++*budget;
  Table(schema, budget).add_row();
  EXPECT_EQ(*budget, 0U);
}

}  // namespace
}  // namespace tor::test
