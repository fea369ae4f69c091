#include "harness/store/packed_cells.hpp"

#include <algorithm>
#include <bit>

namespace tor {
namespace {

/// One value of each of some rows.
template <class Value>
struct Strided {
  const Value* first;
  std::size_t stride;
  std::size_t count;

  Value operator[](std::size_t at) const { return first[at * stride]; }
};

std::pair<Cell, Cell> least_and_most(Strided<Cell> cells) {
  // Two of each, so that no comparison waits for the one before.
  Cell least = cells[cells.count - 1];
  Cell most = least;
  Cell other_least = least;
  Cell other_most = least;
#pragma GCC unroll 2
  for (std::size_t at = 0; at + 1 < cells.count; at += 2) {
    least = std::min(least, cells[at]);
    most = std::max(most, cells[at]);
    other_least = std::min(other_least, cells[at + 1]);
    other_most = std::max(other_most, cells[at + 1]);
  }
  return {std::min(least, other_least), std::max(most, other_most)};
}

/// Writes a bit for each, and returns whether any is set.
bool pack_null_bits(Strided<std::uint8_t> nulls, std::size_t bit, std::uint8_t* to) {
  std::uint64_t any = 0;
  const auto pack = [&](std::size_t first, std::size_t count) {
    std::uint64_t bytes = 0;
#pragma GCC unroll 8
    for (std::size_t at = 0; at < count; ++at) bytes |= std::uint64_t{nulls[first + at]} << 8 * at;
    bytes = bytes >> bit & 0x0101010101010101;
    any |= bytes;
    // The product gathers the lowest bit of each byte into its top byte.
    *to++ = static_cast<std::uint8_t>(bytes * 0x0102040810204080 >> 56);
  };
  std::size_t first = 0;
  for (; first + 8 <= nulls.count; first += 8) pack(first, 8);
  if (first < nulls.count) pack(first, nulls.count - first);
  return any != 0;
}

}  // namespace

void pack_cells(const Table& table, std::size_t column, std::size_t first, Bytes& out) {
  const std::size_t columns = table.schema().columns.size();
  const std::size_t count = std::min(packed_rows, table.size() - first);
  const Strided<Cell> cells{table[first].cells() + column, columns, count};
  const auto [least, most] = least_and_most(cells);
  const auto base = static_cast<std::uint64_t>(least);
  const std::size_t width = (std::bit_width(static_cast<std::uint64_t>(most) - base) + 7) / 8;
  const std::size_t null_bytes = (count + 7) / 8;
  std::uint8_t* const start = out.extend(PackedCells::header_size + count * width + null_bytes + 8);
  std::uint8_t* to = start + PackedCells::header_size;
  const std::size_t written = width == 0 ? 0 : count;
  // Each is written as a whole word, which the next writes over.
#pragma GCC unroll 4
  for (std::size_t at = 0; at < written; ++at, to += width)
    store_le(to, 8, static_cast<std::uint64_t>(cells[at]) - base);
  // A null cell holds 0.
  const bool any_null =
      least <= 0 && most >= 0 &&
      pack_null_bits({table[first].nulls() + column / 8, (columns + 7) / 8, count}, column % 8, to);
  start[0] = static_cast<std::uint8_t>(width + (any_null ? PackedCells::has_nulls : 0));
  store_le(start + 1, 8, base);
  out.truncate(to + (any_null ? null_bytes : 0) - out.data());
}

}  // namespace tor
