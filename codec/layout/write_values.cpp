// Numbers, text, padding and nested entries.
#include <fmt/core.h>

#include <numeric>

#include "codec/base/text.hpp"
#include "codec/layout/writing.hpp"

namespace tor::layout {

void Writing::reject_missing(const Row& row, const Field& field) {
  row.table->reject(row.index, row.table->schema().columns[field.column].name,
                    fmt::format("missing: this row has a {}", field.name));
}

void Writing::require_null(const std::vector<std::size_t>& columns,
                           const std::function<std::string()>& why) const {
  for (const std::size_t column : columns) {
    if (row_.cells.is_null(column)) continue;
    row_.table->reject(row_.index, row_.table->schema().columns[column].name,
                       "expected null, as " + why());
  }
}

Term Writing::guest_number(const Field& guest, const Row& row, std::size_t index) const {
  if (guest.stored) return {{guest.number.value_of(required_cell(row, guest))}};
  if (guest.constant) return {{*guest.constant}};
  return {.unknown = static_cast<std::uint32_t>(slots_[guest.items_slot].value.number + index)};
}

void Writing::write_numbers(const Field& field) {
  const Field& item = *field.host->item;
  const Children& rows = children_of(field, item);
  if (field.count) state_measure(field, field.count, rows.count);
  for (std::size_t index = 0; index < rows.count; ++index) {
    const Term number = put_number(field, row_of(*item.record, links_.row(rows, index)), size());
    if (index == 0) slots_[field.items_slot] = {{number.unknown}};
  }
  add_bytes(as_bytes(field.terminator), Use::derived);
  slots_[field.count_slot] = {{rows.count}};
}

void Writing::state_guest_values(const Field& guest) {
  const Field& host = *guest.host;
  const Field& item = *host.item;
  const Int count = slots_[guest.count_slot].value.number;
  if (count != slots_[host.count_slot].value.number)
    here(guest).reject(fmt::format("it must be there just when {} is", host.name));
  if (!guest.value || (guest.constant && !guest.stored)) return;
  const Children& rows = links_.children(guest.socket, row_.index);
  for (std::size_t index = 0; index < count; ++index) {
    const Item& found =
        hosts_[static_cast<std::size_t>(slots_[host.items_slot].value.number)][index];
    if (item.offset_slot != none) slots_[item.offset_slot] = found.offset;
    if (item.size_slot != none) slots_[item.size_slot] = found.size;
    const Row row = row_of(*item.record, links_.row(rows, index));
    state_value(place_in(row, guest), guest_number(guest, row, index));
  }
}

void Writing::write_number(const Field& field, const Row& row, std::size_t offset) {
  const Term number = put_number(field, row, offset);
  if (field.value_slot != none) slots_[field.value_slot] = number;
  if (field.value && (field.stored || !field.constant)) state_value(here(field), number);
}

Term Writing::put_number(const Field& field, const Row& row, std::size_t offset) {
  if (!field.scope->is_word) add_zeros(field.number.size, field.stored ? Use::typed : Use::derived);
  if (!field.stored && !field.constant && field.measured == nullptr)
    return solver_.add_unknown(place_in(row, field), piece_id_, offset);
  const Int value = field.stored     ? field.number.value_of(required_cell(row, field))
                    : field.constant ? *field.constant
                                     : measured_value(field);
  if (!field.allowed_numbers.empty() && !field.usually &&
      std::ranges::count(field.allowed_numbers, value) == 0) {
    place_in(row, field)
        .reject(
            fmt::format("expected {}, found {}", field.table->cell(*field.row, "Value"), value));
  }
  field.number.store(piece_->bytes.data() + offset, static_cast<Cell>(value));
  return {{value}};
}

Int Writing::measured_value(const Field& field) {
  const Field& user = *field.measured;
  const bool counts = user.count.derived == &field;
  const Formula& formula = counts ? user.count : user.size;
  Int measure = 0;
  if (user.kind == Kind::bytes) {
    measure = user.length.value_or(row_.table->bytes(required_cell(row_, user)).size());
  } else {
    const std::size_t each =
        user.kind == Kind::numbers ? user.number.size : user.item->fixed_size.value_or(0);
    measure = Int{links_.children(user.socket, row_.index).count} * (counts ? 1 : each);
  }
  if (!counts) measure += user.terminator.size();
  if (formula.expression.is_operand() && field.number.holds(measure)) return measure;
  const Solver::Statement statement{Says::measure, &formula, here(user)};
  return Solver::solve(statement, measure,
                       formula.expression.evaluate([](std::size_t) { return Value{}; }).value_or(0),
                       field);
}

void Writing::write_bytes(const Field& field) {
  const Place place = here(field);
  ByteSpan content = field.stored ? row_.table->bytes(required_cell(row_, field))
                                  : as_bytes(field.allowed_bytes.front());
  Use use = !field.stored ? Use::derived : field.is_text ? Use::typed : Use::carried;
  if (!field.stored && field.usually && place.key) {
    if (const std::optional<ByteSpan> note = out_.note(field.note, 0, *place.key))
      std::tie(content, use) = std::pair(*note, Use::carried);
  } else if (!field.usually && !field.allowed_bytes.empty() &&
             std::ranges::count(field.allowed_bytes, as_text(content)) == 0) {
    place.reject(fmt::format("expected {}, found {}", field.table->cell(*field.row, "Value"),
                             show_constant(as_text(content))));
  }
  const std::size_t length = field.length.value_or(content.size());
  if (field.drops_nuls ? content.size() > length : content.size() != length) {
    place.reject(fmt::format("expected {} {}, found {}", field.drops_nuls ? "at most" : "exactly",
                             counted(length, "byte"), content.size()));
  }
  const std::size_t start = size();
  add_bytes(content, use);
  add_zeros(length - content.size(), use);
  add_bytes(as_bytes(field.terminator), Use::derived);
  if (!field.terminator.empty() &&
      as_text(piece_->bytes).find(field.terminator, start) < start + length) {
    place.reject(
        fmt::format("it holds {}, which would end it", show_bytes(as_bytes(field.terminator))));
  }
  if (field.count) state_measure(field, field.count, length);
  if (field.value_slot != none) slots_[field.value_slot] = {Value::of(content)};
  if (field.count_slot != none) slots_[field.count_slot] = {{length}};
}

void Writing::write_pad(const Field& field) {
  const Int alignment{field.alignment};
  piece_->alignment = std::lcm(piece_->alignment, field.alignment);
  const Int position = piece_->found_at.value_or(0) + size();
  const auto count = static_cast<std::size_t>((alignment - position % alignment) % alignment);
  const Place place = here(field);
  const std::optional<ByteSpan> note = place.key && !out_.content().kept.empty()
                                           ? out_.note(field.note, count, *place.key)
                                           : std::nullopt;
  if (note && note->size() == count) {
    add_bytes(*note, Use::carried);
  } else {
    add_zeros(count, Use::derived);
  }
}

void Writing::write_inner(const Field& field) {
  const std::size_t index = entries_++;
  if (field.column != none && row_.cells.get(field.column) != static_cast<Cell>(index)) {
    here(field).reject(
        fmt::format("expected {}: nested entries keep their numbers, so their rows cannot be "
                    "added, removed or moved",
                    index));
  }
  if (index >= out_.inner_count()) out_.inner(index + 1);
  const ByteSpan payload = out_.inner(out_.inner_count())[index].bytes;
  if (field.count) state_measure(field, field.count, payload.size());
  piece_->bytes.append(field.via ? out_.stream(*field.via, payload, index) : payload);
  if (!field.via) piece_->inner_bytes += payload.size();
}

std::vector<Gap> Writing::gaps() const {
  const Table* table = plan_.gaps_table == none ? nullptr : tables_[plan_.gaps_table];
  ByteSpan bytes = out_.carries(gaps_name) ? out_.carried(gaps_name) : ByteSpan();
  std::vector<Gap> found;
  for (std::size_t row = 0; table != nullptr && row < table->size(); ++row) {
    const Cell found_at = (*table)[row].get(0).value_or(-1);
    const auto length = static_cast<std::uint64_t>((*table)[row].get(1).value_or(-1));
    if (found_at < 0 || length > bytes.size())
      table->reject(row, "size", "expected a gap that lies in gaps.bin");
    found.push_back({found_at, bytes.first(length)});
    bytes = bytes.subspan(length);
  }
  if (!bytes.empty())
    throw RowError{
        .message = fmt::format("gaps.bin has {} that no gap takes", counted(bytes.size(), "byte"))};
  return found;
}

}  // namespace tor::layout
