#include "codec/base/text.hpp"
#include "codec/layout/flat_items.hpp"
#include "codec/layout/reading.hpp"

namespace tor::layout {
namespace {

/// More than any sound page takes, unless pieces share their bytes or items have none.
constexpr std::uint64_t free_steps_per_byte = 16;

/// Passing over this many bytes is about as much work as reading one field.
constexpr std::size_t bytes_per_step = 16;

}  // namespace

Reading::Reading(const Plan& plan, const std::vector<const Schema*>& schemas, Decoder& in)
    : plan_(plan),
      schemas_(schemas),
      in_(in),
      bytes_(in.all()),
      itemised_(in.itemised()),
      row_counts_(plan.tables.size()),
      slots_(plan.variables.size()),
      limit_(bytes_.size()),
      free_steps_(free_steps_per_byte * bytes_.size()) {
  // What is reserved counts against the limit on rows, of which this must stay a small part.
  constexpr std::size_t largest_forecast = 1 << 20;
  if (bytes_.size() <= largest_forecast)
    forecast_at_ = std::max<std::size_t>(bytes_.size() / 16, 4096);
}

std::size_t Reading::run() {
  spend(plan_.tables.size() + slots_.size());
  for (std::size_t at = 0; at < plan_.tables.size(); ++at) {
    const bool wanted = schemas_[at] != nullptr && at != plan_.gaps_table;
    tables_.push_back(wanted ? &in_.add_table(*schemas_[at]) : nullptr);
  }
  read_row(*plan_.root);
  const std::size_t length = pieces_.empty() ? at_ : carry_gaps();
  for (std::size_t slot = 0; slot < slots_.size(); ++slot) {
    if (plan_.variables[slot].field == nullptr) slots_[slot].value.number = length;
  }
  settle_values(0, 0);
  in_.skip(tally_.typed, tally_.derived);
  in_.seek(length);
  return length;
}

inline void Reading::read(const Field& field) {
  if (field.plain && !itemised_) {
    need(field, field.number.size);
    const Cell cell = row_[field.column] = field.number.load(bytes_.data() + at_);
    if (field.value_slot != none) slots_[field.value_slot].value.number = cell;
    at_ += field.number.size;
    if (counting_) tally_.typed += field.number.size;
  } else if (field.bare && field.kind == Kind::array && !itemised_) {
    read_array(field);
  } else {
    read_if_present(field);
  }
}

void Reading::read_if_present(const Field& field) {
  if (field.condition && evaluate(field, field.condition) == 0) return read_absent(field);
  if (field.presence_column != none) row_[field.presence_column] = 1;
  if (field.at) {
    read_piece(field, bytes_.size());
  } else {
    read_sized(field);
  }
}

void Reading::read_absent(const Field& field) {
  spend(field.slots_within.size());
  for (const std::size_t slot : field.slots_within) slots_[slot] = {};
}

void Reading::read_sized(const Field& field) {
  const std::size_t start = at_;
  if (field.offset_slot != none) slots_[field.offset_slot].value.number = skew_ + start;
  const std::size_t outer_limit = limit_;
  if (field.size) {
    const std::uint64_t size = measure(field, field.size, "size");
    need(field, size);
    limit_ = start + size;
  }
  read_content(field);
  if ((field.size || field.fills) && at_ != limit_) {
    refuse(field, start,
           fmt::format("expected it to use all of its {}, found {} left over",
                       counted(limit_ - start, "byte"), limit_ - at_));
  }
  limit_ = outer_limit;
  if (field.size_slot != none) slots_[field.size_slot].value.number = at_ - start;
}

void Reading::read_content(const Field& field) {
  const bool has_own_range =
      field.kind == Kind::number || (field.record != nullptr && field.record->transparent);
  // An item is not an occurrence of its array's row.
  if (itemised_ && !has_own_range && field.kind != Kind::bytes && field.kind != Kind::numbers &&
      field.outer->item != &field) {
    mark(*field.row);
  }
  switch (field.kind) {
    case Kind::number:
      return read_number(field);
    case Kind::bytes:
      return read_bytes(field);
    case Kind::group: {
      const Trail trail(*this, field);
      return read_fields(*field.record);
    }
    case Kind::row: {
      const Trail trail(*this, field);
      return read_row(field);
    }
    case Kind::array:
      return read_array(field);
    case Kind::numbers:
      return skip_numbers(field);
    case Kind::variant:
      return read_variant(field);
    case Kind::pad:
      return read_pad(field);
    case Kind::entry:
      return read_entry(field);
    case Kind::nothing:
      return;
  }
}

void Reading::read_fields(const Scope& scope) {
  if (++depth_ > deepest_record) {
    Reader::refuse(at_, path_to(*scope.fields.front()), limit::depth.rule,
                   fmt::format("expected records at most {} deep, found more", deepest_record));
  }
  spend(scope.fields.size());
  const std::size_t start = at_;
  const std::size_t first_waiting = waiting_.size();
  const std::size_t first_host = hosts_.size();
  for (const Field* field : scope.fields) {
    if (field->stated_offset && at_ - start != *field->stated_offset) [[unlikely]] {
      refuse(
          *field, at_,
          fmt::format("expected it at offset {} of its record, found that the rows above end at {}",
                      *field->stated_offset, at_ - start));
    }
    if (scope.is_word) at_ = start;
    read(*field);
  }
  for (const Field* guest : scope.guests) match_guest(*guest);
  if (waiting_.size() > first_waiting) settle_values(first_waiting, scope.depth);
  if (scope.opener->kind == Kind::row && hosts_.size() > first_host) hosts_.resize(first_host);
  --depth_;
}

/// Growing tables by doubling copies every row once more, so the first bytes foretell the rest.
void Reading::reserve_rows() {
  forecast_at_ = none;
  if (!pieces_.empty() || piece_starts_.size() > 1) return;
  for (std::size_t at = 0; at < tables_.size(); ++at) {
    if (tables_[at] != nullptr) tables_[at]->reserve(row_counts_[at] * (bytes_.size() / at_ + 1));
  }
}

void Reading::read_row(const Field& field) {
  if (at_ > forecast_at_) [[unlikely]]
    reserve_rows();
  const Scope& scope = *field.record;
  const TablePlan& layout = plan_.tables[scope.rows];
  const Row outer = row_;
  row_ = {tables_[scope.rows]};
  if (row_.table != nullptr) {
    row_.index = row_counts_[scope.rows]++;
    const MutableRow cells = row_.table->add_row();
    if (layout.key_column != none) cells[layout.key_column] = static_cast<Cell>(row_.index);
    if (const TablePlan::Attachment* attachment = layout.attachment(field.socket)) {
      cells[attachment->link_column] = static_cast<Cell>(outer.index);
      if (layout.field_column != none) cells[layout.field_column] = attachment->field_number;
    }
  }
  std::vector<Slot> set_aside;
  if (field.recurs) {
    spend(scope.opener->slots_within.size());
    for (const std::size_t slot : scope.opener->slots_within) set_aside.push_back(slots_[slot]);
  }
  for (const Field* number : scope.may_go_unused) slots_[number->value_slot].pending = false;
  read_fields(scope);
  for (const Field* number : scope.may_go_unused) {
    const Slot& slot = slots_[number->value_slot];
    if (!slot.pending) continue;
    settle_unused({number, static_cast<Cell>(slot.value.number), slot.at, row_, slot.counted},
                  slot.used);
  }
  if (field.until) was_last_ = evaluate(field, field.until) != 0;
  for (std::size_t at = 0; at < set_aside.size(); ++at)
    slots_[scope.opener->slots_within[at]] = set_aside[at];
  row_ = outer;
}

bool Reading::take_terminator(const Field& field) {
  const std::size_t size = field.terminator.size();
  if (size > limit_ - at_) return false;
  for (std::size_t at = 0; at < size; ++at) {
    if (bytes_[at_ + at] != static_cast<std::uint8_t>(field.terminator[at])) return false;
  }
  account(field, at_, size, Use::derived);
  at_ += size;
  return true;
}

bool Reading::has_more_items(const Field& field, std::size_t item, std::size_t count) {
  if (count != none) return item < count;
  if (!field.terminator.empty()) return !take_terminator(field);
  return field.item->until ? item == 0 || !was_last_ : at_ < limit_;
}

void Reading::read_array(const Field& field) {
  const Field& item = *field.item;
  std::size_t count = none;
  if (field.count || item.at) {
    count = field.count
                ? measure(field, field.count, "count")
                : static_cast<std::size_t>(slots_[field.guests.front()->count_slot].value.number);
    need(field, count, item.at ? 0 : item.least_size);
    if (item.least_size == 0) spend(count);
  } else if (field.size && field.fills && item.fixed_size > 0U) {
    // So that a part of an item at the end is a size that was not used up.
    count = (limit_ - at_) / *item.fixed_size;
  }
  if (item.bounded_by_next) item_bounds_ = sorted_offsets(field, count);

  Trail trail(*this, field);
  std::vector<Item> items;
  for (trail.item = 0;; ++trail.item) {
    if (field.flat && !itemised_ && depth_ + 3 <= deepest_record) {
      const std::size_t before = at_;
      Tally uncounted;
      trail.item += read_flat_items(field, tables_, row_counts_, row_.index, bytes_, limit_,
                                    count - trail.item, at_, counting_ ? tally_ : uncounted);
      spend(at_ - before);
    }
    if (!has_more_items(field, trail.item, count)) break;
    const std::size_t before = at_;
    if (!field.guests.empty()) {
      read_item(field, trail.item, items);
    } else if (item.bare) {
      read_row(item);
    } else {
      read(item);
    }
    if (at_ == before && count == none && !(item.until && was_last_)) {
      refuse(item, at_,
             "expected an item that takes some bytes, found one of none, so the array has no end");
    }
  }
  if (field.count_slot != none) slots_[field.count_slot].value.number = trail.item;
  if (field.presence_from_rows && trail.item == 0)
    keep_note(field.note + std::string(present_suffix), {}, 0, row_.index);
  if (field.guests.empty()) return;
  slots_[field.items_slot] = {.at = hosts_.size()};
  hosts_.push_back(std::move(items));
}

void Reading::take_guest_numbers(const Field& array, std::size_t index) {
  for (const Field* guest : array.guests) {
    if (guest->value_slot == none) continue;
    const Int count = slots_[guest->count_slot].value.number;
    const std::size_t first = slots_[guest->items_slot].at;
    if (index >= count) {
      refuse(
          *guest, first,
          fmt::format("expected a number for each item of {}, found only {}", array.name, count));
    }
    const std::size_t at = first + index * guest->number.size;
    slots_[guest->value_slot] = {
        .value = {guest->number.value_of(guest->number.load(bytes_.data() + at))}, .at = at};
  }
}

/// An item that has columns in other arrays.
void Reading::read_item(const Field& array, std::size_t index, std::vector<Item>& items) {
  const Field& item = *array.item;
  take_guest_numbers(array, index);
  in_.spend_memory(sizeof(Item));
  Item found{row_counts_[item.record->rows]};
  if (item.at) {
    std::size_t bound = bytes_.size();
    if (item.bounded_by_next) {
      const auto next = std::ranges::upper_bound(item_bounds_, evaluate(item, item.at));
      if (next != item_bounds_.end()) bound = *next;
    }
    read_piece(item, bound);
  } else {
    read_sized(item);
  }
  if (item.offset_slot != none) found.offset = slots_[item.offset_slot].value.number;
  if (item.size_slot != none)
    found.size = static_cast<std::size_t>(slots_[item.size_slot].value.number);
  for (const Field* guest : array.guests) {
    if (guest->may_go_unused && !slots_[guest->value_slot].used)
      found.unused_guests.push_back(guest);
  }
  items.push_back(std::move(found));
}

/// Its numbers are read once the rows that they go in are there.
void Reading::skip_numbers(const Field& field) {
  const std::size_t size = field.number.size;
  const std::size_t start = at_;
  std::size_t count = 0;
  if (!field.terminator.empty()) {
    for (; !take_terminator(field); ++count) {
      need(field, size);
      at_ += size;
    }
  } else {
    count = field.count ? measure(field, field.count, "count")
                        : (limit_ - at_ + (field.size ? 0 : size - 1)) / size;
    need(field, count, size);
    at_ += count * size;
  }
  spend(count);
  slots_[field.count_slot].value.number = count;
  slots_[field.items_slot] = {.at = start, .counted = counting_};
  if (field.presence_from_rows && count == 0)
    keep_note(field.note + std::string(present_suffix), {}, 0, row_.index);
}

void Reading::read_variant(const Field& field) {
  const Formula& selector = field.selector;
  const Value value = selector.expression.is_operand() ? slots_[selector.slot(0)].value
                                                       : Value{evaluate(field, selector)};
  const Field* choice = field.cases.find(value);
  if (choice == nullptr) {
    refuse(field, at_,
           fmt::format("expected a {} that \"{}\" has a case for, found {}", selector.text,
                       field.cases.table->heading,
                       field.cases.of_text ? show_constant(value.as_text())
                                           : fmt::format("{0} ({0:#x})", value.number)));
  }
  spend(1);
  if (choice->kind == Kind::array && choice->fills && field.size && choice->item->fixed_size > 0U &&
      !choice->condition && (limit_ - at_) % *choice->item->fixed_size != 0) {
    refuse(field, at_,
           fmt::format("expected it to use all of its {} in items of {}, found {} left over",
                       counted(limit_ - at_, "byte"), *choice->item->fixed_size,
                       (limit_ - at_) % *choice->item->fixed_size));
  }
  read(*choice);
}

void Reading::read_bytes(const Field& field) {
  const std::size_t start = at_;
  std::size_t size = limit_ - at_;
  if (field.length || field.count) {
    size = field.length ? *field.length : measure(field, field.count, "length");
  } else if (!field.terminator.empty()) {
    size = as_text(bytes_.subspan(at_, size)).find(field.terminator);
    if (size == std::string_view::npos) {
      Reader::refuse(
          at_, path_to(field), plan_.truncated_rule,
          fmt::format("expected {} to end it, found none in the {} before the end",
                      show_bytes(as_bytes(field.terminator)), counted(limit_ - at_, "byte")));
    }
  }
  const bool is_constant = field.allowed_bytes.size() == 1 && !field.usually;
  if (is_constant && size > limit_ - at_) check_bytes_start(field);
  need(field, size);
  spend(size / bytes_per_step);
  ByteSpan content = bytes_.subspan(at_, size);
  if (field.drops_nuls) content = content.first(length_without_zeros(content));
  if (field.value_slot != none) slots_[field.value_slot].value = Value::of(content);
  if (field.count_slot != none) slots_[field.count_slot].value.number = size;
  at_ += size;
  const bool departs = !field.allowed_bytes.empty() && departs_from_allowed(field, content, start);
  account(field, start, size,
          field.stored ? (field.is_text ? Use::typed : Use::carried)
          : departs    ? Use::carried
                       : Use::derived);
  if (field.stored) {
    row_[field.column] = row_.table->borrow(content);
    if (itemised_ && counting_) in_.held_in(row_.table->schema(), row_.index, field.column);
  }
  if (!field.terminator.empty()) take_terminator(field);
}

void Reading::read_pad(const Field& field) {
  const Int alignment{field.alignment};
  const auto size = static_cast<std::size_t>((alignment - (skew_ + at_) % alignment) % alignment);
  need(field, size);
  spend(size / bytes_per_step);
  const ByteSpan padding = bytes_.subspan(at_, size);
  if (!all_zero(padding)) keep_note(field.note, padding, size, row_.index);
  if (size > 0) account(field, at_, size, all_zero(padding) ? Use::derived : Use::carried);
  at_ += size;
}

}  // namespace tor::layout
