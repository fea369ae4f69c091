// How the reader takes arrays, and the arrays of numbers that are parallel to them.
#include <fmt/core.h>

#include <algorithm>

#include "codec/layout/run/flat_items.hpp"
#include "codec/layout/run/reader.hpp"

namespace tor::layout {

/// `none` if only its items, or the end of its size, can tell.
std::size_t PageReader::count_of(const Field& array) {
  const Formula& stated = plan_.formula(array, Clause::count);
  const Size& each = plan_.sizes[array.item()];
  if (stated || array.is_scattered()) {
    const std::size_t count =
        stated
            ? measure(stated, "count")
            : static_cast<std::size_t>(
                  slots_[plan_.slots[*plan_.parallels[array].arrays.front()].count].value.number);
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
  if (!starts_with(cursor_.rest(), terminator)) return false;
  count_bytes(field, cursor_.at, terminator.size(), Use::derived);
  cursor_.at += terminator.size();
  return true;
}

bool PageReader::has_more_items(const Field& array, std::size_t item, std::size_t count) {
  if (count != none) return item < count;
  const auto& type = array.as<model::Array>();
  if (!type.terminator.empty()) return !take_terminator(array);
  return type.until ? item == 0 || !was_last_ : cursor_.left() > 0;
}

void PageReader::read_array(const Field& array) {
  const Field& item = array.item();
  const std::size_t count = count_of(array);
  const std::vector<std::size_t> starts = starts_of_entries(array, count);
  const bool is_main = !plan_.parallels[array].arrays.empty();
  const FlatItem* flat = itemised_ || depth_ + flat_depth > model::deepest_record
                             ? nullptr
                             : plan_.fast_paths[array].flat_items.get();
  FieldPath::Step step(path_, array);
  std::vector<Item> items;
  for (step.item = 0;; ++step.item) {
    if (flat != nullptr) {
      const std::size_t before = cursor_.at;
      Tally uncounted;
      step.item += read_flat_items(*flat, tables_, row_counts_, row_.index, cursor_,
                                   count - step.item, cursor_.counts ? tally_ : uncounted);
      spend(cursor_.at - before);
    }
    if (!has_more_items(array, step.item, count)) break;
    const std::size_t before = cursor_.at;
    is_main ? items.push_back(read_main_item(array, step.item, starts)) : read(item);
    if (cursor_.at == before && count == none && !(array.as<model::Array>().until && was_last_)) {
      refuse(item, before,
             "expected an item that takes some bytes, found one of none, so the array has no end");
    }
  }
  end_array(array, step.item);
  if (!is_main) return;
  slots_[plan_.slots[array].items] = {.at = main_items_.size()};
  main_items_.push_back(std::move(items));
}

/// If only its rows can say that an array is there, an empty one needs a note to say so.
void PageReader::end_array(const Field& array, std::size_t count) {
  remember(plan_.slots[array].count, {count});
  if (count == 0 && plan_.derived[array].presence_from_rows) {
    keep_note(plan_.cells(array).note + std::string(present_suffix), {}, 0, row_.index);
  }
}

/// Entries that are placed by an array and have no Size each end, at the latest, where the next
/// starts. For those, this gives their offsets in ascending order.
std::vector<std::size_t> PageReader::starts_of_entries(const Field& array, std::size_t count) {
  std::vector<std::size_t> starts;
  if (!array.is_scattered() || array.as<model::Array>().item->as<model::Entry>() == nullptr)
    return starts;
  if (const model::Place& place = array.element().place; place.size || place.takes_rest)
    return starts;
  for (std::size_t index = 0; index < count; ++index) {
    take_parallel_numbers(array, index);
    const Int offset = evaluate(plan_.formula(array.item(), Clause::at)).number;
    starts.push_back(static_cast<std::size_t>(std::clamp<Int>(offset, 0, cursor_.source.size())));
  }
  std::ranges::sort(starts);
  return starts;
}

/// Gives the expressions of one item their own number of each parallel array that they name.
void PageReader::take_parallel_numbers(const Field& array, std::size_t index) {
  for (const Field* numbers : plan_.parallels[array].arrays) {
    const std::size_t slot = plan_.slots[numbers->element()].value;
    if (slot == none) continue;
    const Int count = slots_[plan_.slots[*numbers].count].value.number;
    const std::size_t first = slots_[plan_.slots[*numbers].items].at;
    if (index >= count) {
      refuse(
          *numbers, first,
          fmt::format("expected a number for each item of {}, found only {}", array.name, count));
    }
    const NumberType& type = numbers->element().number();
    const std::size_t at = first + index * type.size;
    slots_[slot] = {{type.value_at(cursor_.source.data() + at)}, at};
  }
}

PageReader::Item PageReader::read_main_item(const Field& array, std::size_t index,
                                            const std::vector<std::size_t>& starts) {
  const Field& item = array.item();
  take_parallel_numbers(array, index);
  in_.spend_memory(sizeof(Item));
  Item found{row_counts_[plan_.cells(item).table]};
  if (starts.empty()) {
    read(item);
  } else {
    const auto next =
        std::ranges::upper_bound(starts, evaluate(plan_.formula(item, Clause::at)).number);
    read_piece(item, next != starts.end() ? *next : cursor_.source.size());
  }
  const FieldSlots& slots = plan_.slots[item];
  if (slots.offset != none) found.offset = slots_[slots.offset].value.number;
  if (slots.size != none) found.size = slots_[slots.size].value.number;
  for (const Field* numbers : plan_.parallels[array].arrays) {
    const Field& element = numbers->element();
    if (plan_.derived[element].may_go_unused && !slots_[plan_.slots[element].value].is_used) {
      found.unused.push_back(numbers);
    }
  }
  return found;
}

/// Its numbers are read by join_parallel(), once the rows that they go in are there.
void PageReader::skip_parallel(const Field& numbers) {
  const std::size_t size = numbers.element().number().size;
  const std::size_t start = cursor_.at;
  std::size_t count = 0;
  if (!numbers.terminator().empty()) {
    for (; !take_terminator(numbers); ++count) {
      need(numbers, size);
      cursor_.at += size;
    }
  } else {
    count = count_of(numbers);
    if (count == none) count = (cursor_.left() + size - 1) / size;
    need(numbers, count, size);
    cursor_.at += count * size;
  }
  spend(count);
  slots_[plan_.slots[numbers].items] = {.at = start, .counts = cursor_.counts};
  end_array(numbers, count);
}

void PageReader::join_parallel(const Field& numbers) {
  const Field& array = *plan_.parallels[numbers].main_array;
  const Field& element = numbers.element();
  const Slot first = slots_[plan_.slots[numbers].items];
  const Int count = slots_[plan_.slots[numbers].count].value.number;
  if (const Int wanted = slots_[plan_.slots[array].count].value.number; count != wanted) {
    refuse(numbers, first.at,
           fmt::format("expected {} numbers, one for each item of {}, found {}", wanted, array.name,
                       count));
  }
  for (std::size_t index = 0; index < count; ++index) {
    const Item& item = main_items_[slots_[plan_.slots[array].items].at][index];
    const std::size_t at = first.at + index * element.number().size;
    const Row row{tables_[plan_.cells(array.item()).table], item.row};
    const Number number{
        &element, element.number().load(cursor_.source.data() + at), at, row, first.counts, index};
    remember(plan_.slots[array.item()].offset, {item.offset});
    remember(plan_.slots[array.item()].size, {item.size});
    if (plan_.derived[element].may_go_unused) {
      settle_unused(number, std::ranges::count(item.unused, &numbers) == 0);
    } else {
      accept_number(number);
    }
  }
}

}  // namespace tor::layout
