#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace tor::layout {

/// Some things must be written before they can be known: the width of a `uleb` length, or the size
/// of a pool whose pieces come later. The writer guesses those. If a guess was wrong, it writes the
/// entry again with what it has learnt, until all are right.
class Guesses {
 public:
  /// Returns its number. `first` is for the first pass; a later one meets its guesses in the same
  /// order.
  std::size_t add(std::size_t first) {
    if (next_ == values_.size()) values_.push_back(first);
    return next_++;
  }
  std::size_t operator[](std::size_t guess) const { return values_[guess]; }

  void revise(std::size_t guess, std::size_t value) {
    are_right_ = are_right_ && values_[guess] == value;
    values_[guess] = value;
  }

  /// Pieces that coincided are taken to be equal still. Those that have turned out not to be get a
  /// group, and share their bytes only within that.
  std::size_t group_of(std::uint32_t fragment) const {
    const auto found = groups_.find(fragment);
    return found == groups_.end() ? 0 : found->second;
  }
  void part(std::uint32_t fragment, std::size_t hash) {
    groups_[fragment] = is_slow() ? 2 * std::size_t{fragment} : hash | 1;
    are_right_ = false;
  }

  bool any() const { return next_ > 0; }
  bool are_right() const { return are_right_; }

  /// After so many passes, widths only grow and pieces part for good, so that there is an end.
  bool is_slow() const { return passes_ >= 8; }

  /// False if there have been too many.
  bool begin_pass() {
    next_ = 0;
    are_right_ = true;
    return ++passes_ <= 100;
  }

 private:
  std::vector<std::size_t> values_;
  std::unordered_map<std::uint32_t, std::size_t> groups_;
  std::size_t next_ = 0;
  bool are_right_ = true;
  int passes_ = 0;
};

}  // namespace tor::layout
