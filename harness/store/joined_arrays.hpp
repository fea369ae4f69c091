#pragma once

#include "codec/core/number_block.hpp"

namespace tor {

/// A table of plain numbers as one block for each array that has any, however its own rows divide
/// them. So an array compares alike as rows, as a file or as both. The table must outlive it.
class JoinedArrays {
 public:
  /// Where a number lies in the table itself.
  struct Origin {
    std::size_t row = 0;
    std::optional<std::size_t> number;  ///< In the block of that row, if it has one.
  };

  explicit JoinedArrays(const Table& table);

  const Table& rows() const { return joined_; }

  /// Of a number in one of rows(). It takes a pass over the table.
  Origin origin(std::size_t row, std::size_t number) const;

 private:
  const Table& table_;
  Table joined_;
};

}  // namespace tor
