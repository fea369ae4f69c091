// Flat items are read a batch at a time: first where each lies, then the rows of one table after
// another, so that no loop has to find out anew for each item what it must do.
#include <algorithm>
#include <array>
#include <utility>

#include "codec/layout/run/flat_items.hpp"

namespace tor::layout {
namespace {

/// Where an item of a batch lies.
struct FoundItem {
  std::uint32_t offset;
  std::uint16_t list;  ///< The item of the outer batch whose list it is in.
  std::uint16_t tail;
};

// Each number of an item has a column, and an item fills at most two rows. A batch that ends in
// lists holds twice the items, with a terminator for each list.
static_assert(2 * flat_batch_size * (2 * most_columns + 1) * word_size <= UINT32_MAX);
static_assert(flat_batch_size <= UINT16_MAX && most_flat_cases <= UINT16_MAX);

std::uint64_t bits_of(const FlatRow::Number& number, const std::uint8_t* row) {
  const std::uint64_t word = load_le(row + number.offset, word_size);
  return (number.big_endian ? __builtin_bswap64(word) : word) >> number.shift & number.mask;
}

/// Fills rows up to `end`, or until `source` gives no more, and returns where it stopped. `Count`
/// is that of the numbers of a short row, or else zero.
template <std::size_t Count, class Source>
Cell* fill_rows(const FlatRow& row, Cell* cells, const Cell* end, Source& source) {
  // Copies, as a write to a cell could otherwise change any of them.
  const std::size_t width = row.width;
  const std::size_t first_number = row.first_number();
  std::array<FlatRow::Number, Count> numbers;
  std::copy_n(row.numbers.begin(), Count, numbers.begin());
  Source rest = source;
  for (; cells != end && !rest.done(); cells += width) {
    const std::uint8_t* const from = rest.take(cells);
    Cell* to = cells + first_number;
    if constexpr (Count == 0) {
      for (const FlatRow::Number& number : row.numbers) *to++ = number.cell(bits_of(number, from));
    } else {
#pragma GCC unroll 4
      for (const FlatRow::Number& number : numbers)
        *to++ = number.cell(load_le(from + number.offset, word_size) & number.mask);
    }
  }
  source = rest;
  return cells;
}

/// Adds a row for each that `source` gives, and returns how many.
template <class Source>
std::size_t add_rows(const FlatRow& row, Table& table, Source source) {
  static constexpr std::array fillers{&fill_rows<0, Source>, &fill_rows<1, Source>,
                                      &fill_rows<2, Source>, &fill_rows<3, Source>,
                                      &fill_rows<4, Source>};
  static_assert(fillers.size() == FlatRow::most_short_numbers + 1);
  const auto fill = fillers[row.is_short ? row.numbers.size() : 0];
  std::size_t rows = 0;
  while (!source.done()) {
    if (table.spare().empty()) {
      // This grows the table.
      table.add_row();
      table.drop_last_row();
    }
    const std::span<Cell> room = table.spare();
    const std::size_t filled =
        (fill(row, room.data(), room.data() + room.size(), source) - room.data()) / row.width;
    table.take_spare_values(filled);
    rows += filled;
  }
  return rows;
}

/// The first 8 bytes of what ends an array. Whatever matches goes to the walk, which knows the
/// rest.
class Terminator {
 public:
  explicit Terminator(const std::string& bytes) : size_(std::min(bytes.size(), word_size)) {
    for (std::size_t at = 0; at < size_; ++at) {
      mask_ |= std::uint64_t{0xFF} << 8 * at;
      word_ |= std::uint64_t{static_cast<std::uint8_t>(bytes[at])} << 8 * at;
    }
    if (bytes.empty()) word_ = 1;
  }

  std::size_t size() const { return size_; }
  bool starts(const std::uint8_t* at) const { return (load_le(at, word_size) & mask_) == word_; }

 private:
  std::size_t size_;
  std::uint64_t mask_ = 0;
  std::uint64_t word_ = 0;
};

/// Calls `find` with the quickest function that gives the case of the item at a pointer.
template <class Find>
std::size_t with_case_finder(const FlatItem& flat, Find find) {
  if (flat.selector_column == none)
    return find([only = FlatItem::Case{flat.head.size}](const std::uint8_t*) { return only; });
  const FlatRow::Number selector =
      flat.head.numbers[flat.selector_column - flat.head.first_number()];
  const auto case_of = [cases = flat.cases.data(), last = flat.cases.size() - 1](
                           std::uint64_t value) { return cases[value < last ? value : last]; };
  if (flat.head.is_short && selector.offset == 0) {
    return find([case_of, mask = selector.mask](const std::uint8_t* item) {
      return case_of(load_le(item, word_size) & mask);
    });
  }
  return find([=](const std::uint8_t* item) { return case_of(bits_of(selector, item)); });
}

/// Some items of one array, from the cursor on.
class FlatBatch {
 public:
  FlatBatch(const FlatItem& flat, const Cursor& cursor)
      : flat_(flat),
        terminator_(flat.terminator),
        bytes_(cursor.source.subspan(cursor.at)),
        limit_(cursor.left()) {}

  std::size_t size() const { return size_; }

  /// Whether it was only for lack of room that no more were found.
  bool is_full() const { return is_full_; }

  /// Finds up to `most` items that end in no list, and returns where they end.
  template <class CaseAt>
  std::size_t find(std::size_t most, CaseAt case_at) {
    const std::uint8_t* const bytes = bytes_.data();
    const std::size_t stop = stop_for(flat_.longest);
    const std::size_t wanted = std::min(most, flat_batch_size);
    std::size_t at = 0;
    std::size_t size = 0;
    while (size < wanted && at < stop && !terminator_.starts(bytes + at)) {
      const FlatItem::Case chosen = case_at(bytes + at);
      if (chosen.size == 0 || at + chosen.size > limit_) break;
      items_[size++] = {static_cast<std::uint32_t>(at), 0, chosen.tail};
      at += chosen.size;
    }
    size_ = size;
    is_full_ = size == flat_batch_size;
    return at;
  }

  /// The same for items that end in a list, whose own go to `inner`. The end of a list cannot be
  /// predicted, so it is no branch: a terminator and the next head are stepped over like an item.
  template <class CaseAt>
  [[gnu::noinline]] std::size_t find_with_lists(std::size_t most, FlatBatch& inner,
                                                CaseAt case_at) {
    const std::uint8_t* const bytes = bytes_.data();
    const Terminator list_end = inner.terminator_;
    const Terminator array_end = terminator_;
    const std::size_t gap = list_end.size() + flat_.head.size;
    // A list counts once its terminator is found, so only that must be held against the limit.
    const std::size_t stop = std::min(stop_for(inner.flat_.longest + word_size),
                                      limit_ - std::min(limit_, list_end.size() - 1));
    const std::size_t wanted = std::min(most, flat_batch_size);
    std::size_t at = flat_.head.size;
    if (at >= stop || array_end.starts(bytes)) return 0;

    std::size_t lists = 0;
    std::size_t listed = 0;
    items_[0] = {};
    while (lists < wanted && listed < flat_batch_size && at < stop) {
      const std::size_t ends = list_end.starts(bytes + at) ? 1 : 0;
      const FlatItem::Case chosen = case_at(bytes + at);
      const std::size_t step = (chosen.size & (ends - 1)) | (gap & -ends);
      if (step == 0) break;
      // Both are written, and the one that is not counted is written over.
      const std::size_t next = at + list_end.size();
      inner.items_[listed] = {static_cast<std::uint32_t>(at), static_cast<std::uint16_t>(lists),
                              chosen.tail};
      items_[lists + 1].offset = static_cast<std::uint32_t>(next);
      listed += 1 - ends;
      lists += ends;
      if ((ends & static_cast<std::size_t>(array_end.starts(bytes + next))) != 0) break;
      at += step;
    }
    is_full_ = lists > 0 && (lists == flat_batch_size || listed == flat_batch_size);
    while (listed > 0 && inner.items_[listed - 1].list == lists) --listed;
    for (std::size_t item = 0; item < lists; ++item) items_[item].list = 0;
    size_ = lists;
    inner.size_ = listed;
    return items_[lists].offset;
  }

  /// Makes the rows of what was found. `parent` is the row of list 0.
  void store(const std::vector<Table*>& tables, std::vector<std::size_t>& row_counts,
             std::size_t parent) const {
    const FlatRow& head = flat_.head;
    const std::size_t first_key = row_counts[head.table];
    row_counts[head.table] += add_rows(head, *tables[head.table],
                                       Heads{bytes_.data(), items_.data(), items_.data() + size_,
                                             first_key, parent, head.first_number() - 1});
    if (flat_.selector_column != none) store_tails(tables, row_counts, first_key);
  }

 private:
  static constexpr std::uint16_t chain_end = flat_batch_size;

  /// Like Tails, it sets the keys of a row and says where its bytes are.
  struct Heads {
    const std::uint8_t* bytes;
    const FoundItem* item;
    const FoundItem* end;
    std::size_t key;
    std::size_t parent;
    std::size_t link_column;  ///< The first, if there is no key.

    bool done() const { return item == end; }
    const std::uint8_t* take(Cell* cells) {
      cells[0] = static_cast<Cell>(key++);
      cells[link_column] = static_cast<Cell>(parent + item->list);
      return bytes + item++->offset;
    }
  };

  struct Tails {
    const std::uint8_t* bytes;
    const FoundItem* items;
    const std::uint16_t* nexts;
    std::size_t item;
    std::size_t first_key;

    bool done() const { return item == chain_end; }
    const std::uint8_t* take(Cell* cells) {
      cells[0] = static_cast<Cell>(first_key + item);
      return bytes + items[std::exchange(item, nexts[item])].offset;
    }
  };

  /// From any offset before this, `length` bytes can be read.
  std::size_t stop_for(std::size_t length) const {
    return bytes_.size() - std::min(bytes_.size(), length - 1);
  }

  /// Chains the items of each tail, and follows the chains. A page may have far more tails than a
  /// batch has items, so only those that occur take time.
  void store_tails(const std::vector<Table*>& tables, std::vector<std::size_t>& row_counts,
                   std::size_t first_key) const {
    std::array<std::uint16_t, most_flat_cases> firsts;
    if (size_ < flat_.tails.size()) {
      for (const FoundItem& item : std::span(items_).first(size_)) firsts[item.tail] = chain_end;
    } else {
      std::fill_n(firsts.begin(), flat_.tails.size(), chain_end);
    }
    std::array<std::uint16_t, flat_batch_size> nexts;
    std::array<std::uint16_t, flat_batch_size> occurring;
    std::size_t count = 0;
    for (std::size_t item = size_; item-- > 0;) {
      const std::uint16_t tail = occurring[count] = items_[item].tail;
      nexts[item] = std::exchange(firsts[tail], static_cast<std::uint16_t>(item));
      count += nexts[item] == chain_end ? 1 : 0;
    }
    for (const std::uint16_t tail : std::span(occurring).first(count)) {
      const FlatRow& row = flat_.tails[tail];
      if (row.table == none) continue;
      row_counts[row.table] += add_rows(row, *tables[row.table],
                                        Tails{bytes_.data() + flat_.head.size, items_.data(),
                                              nexts.data(), firsts[tail], first_key});
    }
  }

  const FlatItem& flat_;
  Terminator terminator_;
  ByteSpan bytes_;
  std::size_t limit_;
  std::size_t size_ = 0;
  bool is_full_ = false;
  std::array<FoundItem, flat_batch_size + 1> items_;  ///< One more says where the last list ends.
};

}  // namespace

// Inlined, its batches would lie on the stack at each depth of the walk.
[[gnu::noinline]] std::size_t read_flat_items(const FlatItem& flat,
                                              const std::vector<Table*>& tables,
                                              std::vector<std::size_t>& row_counts,
                                              std::size_t parent, Cursor& cursor, std::size_t most,
                                              Tally& tally) {
  for (std::size_t count = 0;;) {
    FlatBatch batch(flat, cursor);
    std::size_t length = 0;
    std::size_t derived = 0;
    if (flat.list == nullptr) {
      length =
          with_case_finder(flat, [&](auto case_at) { return batch.find(most - count, case_at); });
    } else {
      FlatBatch inner(*flat.list, cursor);
      length = with_case_finder(*flat.list, [&](auto case_at) {
        return batch.find_with_lists(most - count, inner, case_at);
      });
      inner.store(tables, row_counts, row_counts[flat.head.table]);
      derived = batch.size() * flat.list->terminator.size();
    }
    batch.store(tables, row_counts, parent);
    tally += {length - derived, derived};
    cursor.at += length;
    count += batch.size();
    if (!batch.is_full()) return count;
  }
}

}  // namespace tor::layout
