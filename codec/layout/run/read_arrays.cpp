// How the reader takes arrays, and the arrays of numbers that are parallel to them.
#include <fmt/format.h>

#include <algorithm>

#include "codec/core/number_block.hpp"
#include "codec/layout/run/flat_items.hpp"
#include "codec/layout/run/reader.hpp"

namespace tor::layout {

/// `none` if only its items, or the end of its size, can tell.
std::size_t PageReader::count_of(const Field& array) {
  const Formula& stated = plan_.formula(array, Clause::count);
  const Size& each = plan_.sizes[array.item()];
  if (stated || array.is_scattered()) {
    const std::size_t count =
        stated ? measure(stated, "count")
               : static_cast<std::size_t>(slots_[plan_.slots[*array.offsets].count].value.number);
    need(array, count, array.is_scattered() ? 0 : each.least);
    if (each.least == 0) spend(count);
    return count;
  }
  // Part of an item at the end is then a size that was not used up.
  const bool fills_size = plan_.sizes[array].checks_size && plan_.sizes[array].takes_rest;
  return fills_size && each.fixed > 0U ? cursor_.left() / *each.fixed : none;
}

bool PageReader::take_terminator(const Field& field) {
  const std::string_view terminator = field.terminator();
  align();
  if (!starts_with(cursor_.rest(), terminator)) return false;
  count_bytes(field, spot(cursor_.at), terminator.size(), Use::derived);
  cursor_.at += terminator.size();
  return true;
}

bool PageReader::has_more_items(const Field& array, std::size_t item, std::size_t count) {
  if (count != none) return item < count;
  const auto& type = array.as<model::Array>();
  if (!type.terminator.empty()) return !take_terminator(array);
  if (type.until) return item == 0 || !was_last_;
  // The last byte may have room for one more item of a few bits.
  const Size& each = plan_.sizes[array.item()];
  return cursor_.left() > 0 ||
         (each.least == 0 && each.least_bits > 0 && cursor_.spare_bits >= each.least_bits);
}

void PageReader::begin_item(const Field& item, std::size_t index) {
  context_.index = index;
  const std::size_t table = plan_.cells(item).table;
  if (const std::size_t slot = plan_.slots[item].position; slot != none)
    slots_[slot] = {{index}, table == none ? 0 : row_counts_[table]};
}

/// Takes a long array of plain numbers as one row, and returns how many. Takes none of any other.
std::size_t PageReader::read_block(const Field& array, std::size_t count) {
  const std::size_t table = plan_.cells(array.item()).table;
  if (table == none || !plan_.schemas[table].block_type) return 0;
  const BlockType type = *plan_.schemas[table].block_type;
  count = std::min(count, cursor_.left() / type.size);
  if (count <= most_numbers_in_rows) return 0;
  const ByteSpan bytes = cursor_.rest().first(count * type.size);
  spend(bytes.size());
  const Row row = add_row(array.item());
  row.table->set_block(row.index, NumberBlock(type, bytes));
  count_bytes(array.element(), spot(cursor_.at), bytes.size(), Use::typed);
  if (itemised_ && cursor_.counts && in_.last_range() != nullptr)
    in_.held_in(row.table->schema(), row.index, block_column);
  outliner_.item().bytes = bytes;
  outliner_.item().use = Use::typed;
  cursor_.at += bytes.size();
  return count;
}

void PageReader::read_array(const Field& array) {
  const Field& item = array.item();
  const std::size_t count = count_of(array);
  const std::size_t outer_index = context_.index;
  const std::vector<std::size_t> starts = starts_of_entries(array, count);
  const FlatItem* flat = itemised_ || context_.depth + flat_depth > model::deepest_record
                             ? nullptr
                             : plan_.fast_paths[array].flat_items.get();
  List* const frames = slots_.begin_list(array, *item.record);
  if (frames != nullptr) hold(sizeof(List));
  if (frames != nullptr && count != none) frames->reserve(count);
  path_.steps.push_back({&array});
  std::size_t index = read_block(array, count);
  for (;; ++index) {
    if (flat != nullptr) {
      const std::size_t before = cursor_.at;
      Tally uncounted;
      index += read_flat_items(*flat, tables_, row_counts_, context_.row.index, cursor_,
                               count - index, cursor_.counts ? tally_ : uncounted);
      spend(cursor_.at - before);
    }
    path_.steps.back().item = index;
    if (!has_more_items(array, index, count)) break;
    const auto before = std::pair(cursor_.at, cursor_.spare_bits);
    begin_item(item, index);
    item_frames_ = frames;
    if (starts.empty()) {
      read(item);
    } else {
      const auto next = std::ranges::upper_bound(starts, offset_of(item, area_of(item)));
      read_piece(item, next != starts.end() ? *next : none);
    }
    // Its size was not known when it left its frame.
    if (const std::size_t slot = plan_.slots[item].size; slot != none && frames != nullptr)
      frames->at(index, slot) = slots_[slot];
    if (std::pair(cursor_.at, cursor_.spare_bits) == before && count == none &&
        !(array.as<model::Array>().until && was_last_)) {
      refuse(item, spot(cursor_.at),
             "expected an item that takes some bytes, found one of none, so the array has no end");
    }
  }
  path_.steps.pop_back();
  context_.index = outer_index;
  remember(plan_.slots[array].count, {index});
  // If only its rows can say that an array is there, an empty one needs a note to say so.
  if (index == 0 && plan_.derived[array].presence_from_rows)
    keep_note(plan_.note(array, note::present), {}, 0, context_.row.index);
}

/// Entries that are placed by an array and have no Size each end, at the latest, where the next
/// starts. For those, this gives their offsets in ascending order.
std::vector<std::size_t> PageReader::starts_of_entries(const Field& array, std::size_t count) {
  std::vector<std::size_t> starts;
  if (!array.is_scattered() || array.as<model::Array>().item->leaf().as<model::Entry>() == nullptr)
    return starts;
  if (const model::Place& place = array.element().place; place.size || place.takes_rest)
    return starts;
  for (std::size_t index = 0; index < count; ++index) {
    begin_item(array.item(), index);
    const ReadArea& area = area_of(array.item());
    starts.push_back(static_cast<std::size_t>(
        std::clamp<Int>(offset_of(array.item(), area), 0, area.bytes.size())));
  }
  std::ranges::sort(starts);
  return starts;
}

/// The numbers of a parallel array wait in its frames until the rows that they go in are there.
void PageReader::join_parallel(const Field& numbers) {
  const Field& array = *plan_.parallels[numbers].main_array;
  const Field& element = numbers.element();
  List* const own = slots_.list_of(numbers);
  List* const items = plan_.slots[array].items != none ? slots_.list_of(array) : nullptr;
  const std::size_t count = own == nullptr ? 0 : own->count;
  const std::size_t value_slot = plan_.slots[element].value;
  if (const Int wanted = slots_[plan_.slots[array].count].value.number; count != wanted) {
    refuse(numbers, count == 0 ? spot(cursor_.at) : Spot{own->at(0, value_slot).at},
           fmt::format("expected {} numbers, one for each item of {}, found {}", wanted, array.name,
                       count));
  }
  const std::size_t position_slot = plan_.slots[array.item()].position;
  for (std::size_t index = 0; index < count; ++index) {
    const Slot slot = slots_[value_slot] = own->at(index, value_slot);
    slots_[position_slot] = items != nullptr ? items->at(index, position_slot) : Slot{{index}};
    context_.index = index;
    const Number number{.field = &element,
                        .cell = static_cast<Cell>(slot.value.number),
                        .spot = {slot.at, slot.counts, slot.is_in_entry},
                        .size = element.number().size,
                        .row = {tables_[plan_.cells(array.item()).table], slots_[position_slot].at},
                        .item = index};
    plan_.derived[element].may_go_unused ? settle_unused(number, used_[slot.use])
                                         : accept_number(number);
    if (element.check) run_check(element, number.spot, index);
  }
}

}  // namespace tor::layout
