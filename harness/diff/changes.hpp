#pragma once

#include <array>

#include "harness/diff/row_tree.hpp"

namespace tor {

/// Where a change lies on one side: in a cell, a row, or at an offset.
struct ChangeSite {
  const Node* node = nullptr;
  const Table* table = nullptr;
  std::size_t row = 0;
  std::optional<std::size_t> column;
  std::optional<std::size_t> offset;
  std::optional<std::size_t> number;  ///< In the cell's block.
};

struct Change {
  std::string entry;  ///< "#1"
  std::string place;  ///< "attack_turn_start id 6 step 1"
  std::string field;
  std::string message;
  std::array<ChangeSite, 2> sites;
};

/// The first few changes of a file, and the number of all.
class Changes {
 public:
  /// `make` is called only while there is room, so that the rest cost almost nothing.
  template <class Make>
  void add(const Make& make) {
    if (++count_ <= most) list_.push_back(make());
  }

  const std::vector<Change>& list() const { return list_; }
  std::size_t count() const { return count_; }
  bool full() const { return count_ >= most; }

 private:
  static constexpr std::size_t most = 20;

  std::vector<Change> list_;
  std::size_t count_ = 0;
};

/// The rows or entries that two layers do not have at the same places.
struct Turnover {
  bool any = false;  ///< Some were removed, inserted or moved.
  std::size_t removed = 0;
  std::size_t inserted = 0;
};

/// Compares the tables of two layers of one format, by unit, row and cell.
Turnover compare_tables(const Node& a, const Node& b, Changes& changes);

/// The same for an item of a tree's first version, and what another version made of it.
void compare_items(const RowTree& tree, const ItemPlace& a, const ItemPlace& b, Changes& changes);

/// Compares what they carry. With `padded`, returns true instead of reporting a change that is only
/// in the zeros at the end.
bool compare_carried(const Node& a, const Node& b, bool padded, Changes& changes);

/// Reports the stretch in which two runs of bytes differ.
void compare_bytes(const Node& a, ByteSpan a_bytes, const Node& b, ByteSpan b_bytes,
                   const std::string& field, Changes& changes);

}  // namespace tor
