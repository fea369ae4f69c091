#pragma once

#include "codec/base/bytes.hpp"
#include "codec/core/row.hpp"
#include "codec/core/schema.hpp"

namespace tor {

class NumberBlock;

/// Thrown when tables outgrow their budget.
struct TableFull {};

/// Rows of one schema: one flat array of cells, and one of their null bits. The schema must outlive
/// the table.
class Table {
 public:
  /// `budget` is the bytes that may still be allocated, shared by the tables of one file.
  explicit Table(const Schema& schema, std::shared_ptr<std::uint64_t> budget = nullptr)
      : schema_(&schema),
        width_(schema.columns.size()),
        null_bytes_((width_ + 7) / 8),
        budget_(std::move(budget)) {}

  const Schema& schema() const { return *schema_; }
  std::size_t size() const { return cells_.size() / width_; }
  bool empty() const { return cells_.empty(); }
  MutableRow operator[](std::size_t row) {
    return {cells_.data() + row * width_, nulls_.data() + row * null_bytes_};
  }
  ConstRow operator[](std::size_t row) const {
    return {cells_.data() + row * width_, nulls_.data() + row * null_bytes_};
  }

  /// One past the last cell. Loops that must be fast compare with this, as size() divides.
  const Cell* end() const { return cells_.end(); }

  /// Adds a row that is null in each nullable column, and 0 in the others.
  MutableRow add_row() {
    if (width_ > cells_.capacity() - cells_.size()) [[unlikely]] {
      grow(cells_.capacity() / width_);
    }
    const MutableRow row(cells_.extend(width_), nulls_.extend(null_bytes_));
    std::fill_n(row.cells(), width_, 0);
    std::copy_n(nullable_.data(), null_bytes_, row.nulls());
    return row;
  }
  void add_row(std::initializer_list<std::optional<Cell>> cells);
  void drop_last_row() {
    cells_.truncate(cells_.size() - width_);
    nulls_.truncate(nulls_.size() - null_bytes_);
  }

  /// Makes room for this many more rows, as far as the budget allows, so that they are never moved.
  void reserve(std::size_t rows);

  /// For a loop that fills rows itself: the room that there is for cells, and for their null bits.
  std::span<Cell> spare() { return {cells_.end(), cells_.capacity() - cells_.size()}; }
  std::uint8_t* spare_nulls() { return nulls_.end(); }

  /// Adds the first `rows` of that room, whose cells and null bits were all written.
  void take_spare(std::size_t rows) {
    cells_.extend(rows * width_);
    nulls_.extend(rows * null_bytes_);
  }

  /// The same where only the cells were written, as none is null.
  void take_spare_values(std::size_t rows) {
    std::fill_n(spare_nulls(), rows * null_bytes_, 0);
    take_spare(rows);
  }

  /// Copies text or bytes into the heap and returns the cell that stands for them.
  Cell store(ByteSpan bytes);

  /// The same without a copy, for bytes that outlive the table.
  Cell borrow(ByteSpan bytes);
  ByteSpan bytes(Cell cell) const;
  std::string_view text(Cell cell) const { return as_text(bytes(cell)); }

  /// The numbers that a row stands for, if it stands for many. Its own number is then null. Null
  /// for any other row. See number_block.hpp.
  const NumberBlock* block(std::size_t row) const {
    return blocks_.empty() ? nullptr : find_block(row);
  }
  bool has_blocks() const { return !blocks_.empty(); }
  void set_block(std::size_t row, NumberBlock block);

  /// Its rows, with each number of a block counted as one.
  std::size_t item_count() const;

  /// What is left of the budget, for whatever else grows with the rows.
  std::uint64_t memory_left() const { return budget_ ? *budget_ : UINT64_MAX; }

  /// Why a value does not fit its column; empty if it does.
  std::string misfit(std::size_t column, Cell cell) const;

  /// A cell as messages show it.
  std::string show(std::size_t row, std::size_t column) const;

  /// Equal for equal values, wherever their bytes are stored. Null has a hash of its own.
  std::uint64_t cell_hash(std::size_t row, std::size_t column) const;

  /// Equal for rows that encode alike: names, positions and step numbers do not count.
  std::uint64_t row_hash(std::size_t row) const;

  /// Throws the RowError for a cell that an encoder cannot write.
  [[noreturn]] void reject(std::size_t row, std::string_view field, std::string message) const;

 private:
  void grow(std::size_t rows);
  void charge(std::size_t bytes);
  const NumberBlock* find_block(std::size_t row) const;

  const Schema* schema_;
  std::size_t width_;
  std::size_t null_bytes_;  ///< Of one row.
  Buffer<Cell> cells_;
  Bytes nulls_;
  Bytes nullable_;  ///< The null bits of a new row.
  Bytes heap_;
  std::vector<ByteSpan> borrowed_;                                    ///< Their cells are negative.
  std::map<std::size_t, std::shared_ptr<const NumberBlock>> blocks_;  ///< By row.
  std::shared_ptr<std::uint64_t> budget_;
};

/// A float cell as text that reads back to the same bits: "1.5", "-0.0", "inf", "nan:0x7fc00001".
std::string float_text(Type type, Cell bits);

/// Folds `value` into a running hash. For matching rows, not for proof.
inline std::uint64_t mix_hash(std::uint64_t hash, std::uint64_t value) {
  hash = (hash ^ value) * 0x9E3779B97F4A7C15U + 1;
  return hash ^ hash >> 29;
}

}  // namespace tor
