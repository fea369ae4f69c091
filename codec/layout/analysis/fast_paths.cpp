#include "codec/layout/analysis/fast_paths.hpp"

#include <algorithm>
#include <map>
#include <span>

namespace tor::layout {
namespace {

FlatItem::Operands operands_of(const FlatItem& flat, std::size_t opcode) {
  const FlatItem::Case chosen = flat.cases[opcode];
  if (chosen.size == 0) return {};
  const FlatRow& tail = flat.tails[chosen.tail];
  const bool may_end_array = flat.terminator.starts_with(static_cast<char>(opcode));
  if (!tail.is_short || tail.size > word_size || may_end_array) return {};
  FlatItem::Operands operands{.table = static_cast<std::uint32_t>(tail.table),
                              .width = static_cast<std::uint16_t>(tail.width),
                              .size = static_cast<std::uint16_t>(chosen.size)};
  for (std::size_t at = 0; at < tail.numbers.size(); ++at) {
    if (tail.numbers[at].mask > UINT32_MAX) return {};
    operands.masks[at] = static_cast<std::uint32_t>(tail.numbers[at].mask);
    operands.shifts[at] = static_cast<std::uint8_t>(8 * tail.numbers[at].offset);
    operands.cells[at] = tail.short_numbers[at].cell;
  }
  return operands;
}

class FastPathFinder : private FastPathInputs {
 public:
  FastPathFinder(const FieldTree& tree, const FastPathInputs& inputs)
      : FastPathInputs(inputs), result_(tree) {}

  FastPaths run(const FieldTree& tree) {
    PerField<std::size_t> mentions(tree);
    for (const Field& field : tree) {
      for (const Formula& formula : formulas.by_field[field]) {
        formula.for_each_operand([&](const Operand& operand) {
          if (operand.field != nullptr) ++mentions[*operand.field];
        });
      }
    }
    // Beside an optional piece, the writer may have to tell whether any one piece has moved.
    const bool has_optional =
        std::ranges::any_of(tree, [](const Field& field) { return field.place.is_optional; });
    // Inner fields come first, so that the lists that an item may end in are known.
    for (std::size_t id = tree.size(); id-- > 0;) {
      const Field& field = tree[id];
      FastPath& path = result_[field];
      path.is_untracked = !field.condition && !field.place.lies_apart() && !field.in_view &&
                          !field.check && !field.depends && !timings[field].start.is_deferred() &&
                          slots[field].content == none && !sizes[field].checks_size &&
                          !sizes[field].takes_rest && slots[field].size == none &&
                          slots[field].offset == none;
      path.is_plain_number = is_unchecked_number(field) && !field.is_bit_field() &&
                             parallels[field].main_array == nullptr;
      if (const Field* number = derived[field].solution(Clause::at).number;
          !has_optional && number != nullptr && mentions[*number] == 1 && may_pool(field, *number))
        result_[*number].pooled_piece = &field;
      if (field.is_array() && slots[field].items == none) path.flat_items = flat_items(field);
    }
    return std::move(result_);
  }

 private:
  bool follows_plainly(const Field& field) const {
    return result_[field].is_untracked && !sizes[field].checks_offset;
  }

  bool is_unchecked_number(const Field& field) const {
    return field.kind == Kind::number && follows_plainly(field) && derived[field].is_stored &&
           !field.value && field.number().is_word() && !field.number().order_from_data;
  }

  /// Whether it is stored text or bytes that nothing needs the place of.
  bool is_placeless_text(const Field& field) const {
    const Field& text = field.wraps_item() ? field.item() : field;
    const auto is_placeless = [&](const Field& one) {
      return slots[one].offset == none && !sizes[one].checks_size && !sizes[one].takes_rest;
    };
    return text.kind == Kind::bytes && derived[text].is_stored && is_placeless(field) &&
           is_placeless(text) && !text.check && !text.depends && slots[text].content == none &&
           std::ranges::all_of(formulas.of(text, Clause::count).operands, &Operand::field);
  }

  bool may_pool(const Field& piece, const Field& number) const {
    const model::Place& place = piece.place;
    if (!piece.is_piece() || !is_placeless_text(piece) || place.alignment != 1 || place.is_fixed ||
        place.may_overlap || place.to_next || derived[piece].is_open_ended ||
        derived[piece].is_unseen[static_cast<std::size_t>(Clause::at)] || piece.expr(Clause::area))
      return false;
    for (const Field* around = &piece; around != nullptr; around = around->outer) {
      if (around->kind == Kind::substream || slots[*around].content != none) return false;
    }
    const Solution& offset = derived[piece].solution(Clause::at);
    const Operand& operand = formulas.of(piece, Clause::at).operands[offset.operand];
    const bool is_in_its_row =
        operand.is_slot() ? !piece.is_item() && &row_around(number) == &row_around(piece)
                          : operand.is_paired() && parallels[number].main_array == piece.outer;
    return is_in_its_row && offset.factor == 1 && !number.value && !derived[number].may_go_unused &&
           number.number().fills_word() && !number.number().order_from_data;
  }

  /// Adds the numbers of `field`, and says whether it is only plain numbers, in the next columns.
  bool flatten(const Field& field, const Field* selector, FlatRow& row) const {
    if (field.is_inline_record()) {
      const std::uint32_t start = row.size;
      return follows_plainly(field) && std::ranges::all_of(field.inner, [&](const Field* inner) {
               if (field.kind == Kind::word) row.size = start;
               return flatten(*inner, selector, row);
             });
    }
    if (!is_unchecked_number(field) || (slots[field].value != none && &field != selector))
      return false;
    const NumberType& type = field.number();
    const auto shift =
        static_cast<std::uint8_t>(type.first_bit + (type.big_endian ? 64 - 8 * type.size : 0));
    const bool shares = !row.numbers.empty() && row.numbers.back().offset == row.size;
    row.numbers.push_back({type.mask(), type.sign(), shares ? ~std::uint64_t{0} : 0, row.size,
                           shift, type.big_endian});
    row.size += type.size;
    return tables.cells[field].column == row.width++;
  }

  /// Of the first `count` fields of a row that has just one kind of parent.
  FlatRow flat_row(const Field& record, std::size_t count, const Field* selector) const {
    FlatRow row{.table = tables.cells[record].table};
    const TableLayout& table = tables.layouts[row.table];
    if (record.recurs() || !result_[record].is_untracked || record.expr(Clause::until) ||
        table.parent_keys.size() != 1)
      return {};
    row.width = count < record.inner.size() ? 2 : 1;
    if (table.parent_keys.front().column != row.width - 1) return {};
    for (std::size_t at = 0; at < count; ++at) {
      if (!flatten(*record.inner[at], selector, row)) return {};
    }
    const std::vector<Column>& columns = table.schema.columns;
    row.usable =
        columns.size() == row.width &&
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

  /// Its items, if a field is an array of flat ones that only a terminator ends, and that no
  /// expression asks about.
  const FlatItem* flat_list(const Field& field) const {
    const FlatItem* items = result_[field].flat_items.get();
    const bool fits = items != nullptr && items->list == nullptr && follows_plainly(field) &&
                      slots[field].count == none && !items->terminator.empty() &&
                      items->terminator.size() <= word_size;
    return fits ? items : nullptr;
  }

  /// The number in `item` that chooses the case of `field`, if that is a variant and has no more to
  /// it.
  const Field* flat_selector(const Field& item, const Field& field) const {
    const Operand* operand = formulas.of(field, Clause::selector).only_slot();
    const bool fits = operand != nullptr && operand->aspect == Aspect::value &&
                      operand->field->kind == Kind::number && item.holds(*operand->field) &&
                      follows_plainly(field) && slots[field].first == slots[field].end;
    return fits ? operand->field : nullptr;
  }

  /// Adds at most one tail.
  FlatItem::Case add_case(const Field& choice, FlatItem& flat) const {
    FlatRow row{.usable = choice.kind == Kind::nothing && !choice.condition};
    if (choice.kind == Kind::row) {
      row = flat_row(choice, choice.inner.size(), nullptr);
      flat.relation = tables.cells[choice].relation;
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

  /// Null if they are not flat.
  std::unique_ptr<const FlatItem> flat_items(const Field& array) const {
    const Field& item = array.item();
    if (item.recurs() || array.in_view || slots[item].position != none) return nullptr;
    const Field& last = *item.inner.back();
    const Field* selector = flat_selector(item, last);
    auto flat = std::make_unique<FlatItem>();
    flat->list = flat_list(last);
    flat->head = flat_row(
        item, item.inner.size() - (selector != nullptr || flat->list != nullptr ? 1 : 0), selector);
    if (!flat->head.usable || flat->head.size == 0) return nullptr;
    flat->terminator = array.terminator();
    flat->relation = tables.cells[last].relation;
    flat->longest = flat->head.size + word_size;
    if (selector == nullptr) return flat;

    flat->selector_column = tables.cells[*selector].column;
    std::map<const Field*, FlatItem::Case> cases{{nullptr, {}}};
    for (Int value = 0; value < std::min<Int>(most_flat_cases, selector->number().most() + 1);
         ++value) {
      const Field* choice = constants[last].cases.find({value});
      if (!cases.contains(choice)) cases[choice] = add_case(*choice, *flat);
      flat->cases.push_back(cases[choice]);
    }
    if (flat->relation == none) return nullptr;
    while (!flat->cases.empty() && flat->cases.back().size == 0) flat->cases.pop_back();
    flat->cases.emplace_back();
    if (flat->head.is_short && flat->head.numbers.size() == 1) {
      flat->operands.resize(flat->cases.size());
      for (std::size_t at = 0; at < flat->cases.size(); ++at)
        flat->operands[at] = operands_of(*flat, at);
    }
    return flat;
  }

  FastPaths result_;
};

}  // namespace

FastPaths find_fast_paths(const FieldTree& tree, const FastPathInputs& inputs) {
  return FastPathFinder(tree, inputs).run(tree);
}

}  // namespace tor::layout
