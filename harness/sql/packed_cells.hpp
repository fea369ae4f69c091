#pragma once

#include "codec/base/bytes.hpp"
#include "codec/core/schema.hpp"

namespace tor::sql {

/// Cells in as few whole bytes each as their spread needs: none if they are all the same.
class PackedCells {
 public:
  explicit PackedCells(std::span<const Cell> cells);

  Cell operator[](std::size_t at) const;

 private:
  std::uint64_t least_ = 0;
  std::size_t width_ = 0;
  bool has_null_ = false;  ///< Then 0 stands for it, which keeps it from widening the spread.
  Bytes bytes_;
};

}  // namespace tor::sql
