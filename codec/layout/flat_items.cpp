#include "codec/layout/flat_items.hpp"

namespace tor::layout {
namespace {

constexpr std::size_t word_size = 8;
constexpr Int most_flat_cases = 1024;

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
  return row;
}

/// A loop whose length changes with each case is mispredicted, which costs more than a short case
/// does by taking its last number again.
void even_out(std::map<const Field*, FlatRow>& rows) {
  constexpr std::size_t most_numbers = 4;
  std::size_t common = 0;
  for (const auto& [choice, row] : rows) common = std::max(common, row.numbers.size());
  for (auto& [choice, row] : rows) {
    if (row.numbers.empty()) continue;
    FlatRow::Number again = row.numbers.back();
    again.shared = ~std::uint64_t{0};
    while (row.numbers.size() < std::min(common, most_numbers)) row.numbers.push_back(again);
  }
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
  even_out(rows);
  for (Int value = 0; value < std::min(most_flat_cases, selector->number.most() + 1); ++value) {
    flat.cases.push_back(rows[last.cases.find({value})]);
  }
  while (!flat.cases.empty() && !flat.cases.back().usable) flat.cases.pop_back();
  return flat;
}

inline void read_numbers(const FlatRow& row, const std::uint8_t* from, Cell* cells) {
  for (const FlatRow::Number& number : row.numbers) {
    std::uint64_t word = load_le(from + number.offset, word_size);
    if (number.big_endian) word = __builtin_bswap64(word);
    cells[number.column] =
        static_cast<Cell>(((word >> number.shift & number.mask) ^ number.sign) - number.sign);
  }
}

/// Writes zeros over up to 7 bytes after the row.
inline void write_numbers(const FlatRow& row, const Cell* cells, std::uint8_t* to) {
  std::uint64_t word = 0;
  for (const FlatRow::Number& number : row.numbers) {
    const std::uint64_t bits = (static_cast<std::uint64_t>(cells[number.column]) & number.mask)
                               << number.shift;
    word = (word & number.shared) | (number.big_endian ? __builtin_bswap64(bits) : bits);
    store_le(to + number.offset, word_size, word);
  }
}

inline bool starts_with_terminator(const std::string& terminator, const std::uint8_t* at) {
  // An item is at least 9 bytes from the end, and a longer terminator is compared in part.
  return !terminator.empty() && at[0] == static_cast<std::uint8_t>(terminator[0]) &&
         std::memcmp(at, terminator.data(), std::min(terminator.size(), word_size)) == 0;
}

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
  std::size_t count = 0;
  for (;
       count < most && static_cast<std::size_t>(bytes.data() + bytes.size() - next) >= flat.longest;
       ++count) {
    if (next + head.size > end || starts_with_terminator(array.terminator, next)) break;
    Cell* const cells = items.add_row();
    cells[head.link_column] = static_cast<Cell>(parent);
    read_numbers(head, next, cells);
    if (flat.selector_column == none) {
      next += head.size;
      continue;
    }
    const auto chosen = static_cast<std::uint64_t>(cells[flat.selector_column]);
    if (chosen >= flat.cases.size() || !flat.cases[chosen].usable ||
        next + head.size + flat.cases[chosen].size > end) {
      items.drop_last_row();
      break;
    }
    const FlatRow& tail = flat.cases[chosen];
    cells[flat.key_column] = static_cast<Cell>(first + count);
    if (tail.table != none) {
      Cell* const inner = tables[tail.table]->add_row();
      ++row_counts[tail.table];
      inner[tail.link_column] = static_cast<Cell>(first + count);
      read_numbers(tail, next + head.size, inner);
    }
    next += head.size + tail.size;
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
  std::size_t item = first;
  for (; item < items.count; ++item) {
    const std::size_t row = links.row(items, item);
    const Cell* const cells = table[row];
    const std::size_t start = out.size();
    std::uint8_t* const to = out.extend(flat.longest);
    out.truncate(start);
    write_numbers(head, cells, to);
    std::size_t size = head.size;
    if (flat.selector_column != none) {
      const auto chosen = static_cast<std::uint64_t>(cells[flat.selector_column]);
      if (chosen >= flat.cases.size() || !flat.cases[chosen].usable) break;
      const FlatRow& tail = flat.cases[chosen];
      if (tail.table != none) {
        const Children& inner = links.children(flat.socket, row);
        if (inner.count != 1 || inner.table != tail.table) break;
        write_numbers(tail, links.table(tail.table)[links.row(inner, 0)], to + size);
        size += tail.size;
      }
    }
    if (!array.terminator.empty() && to[0] == static_cast<std::uint8_t>(array.terminator[0]) &&
        std::memcmp(to, array.terminator.data(), std::min(array.terminator.size(), size)) == 0) {
      break;
    }
    if (size > head.size) links.take(flat.socket, row);
    out.extend(size);
  }
  return item;
}

}  // namespace tor::layout
