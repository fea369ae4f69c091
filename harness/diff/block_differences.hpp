#pragma once

#include <functional>

#include "codec/core/number_block.hpp"

namespace tor {

/// `a_count` numbers from `a` on stand where the other block has `b_count` from `b` on.
struct BlockDifference {
  std::size_t a = 0;
  std::size_t a_count = 0;
  std::size_t b = 0;
  std::size_t b_count = 0;
};

/// Visits the stretches in which two blocks differ, in order. Between them the blocks are equal.
/// It takes no memory and linear time, so the stretches may not be the shortest.
void for_each_difference(const NumberBlock& a, const NumberBlock& b,
                         const std::function<void(const BlockDifference&)>& visit);

/// "5, 6, 7", cut after a few.
std::string show_numbers(const Table& table, std::size_t row, std::size_t first, std::size_t count);

}  // namespace tor
