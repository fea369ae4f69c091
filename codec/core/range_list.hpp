#pragma once

#include <unordered_map>

#include "codec/base/buffer.hpp"
#include "codec/core/range.hpp"

namespace tor {

/// The ranges of one entry, in the order of reading. Millions of them differ only in place and
/// value, so all else is stored once, and a range takes 24 bytes.
class RangeList {
 public:
  using value_type = Range;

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

  std::optional<Range> first(const RangeFilter& wanted) const;
  std::optional<Range> last(const RangeFilter& wanted) const;

  /// Throws TableFull past the budget.
  void add(const Range& range);
  void clear();

 private:
  struct Item {
    std::size_t offset;
    Cell value;
    std::uint32_t row;
    std::uint32_t kind;
  };

  std::uint32_t kind_of(const Range& range);
  void charge(std::size_t bytes);

  Buffer<Item> items_;
  std::vector<Range> kinds_;  ///< The first range of each kind.
  std::unordered_multimap<std::uint64_t, std::uint32_t> kinds_by_hash_;
  std::shared_ptr<std::uint64_t> budget_;
};

}  // namespace tor
