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

  bool is_null(std::size_t at) const { return !nulls_.empty() && nulls_[at]; }

  /// Of a cell that is not null.
  Cell operator[](std::size_t at) const;

 private:
  std::uint64_t least_ = 0;
  std::size_t width_ = 0;
  std::vector<bool> nulls_;  ///< Empty if no cell is null.
  Bytes bytes_;
};

}  // namespace tor::sql
