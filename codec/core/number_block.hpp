#pragma once

#include <memory>
#include <string>
#include <vector>

#include "codec/core/table.hpp"

/// A long array of plain numbers is not a row for each. It is one row, which has the parent key and
/// a block of the array's own bytes. Rows of both kinds may follow each other in one array, and it
/// means the same however it is divided between them.
namespace tor {

/// A decoder makes a block of an array that has more numbers than this.
inline constexpr std::size_t most_numbers_in_rows = 4096;

/// Numbers as a file has them. It points to their bytes, which may lie in several pieces.
class NumberBlock {
 public:
  explicit NumberBlock(BlockType type, ByteSpan bytes = {}) : type_(type) { append(bytes); }

  /// `bytes` are whole numbers, and outlive the block.
  void append(ByteSpan bytes);

  /// For bytes that would not outlive it. Whatever is copied from the block keeps them too.
  void keep_alive(const std::shared_ptr<const Bytes>& owner);

  /// Appends `count` numbers of another block of this type, from the one numbered `first`.
  void append(const NumberBlock& other, std::size_t first, std::size_t count);

  BlockType type() const { return type_; }
  std::size_t size() const { return ends_.empty() ? 0 : ends_.back(); }
  const std::vector<ByteSpan>& pieces() const { return pieces_; }

  /// Of a block in one piece, as a decoder's and an export's are.
  ByteSpan bytes() const;
  Cell operator[](std::size_t at) const;

  /// How many numbers are equal to those of `other`, going on from `at` here and `other_at` there.
  std::size_t equal_from(std::size_t at, const NumberBlock& other, std::size_t other_at) const;

  bool operator==(const NumberBlock& other) const {
    return size() == other.size() && equal_from(0, other, 0) == size();
  }

  /// Equal for equal numbers of one type, whatever the pieces. For matching rows, not for proof.
  std::uint64_t hash() const;

 private:
  /// From a number to the end of its piece.
  ByteSpan rest_of_piece(std::size_t at) const;

  BlockType type_;
  std::vector<ByteSpan> pieces_;
  std::vector<std::size_t> ends_;  ///< How many numbers there are up to the end of each piece.
  std::vector<std::shared_ptr<const Bytes>> owners_;
};

/// The column of the number, in a table that can have blocks. The one before it is the parent key.
inline constexpr std::size_t block_column = 1;

/// The block in a cell. Null if it has none.
inline const NumberBlock* block_in(const Table& table, std::size_t row, std::size_t column) {
  return column == block_column ? table.block(row) : nullptr;
}

/// As in "u8", "i16be" and "f32le".
std::string block_type_name(const Schema& schema);

/// Calls `visit(row, number)` for each number of a table that can have blocks.
template <class Visit>
void for_each_number(const Table& table, Visit visit) {
  for (std::size_t row = 0, end = table.size(); row < end; ++row) {
    const NumberBlock* block = table.block(row);
    if (block == nullptr) visit(row, table[row][block_column]);
    for (std::size_t at = 0; block != nullptr && at < block->size(); ++at) visit(row, (*block)[at]);
  }
}

}  // namespace tor
