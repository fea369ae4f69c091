#pragma once

#include <vector>

#include "codec/base/bytes.hpp"
#include "codec/core/schema.hpp"

namespace tor::sql {

/// Cells in as few whole bytes each as their spread needs: none if they are all the same.
class PackedCells {
 public:
  /// `nulls` says which of the cells are null. It may be empty if none is.
  PackedCells(std::span<const Cell> cells, std::vector<bool> nulls);

  /// For cells that are too many to gather first, none of them null. `list(visit)` visits them all
  /// in order, and is called twice.
  template <class List>
  static PackedCells of(const List& list) {
    PackedCells packed({}, {});
    Cell least = std::numeric_limits<Cell>::max();
    Cell most = std::numeric_limits<Cell>::min();
    std::size_t count = 0;
    list([&](Cell cell) {
      least = std::min(least, cell);
      most = std::max(most, cell);
      ++count;
    });
    std::uint8_t* out = packed.make_room(least, most, count);
    list([&](Cell cell) { out = packed.put(cell, out); });
    return packed;
  }

  /// Whether some cell is below zero.
  bool has_negative() const { return static_cast<Cell>(least_) < 0; }

  bool is_null(std::size_t at) const { return !nulls_.empty() && nulls_[at]; }

  /// Of a cell that is not null.
  Cell operator[](std::size_t at) const;

 private:
  std::uint8_t* make_room(Cell least, Cell most, std::size_t count);
  std::uint8_t* put(Cell cell, std::uint8_t* out) const;

  std::uint64_t least_ = 0;
  std::size_t width_ = 0;
  std::vector<bool> nulls_;  ///< Empty if no cell is null.
  Bytes bytes_;
};

}  // namespace tor::sql
