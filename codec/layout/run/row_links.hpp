#pragma once

#include <cstdint>
#include <utility>
#include <vector>

#include "codec/core/node.hpp"
#include "codec/layout/analysis/tables.hpp"

namespace tor::layout {

/// The child rows of one field of one row, in line order.
struct Children {
  std::uint32_t first = 0;
  std::uint32_t count = 0;
  std::uint16_t table = 0;
  bool taken = false;
  bool apart = false;  ///< Then `first` is a place in the order of their table, and not a row.
};

/// An entry's tables as a tree, in whatever order their lines are and whatever their keys.
class RowLinks {
 public:
  /// A table that is not written is null. Throws RowError for a row that has no one parent.
  RowLinks(const Tables& layout, const std::vector<const Table*>& tables);

  /// The first cell of each table.
  const Cell* const* cells() const { return cells_.data(); }

  const Children& children(std::size_t relation, std::size_t parent) const {
    return children_[relation][parent];
  }

  std::size_t row(const Children& rows, std::size_t item) const {
    return rows.apart ? orders_[rows.table][rows.first + item] : rows.first + item;
  }

  /// By the parent's row.
  Children* children(std::size_t relation) { return children_[relation].data(); }

  /// Says that they are being written, which a walk may begin more than once.
  const Children& take(std::size_t relation, std::size_t parent) {
    return take(children_[relation][parent]);
  }
  const Children& take(Children& rows) {
    if (!std::exchange(rows.taken, true)) untaken_ -= rows.count;
    return rows;
  }

  /// For a loop that sets `taken` itself.
  void count_as_taken(std::size_t rows) { untaken_ -= rows; }

  /// Throws RowError if some row was not written.
  void require_all_taken() const;

 private:
  class Keys;

  /// Whose child a row is.
  struct Parent {
    std::size_t relation = 0;
    std::size_t row = 0;

    auto operator<=>(const Parent&) const = default;
  };

  Parent parent_of(std::size_t at, std::size_t row, const std::vector<Keys>& keys) const;
  std::size_t link_ascending(std::size_t at, const Keys& keys, std::size_t row, std::size_t end);
  bool link_in_line_order(std::size_t at, const std::vector<Keys>& keys, std::size_t row);
  void link_sorted(std::size_t at, const std::vector<Keys>& keys);
  [[noreturn]] void reject_second_kind(std::size_t at, std::size_t row, Parent parent) const;

  const Tables& layout_;
  const std::vector<const Table*>& tables_;
  std::vector<const Cell*> cells_;
  std::vector<Buffer<Children>> children_;          ///< By relation, then by the parent's row.
  std::vector<std::vector<std::uint32_t>> orders_;  ///< Of tables in which siblings lie apart.
  std::size_t untaken_ = 0;
};

}  // namespace tor::layout
