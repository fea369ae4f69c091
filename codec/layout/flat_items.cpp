// The last step of compiling: which arrays have flat items.
#include "codec/layout/flat_items.hpp"

namespace tor::layout {
namespace {

/// Adds the numbers of `field`, and says whether it is only plain numbers, in the next columns.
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
  row.numbers.push_back(
      {type.mask(), type.sign(), shares ? ~std::uint64_t{0} : 0, row.size, shift, type.big_endian});
  row.size += type.size;
  return field.column == row.width++;
}

/// Of the first `count` fields of a row that has just one kind of parent.
FlatRow flat_row(const Plan& plan, const Field& opener, std::size_t count, const Field* selector) {
  FlatRow row{.table = opener.record->rows};
  const TablePlan& table = plan.tables[row.table];
  if (opener.recurs || opener.condition || opener.at || opener.size || opener.until ||
      table.attachments.size() != 1)
    return {};
  row.width = count < opener.record->fields.size() ? 2 : 1;
  if (table.attachments.front().link_column != row.width - 1) return {};
  for (std::size_t at = 0; at < count; ++at) {
    if (!flatten(*opener.record->fields[at], selector, row)) return {};
  }
  const std::vector<Column>& columns = table.schema.columns;
  row.usable = columns.size() == row.width &&
               std::ranges::none_of(std::span(columns).last(row.numbers.size()), &Column::nullable);
  row.is_short = !row.numbers.empty() && row.numbers.size() <= row.short_numbers.size() &&
                 std::ranges::all_of(row.numbers, [](const FlatRow::Number& number) {
                   return number.shift == 0 && number.shared == 0 && !number.big_endian;
                 });
  for (std::size_t at = 0; row.is_short && at < row.short_numbers.size(); ++at) {
    const std::size_t place = std::min(at, row.numbers.size() - 1);
    row.short_numbers[at] = {static_cast<std::uint8_t>(row.numbers[place].offset),
                             static_cast<std::uint8_t>(row.first_number() + place)};
  }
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

/// Adds at most one tail.
FlatItem::Case add_flat_case(const Plan& plan, const Field& choice, FlatItem& flat) {
  FlatRow row{.usable = choice.kind == Kind::nothing && !choice.condition};
  if (choice.kind == Kind::row) {
    row = flat_row(plan, choice, choice.record->fields.size(), nullptr);
    flat.socket = choice.socket;
  }
  const auto tail = std::ranges::find(flat.tails, row.table, &FlatRow::table);
  const bool is_new = tail == flat.tails.end();
  if (!row.usable || (!is_new && tail->numbers != row.numbers)) return {};
  const FlatItem::Case added{flat.head.size + row.size,
                             static_cast<std::uint16_t>(tail - flat.tails.begin())};
  flat.longest = std::max(flat.longest, added.size + word_size);
  if (is_new) flat.tails.push_back(std::move(row));
  return added;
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
  if (selector == nullptr) return flat;

  flat.selector_column = selector->column;
  std::map<const Field*, FlatItem::Case> cases{{nullptr, {}}};
  for (Int value = 0; value < std::min<Int>(most_flat_cases, selector->number.most() + 1);
       ++value) {
    const Field* choice = last.cases.find({value});
    if (!cases.contains(choice)) cases[choice] = add_flat_case(plan, *choice, flat);
    flat.cases.push_back(cases[choice]);
  }
  if (flat.socket == none) return std::nullopt;
  while (!flat.cases.empty() && flat.cases.back().size == 0) flat.cases.pop_back();
  flat.cases.emplace_back();
  return flat;
}

}  // namespace

void flatten_items(Plan& plan) {
  // The second time, the lists that items may end in are known.
  for (int pass = 0; pass < 2; ++pass) {
    for (Field& field : plan.fields) {
      if (field.kind == Kind::array && !field.flat) field.flat = flat_item(plan, field);
    }
  }
}

}  // namespace tor::layout
