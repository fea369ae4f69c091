#include "harness/diff/block_differences.hpp"

#include <algorithm>

#include "codec/base/text.hpp"

namespace tor {
namespace {

/// Whether two blocks go on alike from these places, for longer than chance would have it.
bool go_on_alike(const NumberBlock& a, std::size_t a_at, const NumberBlock& b, std::size_t b_at) {
  constexpr std::size_t enough = 16;
  if (a_at > a.size() || b_at > b.size()) return false;
  for (std::size_t step = 0; step < enough; ++step, ++a_at, ++b_at) {
    if (a_at == a.size() || b_at == b.size())
      return (a_at == a.size() && b_at == b.size()) || step >= enough / 2;
    if (a[a_at] != b[b_at]) return false;
  }
  return true;
}

/// The shortest difference from these places after which the blocks go on alike.
BlockDifference difference_from(const NumberBlock& a, std::size_t a_at, const NumberBlock& b,
                                std::size_t b_at) {
  constexpr std::size_t furthest_shift = 1 << 16;
  const std::size_t a_left = a.size() - a_at;
  const std::size_t b_left = b.size() - b_at;
  const std::size_t shared = std::min(a_left, b_left);
  BlockDifference found{a_at, 0, b_at, 0};
  const auto ends_after = [&](std::size_t a_count, std::size_t b_count) {
    found = {a_at, a_count, b_at, b_count};
    return go_on_alike(a, a_at + a_count, b, b_at + b_count);
  };
  for (std::size_t count = 1; count <= shared; ++count) {
    if (ends_after(count, count)) return found;
    // One edit may be all that changes the length.
    if (a_left != b_left && ends_after(count - 1 + a_left - shared, count - 1 + b_left - shared))
      return found;
    if (count <= furthest_shift && (ends_after(count, 0) || ends_after(0, count))) return found;
  }
  return {a_at, a_left, b_at, b_left};
}

}  // namespace

void for_each_difference(const NumberBlock& a, const NumberBlock& b,
                         const std::function<void(const BlockDifference&)>& visit) {
  for (std::size_t a_at = 0, b_at = 0;;) {
    const std::size_t equal = a.equal_from(a_at, b, b_at);
    if (a_at + equal == a.size() && b_at + equal == b.size()) return;
    const BlockDifference found = difference_from(a, a_at + equal, b, b_at + equal);
    visit(found);
    a_at = found.a + found.a_count;
    b_at = found.b + found.b_count;
  }
}

std::string show_numbers(const Table& table, std::size_t row, std::size_t first,
                         std::size_t count) {
  constexpr std::size_t most = 8;
  Table numbers(table.schema());
  const MutableRow cells = numbers.add_row();
  std::vector<std::string> words;
  for (std::size_t at = first; at < first + std::min(count, most); ++at) {
    cells[block_column] = (*table.block(row))[at];
    words.push_back(numbers.show(0, block_column));
  }
  return join(words, ", ") + (count > most ? ", ..." : "");
}

}  // namespace tor
