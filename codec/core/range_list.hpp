#pragma once

#include "codec/base/buffer.hpp"
#include "codec/core/range.hpp"

namespace tor {

/// The ranges of one entry, in the order of reading. Millions of them differ only in place and
/// value, so all else is stored once, and a range takes 24 bytes.
class RangeList {
 public:
  using value_type = Range;

  /// What tells a range from the others of its kind.
  struct Item {
    std::size_t offset;
    Cell value;  ///< If its kind has one.
    std::uint32_t row;
    std::uint32_t kind;
  };

  struct const_iterator {
    const RangeList* list;
    std::size_t at;

    Range operator*() const { return (*list)[at]; }
    void operator++() { ++at; }
    bool operator==(const const_iterator&) const = default;
  };

  RangeList() = default;

  /// `budget` is the bytes that may still be taken, shared by the lists of one file.
  explicit RangeList(std::shared_ptr<std::uint64_t> budget) : budget_(std::move(budget)) {}

  std::size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }
  Range operator[](std::size_t at) const;
  const_iterator begin() const { return {this, 0}; }
  const_iterator end() const { return {this, size()}; }

  /// For loops over millions: the first range of each kind, in order, and each range's own part.
  const std::vector<Range>& kinds() const { return kinds_; }
  std::span<const Item> items() const { return items_; }

  std::optional<Range> first(const RangeFilter& wanted) const;
  std::optional<Range> last(const RangeFilter& wanted) const;

  /// Throws TableFull past the budget.
  void add(const Range& range);
  void clear();

  /// For a loop that adds ranges of kinds that the list has: room for `count` more.
  Item* spare(std::size_t count) {
    Item* const room = items_.extend(count);
    items_.truncate(items_.size() - count);
    return room;
  }

  /// Adds the first `count` of that room. Throws TableFull past the budget.
  void take_spare(std::size_t count) {
    charge(count * sizeof(Item));
    items_.extend(count);
  }

 private:
  std::uint32_t& slot_of(const Range& range);
  std::uint32_t add_kind(const Range& range);
  void charge(std::size_t bytes);

  Buffer<Item> items_;
  std::vector<Range> kinds_;
  std::vector<std::uint32_t> slots_;  ///< A hash table of kinds, counted from 1. At most half full.
  std::shared_ptr<std::uint64_t> budget_;
};

}  // namespace tor
