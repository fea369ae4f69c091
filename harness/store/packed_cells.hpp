#pragma once

#include "codec/core/table.hpp"

/// A run of cells of one column, in as few whole bytes each as their spread needs. Golden sets hash
/// these bytes, so they must never change:
///
///     u8    the width of a cell, from 0 to 8; plus 0x80 if any is null
///     i64   the least cell, where a null one counts as 0
///           each cell less that least, in that width
///           if any is null, a bit for each that is, from the lowest bit of the first byte
///
/// Numbers are little-endian. Given the count, the bytes tell every cell and their own length.
namespace tor {

/// How many rows are packed at a time. All their columns then stay in the processor's nearest
/// cache.
inline constexpr std::size_t packed_rows = 256;

/// Appends those of up to `packed_rows` rows from `first`, of which there is at least one.
void pack_cells(const Table& table, std::size_t column, std::size_t first, Bytes& out);

/// Reads such a run. Eight bytes after it must be readable.
class PackedCells {
 public:
  static constexpr std::size_t header_size = 9;
  static constexpr std::uint8_t has_nulls = 0x80;

  PackedCells(const std::uint8_t* bytes, std::size_t count)
      : width_(bytes[0] % has_nulls),
        mask_(width_ == 8 ? ~std::uint64_t{0} : (std::uint64_t{1} << 8 * width_) - 1),
        least_(load_le(bytes + 1, 8)),
        cells_(bytes + header_size),
        nulls_(bytes[0] >= has_nulls ? cells_ + count * width_ : nullptr) {}

  bool is_null(std::size_t at) const {
    return nulls_ != nullptr && (nulls_[at / 8] >> at % 8 & 1) != 0;
  }

  /// 0 if it is null.
  Cell operator[](std::size_t at) const {
    return static_cast<Cell>(least_ + (load_le(cells_ + at * width_, 8) & mask_));
  }

  /// False if `cell` lies outside what the run can hold.
  bool may_hold(Cell cell) const { return static_cast<std::uint64_t>(cell) - least_ <= mask_; }

 private:
  std::size_t width_;
  std::uint64_t mask_;
  std::uint64_t least_;
  const std::uint8_t* cells_;
  const std::uint8_t* nulls_;
};

}  // namespace tor
