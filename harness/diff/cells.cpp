#include "harness/diff/cells.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "codec/core/number_block.hpp"
#include "harness/diff/excerpt.hpp"

namespace tor {

bool same_cell(const Table& a, std::size_t a_row, const Table& b, std::size_t b_row,
               std::size_t column) {
  const NumberBlock* const a_block = block_in(a, a_row, column);
  const NumberBlock* const b_block = block_in(b, b_row, column);
  if (a_block != nullptr || b_block != nullptr)
    return a_block != nullptr && b_block != nullptr && *a_block == *b_block;
  const std::optional<Cell> one = a[a_row].get(column);
  const std::optional<Cell> other = b[b_row].get(column);
  if (!one || !other) return one == other;
  const bool in_heap = a.schema().columns[column].in_heap();
  if (in_heap != b.schema().columns[column].in_heap()) return false;
  return in_heap ? same_bytes(a.bytes(*one), b.bytes(*other)) : *one == *other;
}

std::string show_cells(const Table& table, std::size_t row,
                       const std::vector<std::size_t>& columns) {
  constexpr std::size_t most = 160;
  std::vector<std::string> words;
  std::size_t length = 0;
  std::size_t left_out = 0;
  for (const std::size_t column : columns) {
    const Column& rules = table.schema().columns[column];
    if (table[row].is_null(column) && block_in(table, row, column) == nullptr) continue;
    if (length >= most) {
      ++left_out;
    } else {
      words.push_back(rules.name + ' ' + excerpt(table.show(row, column), most));
      length += words.back().size() + 2;
    }
  }
  if (left_out > 0) words.push_back("and " + counted(left_out, "more cell"));
  return join(words, ", ");
}

std::string show_transition(const Table& a, std::size_t a_row, const Table& b, std::size_t b_row,
                            std::size_t column) {
  const Cell before = a[a_row][column];
  const Cell after = b[b_row][column];
  const Type type = b.schema().columns[column].type;
  const std::string from = a.show(a_row, column);
  const std::string to = b.show(b_row, column);
  if (type == Type::name && from == to)
    return fmt::format("{} -> {}, both named {}", before, after, to);
  if (type == Type::bytes && a.schema().columns[column].type == type) {
    const ByteSpan old_bytes = a.bytes(before);
    const ByteSpan new_bytes = b.bytes(after);
    const std::size_t at = std::ranges::mismatch(old_bytes, new_bytes).in1 - old_bytes.begin();
    if (at > 0) {
      return fmt::format("from byte {}, {} -> {}", at, show_bytes(old_bytes.subspan(at)),
                         show_bytes(new_bytes.subspan(at)));
    }
  }
  return show_change(from, to);
}

}  // namespace tor
