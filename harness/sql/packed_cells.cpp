#include "harness/sql/packed_cells.hpp"

#include <bit>

namespace tor::sql {

PackedCells::PackedCells(std::span<const Cell> cells, std::vector<bool> nulls)
    : nulls_(std::move(nulls)) {
  Cell least = std::numeric_limits<Cell>::max();
  Cell most = std::numeric_limits<Cell>::min();
  for (std::size_t at = 0; at < cells.size(); ++at) {
    if (is_null(at)) continue;
    least = std::min(least, cells[at]);
    most = std::max(most, cells[at]);
  }
  std::uint8_t* out = make_room(least, most, cells.size());
  for (const Cell cell : cells) out = put(cell, out);
}

std::uint8_t* PackedCells::make_room(Cell least, Cell most, std::size_t count) {
  if (least > most) return nullptr;
  least_ = static_cast<std::uint64_t>(least);
  width_ = (std::bit_width(static_cast<std::uint64_t>(most) - least_) + 7) / 8;
  return bytes_.extend(count * width_);
}

std::uint8_t* PackedCells::put(Cell cell, std::uint8_t* out) const {
  const std::uint64_t code = static_cast<std::uint64_t>(cell) - least_;
  for (std::size_t byte = 0; byte < width_; ++byte)
    *out++ = static_cast<std::uint8_t>(code >> 8 * byte);
  return out;
}

Cell PackedCells::operator[](std::size_t at) const {
  std::uint64_t code = 0;
  for (std::size_t byte = 0; byte < width_; ++byte) {
    code |= std::uint64_t{bytes_[at * width_ + byte]} << 8 * byte;
  }
  return static_cast<Cell>(least_ + code);
}

}  // namespace tor::sql
