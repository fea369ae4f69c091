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
  const std::size_t keys = selector != nullptr ? 2 : 1;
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
  FlatItem flat{flat_row(plan, item, fields.size() - (selector != nullptr ? 1 : 0), selector)};
  if (!array.guests.empty() || !flat.head.usable || flat.head.size == 0) return std::nullopt;
  flat.longest = flat.head.size + word_size;
  if (selector == nullptr) return flat;

  flat.key_column = plan.tables[flat.head.table].key_column;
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

}  // namespace

void flatten_items(Plan& plan) {
  for (Field& field : plan.fields) {
    if (field.kind == Kind::array) field.flat = flat_item(plan, field);
  }
}

std::size_t read_flat_items(const Field& array, const std::vector<Table*>& tables,
                            std::vector<std::size_t>& row_counts, std::size_t parent,
                            ByteSpan bytes, std::size_t limit, std::size_t most, std::size_t& at) {
  const FlatItem& flat = *array.flat;
  const FlatRow& head = flat.head;
  Table& items = *tables[head.table];
  const std::size_t first = row_counts[head.table];
  const std::uint8_t* next = bytes.data() + at;
  const std::uint8_t* const end = bytes.data() + limit;
  // Copies, as a write to a cell could otherwise change any of them.
  const Terminator terminator(array.terminator);
  const std::span<const FlatRow> cases = flat.cases;
  const std::size_t head_size = head.size;
  const std::size_t selector = flat.selector_column;
  const std::size_t last_start = bytes.size() - std::min(bytes.size(), flat.longest - 1);
  const std::uint8_t* const stop = bytes.data() + last_start;
  const bool lone_number = head.numbers.size() == 1;
  std::size_t count = 0;
  for (; count < most && next < stop; ++count) {
    if (next + head_size > end || terminator.starts(next)) break;
    Cell* const cells = items.add_row();
    cells[head.link_column] = static_cast<Cell>(parent);
    lone_number ? read_numbers<1>(head, next, cells) : read_numbers<4>(head, next, cells);
    if (selector == none) {
      next += head_size;
      continue;
    }
    const auto chosen = static_cast<std::uint64_t>(cells[selector]);
    if (chosen >= cases.size() || !cases[chosen].usable ||
        next + head_size + cases[chosen].size > end) {
      items.drop_last_row();
      break;
    }
    const FlatRow& tail = cases[chosen];
    cells[flat.key_column] = static_cast<Cell>(first + count);
    if (const std::size_t table = tail.table; table != none) {
      Cell* const inner = tables[table]->add_row();
      __builtin_prefetch(inner + cells_ahead, 1);
      ++row_counts[table];
      inner[tail.link_column] = static_cast<Cell>(first + count);
      read_numbers<4>(tail, next + head_size, inner);
    }
    next += head_size + tail.size;
  }
  at = next - bytes.data();
  row_counts[head.table] += count;
  return count;
}

std::size_t write_flat_items(const Field& array, RowLinks& links, const Children& items,
                             std::size_t first, Bytes& out) {
  const FlatItem& flat = *array.flat;
  const FlatRow& head = flat.head;
  const Table& table = links.table(head.table);
  // Copies, as a write to a byte could otherwise change any of them.
  const Children rows = items;
  const std::span<const FlatRow> cases = flat.cases;
  const std::size_t head_size = head.size;
  const std::size_t selector = flat.selector_column;
  const std::size_t socket = flat.socket;
  const bool lone_number = head.numbers.size() == 1;
  const std::string_view terminator = array.terminator;
  constexpr std::size_t batch = 1024;
  const std::size_t last = std::min<std::size_t>(rows.count, first + batch);
  std::uint8_t* to = out.extend((last - first) * flat.longest);
  std::size_t item = first;
  for (; item < last; ++item) {
    const std::size_t row = links.row(rows, item);
    const Cell* const cells = table[row];
    lone_number ? write_numbers<1>(head, cells, to) : write_numbers<4>(head, cells, to);
    std::size_t size = head_size;
    if (selector != none) {
      const auto chosen = static_cast<std::uint64_t>(cells[selector]);
      if (chosen >= cases.size() || !cases[chosen].usable) break;
      const FlatRow& tail = cases[chosen];
      if (tail.table != none) {
        const Children& inner = links.children(socket, row);
        if (inner.count != 1 || inner.table != tail.table) break;
        const Cell* const operands = links.table(tail.table)[links.row(inner, 0)];
        __builtin_prefetch(operands + cells_ahead);
        write_numbers<4>(tail, operands, to + size);
        size += tail.size;
      }
    }
    if (!terminator.empty() && to[0] == static_cast<std::uint8_t>(terminator[0]) &&
        std::memcmp(to, terminator.data(), std::min(terminator.size(), size)) == 0) {
      break;
    }
    if (size > head_size) links.take(socket, row);
    to += size;
  }
  out.truncate(to - out.data());
  return item;
}

}  // namespace tor::layout
