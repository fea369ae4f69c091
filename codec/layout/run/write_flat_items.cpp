// Flat items are written in their order, each number as one word that the next writes over.
#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

#include "codec/layout/run/flat_items.hpp"

namespace tor::layout {
namespace {

/// Each case has a table, and a processor does not follow so many streams by itself.
constexpr std::size_t cells_ahead = 32;

/// In a head that is only a selector, it follows the two keys.
constexpr std::size_t opcode_column = 2;

void write_any_numbers(const FlatRow& row, const Cell* cells, std::uint8_t* to) {
  cells += row.first_number();
  std::uint64_t word = 0;
  for (const FlatRow::Number& number : row.numbers) {
    const std::uint64_t bits = (static_cast<std::uint64_t>(*cells++) & number.mask) << number.shift;
    word = (word & number.shared) | (number.big_endian ? __builtin_bswap64(bits) : bits);
    store_le(to + number.offset, word_size, word);
  }
}

/// Writes over up to 7 bytes after the row.
[[gnu::always_inline]] inline void write_numbers(const FlatRow& row, const Cell* cells,
                                                 std::uint8_t* to) {
  if (!row.is_short) [[unlikely]]
    return write_any_numbers(row, cells, to);
  // All is loaded first, as a write to a byte could change any of it.
  const auto [first, second, third, fourth] = row.short_numbers;
  const std::array values{cells[first.cell], cells[second.cell], cells[third.cell],
                          cells[fourth.cell]};
  store_le(to, word_size, values[0]);
  store_le(to + second.offset, word_size, values[1]);
  store_le(to + third.offset, word_size, values[2]);
  store_le(to + fourth.offset, word_size, values[3]);
}

/// The loop for instructions: each is an opcode and a word of operands. It has so little state that
/// all of that stays in registers.
struct InstructionWriter {
  /// Writes the rows from `row` to `end`, and returns the first that it left.
  [[gnu::always_inline]] std::size_t write(std::size_t row, std::size_t end,
                                           std::uint8_t*& out) const {
    const InstructionWriter own = *this;
    std::uint8_t* to = out;
    for (; row < end; ++row) {
      const auto opcode =
          static_cast<std::uint64_t>(own.cells[row * (opcode_column + 1) + opcode_column]);
      if (opcode >= own.cases.size()) break;
      const FlatItem::Operands& chosen = own.cases[opcode];
      Children& inner = own.children[row];
      if (chosen.size == 0 || inner.count != 1 || inner.table != chosen.table || inner.taken ||
          inner.apart) [[unlikely]]
        break;
      const Cell* const operands =
          own.tables[inner.table] + std::size_t{inner.first} * chosen.width;
      __builtin_prefetch(operands + cells_ahead);
      std::uint64_t word = 0;
#pragma GCC unroll 4
      for (std::size_t at = 0; at < FlatRow::most_short_numbers; ++at) {
        word |= (static_cast<std::uint64_t>(operands[chosen.cells[at]]) & chosen.masks[at])
                << chosen.shifts[at];
      }
      std::uint8_t* const start = std::exchange(to, to + chosen.size);
      inner.taken = true;
      store_le(start, word_size, opcode);
      store_le(start + own.opcode_size, word_size, word);
    }
    out = to;
    return row;
  }

  std::span<const FlatItem::Operands> cases;
  const Cell* cells;
  Children* children;
  const Cell* const* tables;
  std::size_t opcode_size;
};

/// It holds copies, as a write to a byte could otherwise change any of them.
class FlatWriter {
 public:
  FlatWriter(const FlatItem& flat, RowLinks& links)
      : head_(flat.head),
        links_(links),
        tables_(links.cells()),
        cells_(tables_[head_.table]),
        width_(head_.width),
        cases_(flat.cases),
        tails_(flat.tails.data()),
        head_size_(head_.size),
        selector_(flat.selector_column),
        children_(selector_ == none ? nullptr : links.children(flat.relation)),
        longest_(flat.longest),
        instructions_{flat.operands, cells_, children_, tables_, head_size_},
        terminator_(flat.terminator),
        first_byte_(terminator_.empty() ? -1 : static_cast<std::uint8_t>(terminator_[0])) {}

  /// Writes the items from `first` to `last` at `to`, which has room. Returns the first it left.
  [[gnu::always_inline]] std::size_t write(const Children rows, std::size_t first, std::size_t last,
                                           std::uint8_t*& to) {
    const bool in_line = !instructions_.cases.empty() && !rows.apart;
    for (; first < last; ++first) {
      if (in_line) {
        const std::size_t row = rows.first + first;
        const std::size_t written = instructions_.write(row, rows.first + last, to) - row;
        links_.count_as_taken(written);
        first += written;
        if (first == last) break;
      }
      if (!write_item(links_.row(rows, first), to)) break;
    }
    return first;
  }

  /// The same for items that end in a list. Counts the terminators' bytes in `derived`.
  std::size_t write_with_lists(const Children rows, std::size_t first, const FlatItem& flat,
                               Bytes& out, std::uint64_t& derived) {
    FlatWriter inner(*flat.list, links_);
    Children* const lists = links_.children(flat.relation);
    std::uint64_t terminator = 0;
    std::memcpy(&terminator, inner.terminator_.data(), inner.terminator_.size());
    std::size_t item = first;
    for (; item < rows.count; ++item) {
      const std::size_t row = links_.row(rows, item);
      const Children listed = lists[row];
      if (listed.count > flat_batch_size || (listed.count > 0 && listed.table != inner.head_.table))
        break;
      std::uint8_t* const start = out.extend(longest_ + listed.count * inner.longest_);
      write_numbers(head_, cells_ + row * width_, start);
      std::uint8_t* to = start + head_size_;
      if (may_end_array(start, head_size_) ||
          inner.write(listed, 0, listed.count, to) < listed.count) {
        out.truncate(start - out.data());
        break;
      }
      store_le(to, word_size, terminator);
      out.truncate(to + inner.terminator_.size() - out.data());
      links_.take(lists[row]);
    }
    derived += (item - first) * inner.terminator_.size();
    return item;
  }

 private:
  /// False if it is left to the walk.
  bool write_item(std::size_t row, std::uint8_t*& to) {
    const Cell* const cells = cells_ + row * width_;
    std::size_t size = head_size_;
    Children* inner = nullptr;
    write_numbers(head_, cells, to);
    if (selector_ != none) {
      const auto value = static_cast<std::uint64_t>(cells[selector_]);
      if (value >= cases_.size()) return false;
      const FlatItem::Case chosen = cases_[value];
      if (chosen.size == 0) return false;
      size = chosen.size;
      if (const FlatRow& tail = tails_[chosen.tail]; tail.table != none) {
        inner = children_ + row;
        if (inner->count != 1 || inner->table != tail.table) return false;
        // Then some item has two rows there, which the walk will reject.
        if (inner->apart) return false;
        const Cell* const operands = tables_[tail.table] + inner->first * tail.width;
        __builtin_prefetch(operands + cells_ahead);
        write_numbers(tail, operands, to + head_size_);
      }
    }
    if (may_end_array(to, size)) return false;
    if (inner != nullptr) links_.take(*inner);
    to += size;
    return true;
  }

  bool may_end_array(const std::uint8_t* item, std::size_t size) const {
    return __builtin_expect(item[0] == first_byte_, 0) &&
           std::memcmp(item, terminator_.data(), std::min(terminator_.size(), size)) == 0;
  }

  const FlatRow& head_;
  RowLinks& links_;
  const Cell* const* tables_;
  const Cell* cells_;
  std::size_t width_;
  std::span<const FlatItem::Case> cases_;
  const FlatRow* tails_;
  std::size_t head_size_;
  std::size_t selector_;
  Children* children_;
  std::size_t longest_;
  InstructionWriter instructions_;
  std::string_view terminator_;
  int first_byte_;  ///< Of the terminator, if there is one.
};

}  // namespace

std::size_t write_flat_items(const FlatItem& flat, RowLinks& links, const Children& items,
                             std::size_t first, Bytes& out, Tally& tally) {
  FlatWriter writer(flat, links);
  const std::size_t before = out.size();
  std::uint64_t derived = 0;
  std::size_t left = first;
  if (flat.list != nullptr) {
    left = writer.write_with_lists(items, first, flat, out, derived);
  } else {
    const std::size_t last = std::min<std::size_t>(items.count, first + flat_batch_size);
    std::uint8_t* to = out.extend((last - first) * flat.longest);
    left = writer.write(items, first, last, to);
    out.truncate(to - out.data());
  }
  tally += {out.size() - before - derived, derived};
  return left;
}

}  // namespace tor::layout
