#pragma once

#include "codec/formats/task/story.hpp"

namespace tor::invk {

/// Stock data repeats some ids in sections 0 and 2 with one condition, so an edit must change both.
class Mirrors {
 public:
  explicit Mirrors(const Table& rows);

  /// The first row of a child with the same id in the other of those sections, if there is one.
  std::optional<std::size_t> twin_row(const task::Body& child) const;

  /// Whether it has twins, and none of them has its condition.
  bool differs(const task::Body& child) const;

 private:
  /// By section, id and the hash of the condition.
  std::map<std::tuple<Cell, Cell, std::uint64_t>, std::size_t> first_rows_;
};

/// The one id whose two conditions differ in stock data.
inline constexpr Cell unmirrored_id = 12169;

}  // namespace tor::invk
