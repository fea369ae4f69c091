#include "harness/store/packed_cells.hpp"

#include "codec/base/text.hpp"
#include "tests/support/codec.hpp"

namespace tor::test {
namespace {

TEST(PackedCells, AreLaidOutAsDocumented) {
  const Schema schema{.columns = {Column::signed_bits("a", 64).or_null(), {"same"}}};
  Table table(schema);
  table.add_row({-2, 7});
  table.add_row({std::nullopt, 7});
  table.add_row({0x100, 7});
  Bytes out;
  pack_cells(table, 0, 0, out);
  pack_cells(table, 1, 0, out);
  EXPECT_EQ(to_hex(out),
            "82feffffffffffffff00000200020102"
            "000700000000000000");
}

TEST(PackedCells, TellEveryCellAndNull) {
  const Schema schema{.columns = std::vector(10, Column::signed_bits("a", 64).or_null())};
  fixtures::Random random(31);
  for (const std::size_t size : {1, 2, 7, 8, 9, 255, 256, 257, 600}) {
    Table table(schema);
    for (std::size_t row = 0; row < size; ++row) {
      const MutableRow cells = table.add_row();
      for (std::size_t at = 1; at < 10; ++at) {
        const std::uint64_t bits = random.below(1ULL << 32) << 32 | random.below(1ULL << 32);
        if (at % 3 == 0 || random.below(4) > 0) cells[at] = static_cast<Cell>(bits) >> 7 * (at - 1);
      }
    }
    for (std::size_t first = 0; first < size; first += packed_rows) {
      const std::size_t count = std::min(packed_rows, size - first);
      for (std::size_t at = 0; at < 10; ++at) {
        Bytes out;
        pack_cells(table, at, first, out);
        out.append(8, 0xFF);
        const PackedCells packed(out.data(), count);
        for (std::size_t row = 0; row < count; ++row) {
          ASSERT_EQ(packed[row], table[first + row][at]);
          ASSERT_EQ(packed.is_null(row), table[first + row].is_null(at));
          ASSERT_TRUE(packed.may_hold(packed[row]));
        }
      }
    }
  }
}

}  // namespace
}  // namespace tor::test
