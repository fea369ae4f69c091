#include "harness/sql/packed_cells.hpp"

#include <bit>

namespace tor::sql {

PackedCells::PackedCells(std::span<const Cell> cells) {
  Cell least = std::numeric_limits<Cell>::max();
  Cell most = null_cell;
  for (const Cell cell : cells) {
    has_null_ = has_null_ || cell == null_cell;
    if (cell != null_cell) least = std::min(least, cell);
    most = std::max(most, cell);
  }
  if (most == null_cell) return;
  least_ = static_cast<std::uint64_t>(least) - (has_null_ ? 1 : 0);
  width_ = (std::bit_width(static_cast<std::uint64_t>(most) - least_) + 7) / 8;
  std::uint8_t* out = bytes_.extend(cells.size() * width_);
  for (const Cell cell : cells) {
    const std::uint64_t code = cell == null_cell ? 0 : static_cast<std::uint64_t>(cell) - least_;
    for (std::size_t byte = 0; byte < width_; ++byte) {
      *out++ = static_cast<std::uint8_t>(code >> 8 * byte);
    }
  }
}

Cell PackedCells::operator[](std::size_t at) const {
  std::uint64_t code = 0;
  for (std::size_t byte = 0; byte < width_; ++byte) {
    code |= std::uint64_t{bytes_[at * width_ + byte]} << 8 * byte;
  }
  return has_null_ && code == 0 ? null_cell : static_cast<Cell>(least_ + code);
}

}  // namespace tor::sql
