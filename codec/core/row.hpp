#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include "codec/core/schema.hpp"

namespace tor {

/// One row of a Table, to read. It lasts until the next row is added.
///
/// Each cell has a null bit, so all 64 bits of a cell are free for its value. A null cell holds 0.
/// `row[column]` is for a column that cannot be null. To copy, compare or hash a cell that can, use
/// `row.get(column)`.
class ConstRow {
 public:
  ConstRow() = default;
  ConstRow(const Cell* cells, const std::uint8_t* nulls) : cells_(cells), nulls_(nulls) {}

  Cell operator[](std::size_t column) const { return cells_[column]; }
  bool is_null(std::size_t column) const { return (nulls_[column / 8] >> column % 8 & 1) != 0; }
  std::optional<Cell> get(std::size_t column) const {
    if (is_null(column)) return std::nullopt;
    return cells_[column];
  }

  /// For loops that must be fast. The rows of a table follow each other in both arrays, and the
  /// null bit of column 10 is bit 2 of the row's byte 1.
  const Cell* cells() const { return cells_; }
  const std::uint8_t* nulls() const { return nulls_; }

 private:
  const Cell* cells_ = nullptr;
  const std::uint8_t* nulls_ = nullptr;
};

/// One row of a Table, to change: `row[column] = 5`, `row[column] = std::nullopt` or
/// `row[column] = other.get(column)`. Each sets the cell and its null bit together.
class MutableRow : public ConstRow {
 public:
  /// Reads as a Cell.
  class Reference {
   public:
    Reference(Cell& cell, std::uint8_t& nulls, unsigned bit)
        : cell_(cell), nulls_(nulls), mask_(1U << bit) {}
    Reference(const Reference&) = default;

    operator Cell() const { return cell_; }  // NOLINT(google-explicit-constructor)
    /// From version 10, fmt prints only through this, and not through the conversion.
    friend Cell format_as(const Reference& reference) { return reference.cell_; }

    Reference& operator=(Cell value) { return *this = std::optional(value); }
    Reference& operator=(std::optional<Cell> value) {
      cell_ = value.value_or(0);
      nulls_ = static_cast<std::uint8_t>(value ? nulls_ & ~mask_ : nulls_ | mask_);
      return *this;
    }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment,cert-oop54-cpp): it copies only a value.
    Reference& operator=(const Reference& other) {
      return *this = (other.nulls_ & other.mask_) != 0 ? std::nullopt : std::optional(other.cell_);
    }
    Reference& operator+=(Cell amount) { return *this = cell_ + amount; }
    Reference& operator|=(Cell bits) { return *this = cell_ | bits; }

   private:
    Cell& cell_;
    std::uint8_t& nulls_;
    unsigned mask_;
  };

  MutableRow(Cell* cells, std::uint8_t* nulls) : ConstRow(cells, nulls) {}

  Reference operator[](std::size_t column) const {
    return {cells()[column], nulls()[column / 8], static_cast<unsigned>(column % 8)};
  }

  Cell* cells() const { return const_cast<Cell*>(ConstRow::cells()); }
  std::uint8_t* nulls() const { return const_cast<std::uint8_t*>(ConstRow::nulls()); }
};

}  // namespace tor
