#include "codec/layout/flat_items.hpp"

namespace tor::layout {
namespace {

constexpr std::size_t word_size = 8;
constexpr Int most_flat_cases = 1024;

/// Each case has a table, and a processor does not follow so many streams by itself.
constexpr std::size_t cells_ahead = 32;

/// Adds the numbers of `field`, and says whether it is only plain numbers.
bool flatten(const Field& field, const Field* selector, FlatRow& row) {
  const bool only_selects = &field == selector && field.slots_within.size() == 1;
  if (field.condition || field.at || field.size || field.fills || field.stated_offset) return false;
  if (field.kind == Kind::group) {
    const std::uint32_t start = row.size;
    for (const Field* inner : field.record->fields) {
      if (field.record->is_word) row.size = start;
      if (!flatten(*inner, selector, row)) return false;
    }
    return field.size_slot == none && field.offset_slot == none;
  }
  if (field.kind != Kind::number || !field.stored || field.value ||
      !field.allowed_numbers.empty() || (!field.slots_within.empty() && !only_selects)) {
    return false;
  }
  const NumberType& type = field.number;
  const auto shift =
      static_cast<std::uint8_t>(type.first_bit + (type.big_endian ? 64 - 8 * type.size : 0));
  const bool shares = !row.numbers.empty() && row.numbers.back().offset == row.size;
  row.numbers.push_back({row.size, static_cast<std::uint32_t>(field.column), type.mask(),
                         type.sign(), shares ? ~std::uint64_t{0} : 0, shift, type.big_endian});
  row.size += type.size;
  return true;
}

/// Of the first `count` fields of a row that has just one kind of parent.
FlatRow flat_row(const Plan& plan, const Field& opener, std::size_t count, const Field* selector) {
  FlatRow row{.table = opener.record->rows};
  const TablePlan& table = plan.tables[row.table];
  if (opener.recurs || opener.condition || opener.at || opener.size || opener.until ||
      table.attachments.size() != 1)
    return {};
  row.link_column = table.attachments.front().link_column;
  for (std::size_t at = 0; at < count; ++at) {
    if (!flatten(*opener.record->fields[at], selector, row)) return {};
  }
  const std::size_t keys = count < opener.record->fields.size() ? 2 : 1;
  row.usable = table.schema.columns.size() == keys + row.numbers.size() &&
               std::ranges::none_of(row.numbers, [&](const FlatRow::Number& number) {
                 return table.schema.columns[number.column].nullable;
               });
  row.is_short = !row.numbers.empty() && row.numbers.size() <= row.short_numbers.size() &&
                 std::ranges::all_of(row.numbers, [](const FlatRow::Number& number) {
                   return number.shift == 0 && number.shared == 0 && !number.big_endian;
                 });
  for (std::size_t at = 0; row.is_short && at < row.short_numbers.size(); ++at)
    row.short_numbers[at] = row.numbers[std::min(at, row.numbers.size() - 1)];
  return row;
}

/// Whether a field is an array of flat items that only its terminator ends, and that nothing asks
/// about.
bool is_flat_list(const Field& field) {
  return field.kind == Kind::array && field.bare && field.flat && field.flat->list == nullptr &&
         !field.count && !field.stated_offset && !field.presence_from_rows &&
         field.count_slot == none && !field.terminator.empty() &&
         field.terminator.size() <= word_size;
}

std::optional<FlatItem> flat_item(const Plan& plan, const Field& array) {
  const Field& item = *array.item;
  const std::vector<Field*>& fields = item.record->fields;
  const Field& last = *fields.back();
  const Field* selector = nullptr;
  if (last.kind == Kind::variant && last.selector.expression.is_operand() && !last.cases.of_text) {
    selector = plan.variables[last.selector.slot(0)].field;
    if (last.condition || last.at || last.size || last.fills || last.stated_offset ||
        !last.slots_within.empty() || selector->value_slot != last.selector.slot(0) ||
        !item.holds(*selector)) {
      return std::nullopt;
    }
  }
  const Field* list = is_flat_list(last) ? &last : nullptr;
  const bool has_tail = selector != nullptr || list != nullptr;
  FlatItem flat{.head = flat_row(plan, item, fields.size() - (has_tail ? 1 : 0), selector),
                .list = list};
  if (!array.guests.empty() || !flat.head.usable || flat.head.size == 0) return std::nullopt;
  flat.longest = flat.head.size + word_size;
  flat.key_column = plan.tables[flat.head.table].key_column;
  if (selector == nullptr) return flat;

  flat.selector_column = selector->column;
  std::map<const Field*, FlatRow> rows{{nullptr, {}}};
  for (const Field* choice : last.cases.fields) {
    FlatRow& row = rows[choice];
    row.usable = choice->kind == Kind::nothing && !choice->condition;
    if (choice->kind != Kind::row) continue;
    row = flat_row(plan, *choice, choice->record->fields.size(), nullptr);
    flat.socket = choice->socket;
    flat.longest = std::max(flat.longest, flat.head.size + row.size + word_size);
  }
  if (flat.socket == none) return std::nullopt;
  for (Int value = 0; value < std::min(most_flat_cases, selector->number.most() + 1); ++value) {
    flat.cases.push_back(rows[last.cases.find({value})]);
  }
  while (!flat.cases.empty() && !flat.cases.back().usable) flat.cases.pop_back();
  return flat;
}

/// Of a row that is short, only the first `Count`.
template <std::size_t Count>
inline void read_numbers(const FlatRow& row, const std::uint8_t* from, Cell* cells) {
  const auto set = [&](const FlatRow::Number& number, std::uint64_t word) {
    cells[number.column] = static_cast<Cell>(((word & number.mask) ^ number.sign) - number.sign);
  };
  if (row.is_short) {
#pragma GCC unroll 4
    for (std::size_t at = 0; at < Count; ++at)
      set(row.short_numbers[at], load_le(from + row.short_numbers[at].offset, word_size));
    return;
  }
  for (const FlatRow::Number& number : row.numbers) {
    const std::uint64_t word = load_le(from + number.offset, word_size);
    set(number, (number.big_endian ? __builtin_bswap64(word) : word) >> number.shift);
  }
}

/// Writes over up to 7 bytes after the row.
template <std::size_t Count>
inline void write_numbers(const FlatRow& row, const Cell* cells, std::uint8_t* to) {
  if (row.is_short) {
#pragma GCC unroll 4
    for (std::size_t at = 0; at < Count; ++at) {
      const FlatRow::Number& number = row.short_numbers[at];
      store_le(to + number.offset, word_size, static_cast<std::uint64_t>(cells[number.column]));
    }
    return;
  }
  std::uint64_t word = 0;
  for (const FlatRow::Number& number : row.numbers) {
    const std::uint64_t bits = (static_cast<std::uint64_t>(cells[number.column]) & number.mask)
                               << number.shift;
    word = (word & number.shared) | (number.big_endian ? __builtin_bswap64(bits) : bits);
    store_le(to + number.offset, word_size, word);
  }
}

/// The first 8 bytes of what ends an array. Whatever matches goes to the walk, which knows the
/// rest.
class Terminator {
 public:
  explicit Terminator(const std::string& bytes) {
    const std::size_t size = std::min(bytes.size(), word_size);
    for (std::size_t at = 0; at < size; ++at) {
      mask_ |= std::uint64_t{0xFF} << 8 * at;
      word_ |= std::uint64_t{static_cast<std::uint8_t>(bytes[at])} << 8 * at;
    }
    if (bytes.empty()) word_ = 1;
  }

  bool starts(const std::uint8_t* at) const { return (load_le(at, word_size) & mask_) == word_; }

 private:
  std::uint64_t mask_ = 0;
  std::uint64_t word_ = 0;
};

/// Reads items that end in no list. It holds copies, as a write to a cell could otherwise change
/// any of them.
class FlatReader {
 public:
  FlatReader(const Field& array, const std::vector<Table*>& tables,
             std::vector<std::size_t>& row_counts, ByteSpan bytes, std::size_t limit)
      : head_(array.flat->head),
        tables_(tables.data()),
        row_counts_(row_counts.data()),
        items_(*tables[head_.table]),
        terminator_(array.terminator),
        cases_(array.flat->cases),
        head_size_(head_.size),
        link_(head_.link_column),
        key_(array.flat->key_column),
        selector_(array.flat->selector_column),
        lone_number_(head_.numbers.size() == 1),
        end_(bytes.data() + limit),
        stop_(bytes.data() + bytes.size() - std::min(bytes.size(), array.flat->longest - 1)) {}

  [[gnu::always_inline]] std::size_t read(std::size_t parent, std::size_t most,
                                          const std::uint8_t*& next) {
    const std::size_t first = row_counts_[head_.table];
    std::size_t count = 0;
    for (; count < most && has_item_at(next); ++count) {
      Cell* const cells = read_head(parent, next);
      if (selector_ == none) {
        next += head_size_;
        continue;
      }
      const auto chosen = static_cast<std::uint64_t>(cells[selector_]);
      if (chosen >= cases_.size() || !cases_[chosen].usable ||
          next + head_size_ + cases_[chosen].size > end_) {
        items_.drop_last_row();
        break;
      }
      const FlatRow& tail = cases_[chosen];
      cells[key_] = static_cast<Cell>(first + count);
      if (const std::size_t table = tail.table; table != none) {
        Cell* const inner = tables_[table]->add_row();
        __builtin_prefetch(inner + cells_ahead, 1);
        ++row_counts_[table];
        inner[tail.link_column] = static_cast<Cell>(first + count);
        read_numbers<4>(tail, next + head_size_, inner);
      }
      next += head_size_ + tail.size;
    }
    row_counts_[head_.table] += count;
    return count;
  }

  /// The same for items that end in a list, which `inner` reads.
  std::size_t read_with_lists(std::size_t parent, std::size_t most, const std::uint8_t*& next,
                              FlatReader inner, std::size_t terminator_size) {
    std::size_t count = 0;
    for (; count < most && has_item_at(next); ++count) {
      const std::size_t row = row_counts_[head_.table];
      const std::uint8_t* after = next + head_size_;
      const std::size_t listed = inner.read(row, none, after);
      if (after >= inner.stop_ || after + terminator_size > end_ ||
          !inner.terminator_.starts(after)) {
        inner.take_back(listed);
        break;
      }
      read_head(parent, next)[key_] = static_cast<Cell>(row);
      ++row_counts_[head_.table];
      next = after + terminator_size;
    }
    return count;
  }

 private:
  bool has_item_at(const std::uint8_t* at) const {
    return at < stop_ && at + head_size_ <= end_ && !terminator_.starts(at);
  }

  [[gnu::always_inline]] Cell* read_head(std::size_t parent, const std::uint8_t* at) {
    Cell* const cells = items_.add_row();
    cells[link_] = static_cast<Cell>(parent);
    lone_number_ ? read_numbers<1>(head_, at, cells) : read_numbers<4>(head_, at, cells);
    return cells;
  }

  /// Drops the rows of the last `count` items.
  [[gnu::always_inline]] void take_back(std::size_t count) {
    for (; count > 0; --count) {
      const Cell* const cells = items_[--row_counts_[head_.table]];
      if (const std::size_t table = selector_ == none ? none : cases_[cells[selector_]].table;
          table != none) {
        tables_[table]->drop_last_row();
        --row_counts_[table];
      }
      items_.drop_last_row();
    }
  }

  const FlatRow& head_;
  Table* const* tables_;
  std::size_t* row_counts_;
  Table& items_;
  Terminator terminator_;
  std::span<const FlatRow> cases_;
  std::size_t head_size_;
  std::size_t link_;
  std::size_t key_;
  std::size_t selector_;
  bool lone_number_;
  const std::uint8_t* end_;
  const std::uint8_t* stop_;  ///< No item that starts before this is read past the bytes.
};

/// Its inverse. It holds copies, as a write to a byte could otherwise change any of them.
class FlatWriter {
 public:
  static constexpr std::size_t batch = 1024;

  FlatWriter(const Field& array, RowLinks& links)
      : head_(array.flat->head),
        links_(links),
        cells_(links.table(head_.table)[0]),
        width_(links.table(head_.table).schema().columns.size()),
        cases_(array.flat->cases),
        head_size_(head_.size),
        selector_(array.flat->selector_column),
        socket_(array.flat->socket),
        longest_(array.flat->longest),
        lone_number_(head_.numbers.size() == 1),
        terminator_(array.terminator) {}

  /// Writes the items from `first` to `last` at `to`, which has room. Returns the first it left.
  [[gnu::always_inline]] std::size_t write(const Children rows, std::size_t first, std::size_t last,
                                           std::uint8_t*& to) {
    std::size_t item = first;
    for (; item < last; ++item) {
      const std::size_t row = links_.row(rows, item);
      const Cell* const cells = write_head(row, to);
      std::size_t size = head_size_;
      if (selector_ != none) {
        const auto chosen = static_cast<std::uint64_t>(cells[selector_]);
        if (chosen >= cases_.size() || !cases_[chosen].usable) break;
        const FlatRow& tail = cases_[chosen];
        if (tail.table != none) {
          const Children& inner = links_.children(socket_, row);
          if (inner.count != 1 || inner.table != tail.table) break;
          const Cell* const operands = links_.table(tail.table)[links_.row(inner, 0)];
          __builtin_prefetch(operands + cells_ahead);
          write_numbers<4>(tail, operands, to + size);
          size += tail.size;
        }
      }
      if (may_end_array(to, size)) break;
      if (size > head_size_) links_.take(socket_, row);
      to += size;
    }
    return item;
  }

  /// The same for items that end in `list`. Counts the terminators' bytes in `derived`.
  std::size_t write_with_lists(const Children rows, std::size_t first, const Field& list,
                               Bytes& out, std::uint64_t& derived) {
    FlatWriter inner(list, links_);
    const std::size_t socket = list.socket;
    std::uint64_t terminator = 0;
    std::memcpy(&terminator, inner.terminator_.data(), inner.terminator_.size());
    std::size_t item = first;
    for (; item < rows.count; ++item) {
      const std::size_t row = links_.row(rows, item);
      const Children listed = links_.children(socket, row);
      if (listed.count > batch || (listed.count > 0 && listed.table != inner.head_.table)) break;
      std::uint8_t* const start = out.extend(longest_ + listed.count * inner.longest_);
      write_head(row, start);
      std::uint8_t* to = start + head_size_;
      if (may_end_array(start, head_size_) ||
          inner.write(listed, 0, listed.count, to) < listed.count) {
        out.truncate(start - out.data());
        break;
      }
      store_le(to, word_size, terminator);
      out.truncate(to + inner.terminator_.size() - out.data());
      links_.take(socket, row);
    }
    derived += (item - first) * inner.terminator_.size();
    return item;
  }

 private:
  [[gnu::always_inline]] const Cell* write_head(std::size_t row, std::uint8_t* to) const {
    const Cell* const cells = cells_ + row * width_;
    lone_number_ ? write_numbers<1>(head_, cells, to) : write_numbers<4>(head_, cells, to);
    return cells;
  }

  bool may_end_array(const std::uint8_t* item, std::size_t size) const {
    return !terminator_.empty() && item[0] == static_cast<std::uint8_t>(terminator_[0]) &&
           std::memcmp(item, terminator_.data(), std::min(terminator_.size(), size)) == 0;
  }

  const FlatRow& head_;
  RowLinks& links_;
  const Cell* cells_;
  std::size_t width_;
  std::span<const FlatRow> cases_;
  std::size_t head_size_;
  std::size_t selector_;
  std::size_t socket_;
  std::size_t longest_;
  bool lone_number_;
  std::string_view terminator_;
};

}  // namespace

void flatten_items(Plan& plan) {
  // The second time, the lists that items may end in are known.
  for (int pass = 0; pass < 2; ++pass) {
    for (Field& field : plan.fields) {
      if (field.kind == Kind::array && !field.flat) field.flat = flat_item(plan, field);
    }
  }
}

std::size_t read_flat_items(const Field& array, const std::vector<Table*>& tables,
                            std::vector<std::size_t>& row_counts, std::size_t parent,
                            ByteSpan bytes, std::size_t limit, std::size_t most, std::size_t& at,
                            Tally& tally) {
  FlatReader reader(array, tables, row_counts, bytes, limit);
  const std::uint8_t* next = bytes.data() + at;
  const Field* const list = array.flat->list;
  const std::size_t terminator_size = list != nullptr ? list->terminator.size() : 0;
  const std::size_t count =
      list == nullptr
          ? reader.read(parent, most, next)
          : reader.read_with_lists(parent, most, next, {*list, tables, row_counts, bytes, limit},
                                   terminator_size);
  const std::size_t length = next - bytes.data() - at;
  tally += {length - count * terminator_size, count * terminator_size};
  at += length;
  return count;
}

std::size_t write_flat_items(const Field& array, RowLinks& links, const Children& items,
                             std::size_t first, Bytes& out, Tally& tally) {
  FlatWriter writer(array, links);
  const std::size_t before = out.size();
  std::uint64_t derived = 0;
  std::size_t left = first;
  if (const Field* list = array.flat->list) {
    left = writer.write_with_lists(items, first, *list, out, derived);
  } else {
    const std::size_t last = std::min<std::size_t>(items.count, first + FlatWriter::batch);
    std::uint8_t* to = out.extend((last - first) * array.flat->longest);
    left = writer.write(items, first, last, to);
    out.truncate(to - out.data());
  }
  tally += {out.size() - before - derived, derived};
  return left;
}

}  // namespace tor::layout
