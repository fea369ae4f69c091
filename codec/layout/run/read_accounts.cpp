// How the reader counts bytes and steps, and refuses.
#include <fmt/format.h>

#include <algorithm>

#include "codec/base/text.hpp"
#include "codec/layout/run/reader.hpp"

namespace tor::layout {

/// The decoder itself must see the entry's carried bytes, and all its bytes if it records ranges.
void PageReader::count_bytes(const Field& field, Spot start, std::size_t size, Use use) {
  const bool has_range = start.counts && start.is_in_entry && size > 0;
  if (!has_range || (!itemised_ && use != Use::carried)) {
    if (start.counts) tally_[use] += size;
    if (itemised_ && !has_range && (start.counts || field.in_view)) {
      in_.seek(start.offset);
      in_.mark(*field.source.row);
    }
    return;
  }
  in_.seek(start.offset);
  in_.bytes(field.name, size, use);
  if (Range* range = in_.last_range()) {
    range->page_row = field.source.row;
    range->claim = field.name;
  }
}

void PageReader::count_number(const Number& number, Use use) {
  const Field& field = *number.field;
  const auto& [type, name_table, is_string_offset, charset] = field.as<model::Number>();
  // Each bit field has a range, but their word counts once.
  const bool shares_word = field.is_bit_field() && &field != &field.outer->item();
  if (field.is_bit_field()) use = plan_.use_of(field);
  if (shares_word && !itemised_) return;
  count_bytes(field, number.spot, number.size, use);
  if (!itemised_ || !number.spot.counts) return;
  if (shares_word) tally_[use] -= type.size;

  Range* range = in_.last_range();
  if (range != nullptr) {
    if (!type.is_float && (type.is_signed || number.cell >= 0)) range->value = number.cell;
    if (plan_.derived[field].is_stored) {
      in_.held_in(number.row.table->schema(), number.row.index, plan_.cells(field).column);
    }
  }
  if (name_table != nullptr && name_table->claims.contains(number.cell))
    mark(*name_table->claims.at(number.cell));
}

void PageReader::mark(const PageRow& row) {
  in_.seek(spot(cursor_.at).offset);
  in_.mark(row);
}

void PageReader::keep_note(const std::string& name, ByteSpan bytes, std::uint64_t length,
                           std::size_t row) {
  if (cursor_.is_view) return;
  in_.spend_memory(2 * (sizeof(KeptName) + sizeof(Kept)) + name.size());
  in_.keep_note(name, bytes, length, row);
}

/// Counts memory that the walk needs for an item against the limit on rows. It is free again before
/// the writer needs its own, so it is not taken from the tables' budget.
void PageReader::hold(std::uint64_t bytes) {
  if (context_.row.table == nullptr) return in_.spend_memory(bytes);
  held_ += bytes;
  if (held_ > context_.row.table->memory_left()) throw TableFull{};
}

void PageReader::spend_beyond_free(std::uint64_t steps) {
  // Some at a time, as asking costs a step too.
  constexpr std::uint64_t advance = 64;
  in_.seek(spot(cursor_.at).offset);
  in_.inner(path_.steps.empty() ? "size" : std::string_view(path_.steps.back().field->name), 0);
  in_.spend_steps(std::max(steps - free_steps_, advance));
  free_steps_ = advance - std::min(steps - free_steps_, advance);
}

void PageReader::refuse_truncated(const Field& field, Int count, std::size_t each) const {
  const std::string wanted = each == 1 ? fmt::format("{} byte{}", count, count == 1 ? "" : "s")
                                       : fmt::format("{} items of at least {} bytes", count, each);
  Reader::refuse(
      spot(cursor_.at).offset, path_to(field), plan_.rules.truncated,
      fmt::format("expected {}, found {} before the end{}", wanted, counted(cursor_.left(), "byte"),
                  cursor_.limit != cursor_.source.size() ? " of the size around it"
                  : cursor_.area->field != nullptr       ? " of " + cursor_.area->field->name
                                                         : ""));
}

void PageReader::refuse(const Field& field, Spot where, std::string message) const {
  Reader::refuse(where.offset, path_to(field), field.rule, std::move(message));
}

std::string PageReader::path_to(const Field& field, std::size_t item) const {
  if (plan_.parallels[field].main_array == nullptr) return path_.to(field);
  const Field& numbers = field.is_element() ? *field.outer->outer : field;
  const bool is_being_read = std::ranges::count(path_.steps, &numbers, &FieldPath::Step::field) > 0;
  return is_being_read ? path_.to(field) : path_.to_parallel(numbers, item);
}

}  // namespace tor::layout
