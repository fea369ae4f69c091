// How the reader counts bytes and steps, and refuses.
#include <fmt/core.h>

#include <algorithm>

#include "codec/base/text.hpp"
#include "codec/layout/run/reader.hpp"

namespace tor::layout {

void PageReader::count_bytes(const Field& field, std::size_t start, std::size_t size, Use use) {
  if (cursor_.counts) record_bytes(field, start, size, use);
}

/// The decoder itself must see carried bytes, and all bytes if it records ranges.
void PageReader::record_bytes(const Field& field, std::size_t start, std::size_t size, Use use) {
  if (!itemised_ && use != Use::carried) {
    tally_[use] += size;
    return;
  }
  if (size == 0) return mark(*field.source.row);
  in_.seek(start);
  in_.bytes(field.name, size, use);
  if (Range* range = in_.last_range()) {
    range->page_row = field.source.row;
    range->claim = field.name;
  }
}

void PageReader::count_number(const Number& number, Use use) {
  const Field& field = *number.field;
  const auto& [type, name_table, is_string_offset] = field.as<model::Number>();
  // Each bit field has a range, but their word counts once.
  const bool shares_word = field.is_bit_field() && &field != &field.outer->item();
  if (field.is_bit_field()) use = plan_.use_of(field);
  if (!number.counts || (shares_word && !itemised_)) return;
  record_bytes(field, number.at, type.size, use);
  if (shares_word) tally_[use] -= type.size;

  Range* range = itemised_ ? in_.last_range() : nullptr;
  if (range == nullptr) return;
  if (!type.is_float && (type.is_signed || number.cell >= 0)) range->value = number.cell;
  if (plan_.derived[field].is_stored) {
    in_.held_in(number.row.table->schema(), number.row.index, plan_.cells(field).column);
  }
  if (name_table != nullptr && name_table->claims.contains(number.cell))
    mark(*name_table->claims.at(number.cell));
}

void PageReader::mark(const PageRow& row) {
  in_.seek(cursor_.at);
  in_.mark(row);
}

void PageReader::keep_note(const std::string& name, ByteSpan bytes, std::uint64_t length,
                           std::size_t row) {
  in_.spend_memory(2 * (sizeof(KeptName) + sizeof(Kept)) + name.size());
  in_.keep_note(name, bytes, length, row);
}

void PageReader::spend_beyond_free(std::uint64_t steps) {
  // Some at a time, as asking costs a step too.
  constexpr std::uint64_t advance = 64;
  in_.seek(cursor_.at);
  in_.inner(path_.last() != nullptr ? std::string_view(path_.last()->field.name) : "size", 0);
  in_.spend_steps(std::max(steps - free_steps_, advance));
  free_steps_ = advance - std::min(steps - free_steps_, advance);
}

void PageReader::refuse_truncated(const Field& field, Int count, std::size_t each) const {
  const std::string wanted = each == 1 ? fmt::format("{} byte{}", count, count == 1 ? "" : "s")
                                       : fmt::format("{} items of at least {} bytes", count, each);
  Reader::refuse(
      cursor_.at, path_to(field), plan_.rules.truncated,
      fmt::format("expected {}, found {} before the end{}", wanted, counted(cursor_.left(), "byte"),
                  cursor_.limit == cursor_.source.size() ? "" : " of the size around it"));
}

void PageReader::refuse(const Field& field, std::size_t offset, std::string message) const {
  Reader::refuse(offset, path_to(field), field.rule, std::move(message));
}

std::string PageReader::path_to(const Field& field, std::size_t item) const {
  if (plan_.parallels[field].main_array == nullptr) return path_.to(field);
  return path_.to_parallel(field.is_element() ? *field.outer->outer : field, item);
}

}  // namespace tor::layout
