// How the reader takes text, raw bytes, padding and slack.
#include <fmt/format.h>

#include <algorithm>

#include "codec/base/text.hpp"
#include "codec/layout/run/reader.hpp"

namespace tor::layout {

/// Of raw bytes or text, without a terminator that is no part of the content.
std::size_t PageReader::length_of(const Field& field) {
  const auto& type = field.as<model::ByteString>();
  if (type.length) return *type.length;
  if (type.count) return measure(plan_.formula(field, Clause::count), "length");
  if (type.terminator.empty()) return cursor_.left();
  if (const std::size_t length = type.find(cursor_.rest(), type.terminator); length != none)
    return length +
           (type.mark_use == model::ByteString::MarkUse::through ? type.terminator.size() : 0);
  if (type.may_lack_mark) return cursor_.left();
  Reader::refuse(
      spot(cursor_.at).offset, path_to(field), plan_.rules.truncated,
      fmt::format("expected {} to end it, found none in the {} before the end",
                  show_bytes(as_bytes(type.terminator)), counted(cursor_.left(), "byte")));
}

void PageReader::read_bytes(const Field& field) {
  const auto& type = field.as<model::ByteString>();
  const FieldConstants& constants = plan_.constants[field];
  const bool is_stored = plan_.derived[field].is_stored;
  const std::size_t start = cursor_.at;
  const std::size_t size = length_of(field);
  const auto refuse_content = [&](ByteSpan found) {
    std::vector<std::string> allowed(constants.bytes.size());
    std::ranges::transform(constants.bytes, allowed.begin(), show_constant);
    refuse(
        field, spot(start),
        fmt::format("expected {}, found {}", join(allowed, " or "), show_constant(as_text(found))));
  };
  // A wrong magic is that first, even in an entry too short to hold it.
  if (size > cursor_.left() && type.length && constants.bytes.size() == 1 && !field.usually()) {
    const std::string& wanted = constants.bytes.front();
    if (!(wanted + type.stock_tail(size - wanted.size())).starts_with(as_text(cursor_.rest())))
      refuse_content(cursor_.rest());
  }
  need(field, size);
  spend(size / bytes_per_step);
  const ByteSpan whole = cursor_.rest().first(size);
  const ByteSpan content = outliner_.item().bytes =
      type.is_filled() ? type.content_of(whole) : whole;
  if (const std::size_t slot = plan_.slots[field].value; slot != none)
    slots_[slot] = {Value::of(content), spot(start).offset};
  remember(plan_.slots[field].count, {size});
  cursor_.at += size;

  const bool departs = !constants.allows(as_text(content));
  if (departs && !field.usually()) {
    count_bytes(field, spot(start), size, Use::derived);
    refuse_content(content);
  }
  if (departs) keep_note(plan_.cells(field).note, content, 0, context_.row.index);
  ByteSpan slack = whole.subspan(content.size());
  const bool is_noted = !slack.empty() && !type.length;
  if (!slack.empty() && as_text(slack) == type.stock_tail(slack.size())) slack = {};
  count_bytes(field, spot(start), size - slack.size(),
              is_stored ? type.encoding->use
              : departs ? Use::carried
                        : Use::derived);
  if (const std::size_t column = plan_.cells(field).column; column != none) {
    const Row& row = context_.row;
    row.set(column, row.table->borrow(content));
    if (itemised_ && cursor_.counts && size > slack.size() && cursor_.area->start.is_in_entry)
      in_.held_in(row.table->schema(), row.index, column);
  }
  if (is_noted || !slack.empty())
    keep_note(plan_.note(field, note::slack), slack, size, context_.row.index);
  if (!slack.empty())
    count_bytes(field, spot(cursor_.at - slack.size()), slack.size(), Use::carried);
  if (!type.terminator.empty() && type.mark_use == model::ByteString::MarkUse::until &&
      !take_terminator(field))
    keep_note(plan_.note(field, note::absent), {}, 0, context_.row.index);
}

void PageReader::read_pad(const Field& field) {
  const auto& pad = field.as<model::Pad>();
  const std::size_t size = padding_after(cursor_.offset(), pad.alignment);
  need(field, size);
  spend(size / bytes_per_step);
  const ByteSpan padding = cursor_.rest().first(size);
  const bool is_stock =
      std::ranges::all_of(padding, [&](std::uint8_t byte) { return byte == pad.filler; });
  if (!is_stock) keep_note(plan_.cells(field).note, padding, size, context_.row.index);
  outliner_.item().use = is_stock ? Use::derived : Use::carried;
  if (size > 0) count_bytes(field, spot(cursor_.at), size, is_stock ? Use::derived : Use::carried);
  cursor_.at += size;
}

/// Its note says how large the size around it was, so that this can stay as it is.
void PageReader::read_slack(const Field& field) {
  const ByteSpan slack = cursor_.rest();
  if (slack.empty()) return;
  spend(slack.size() / bytes_per_step);
  const bool is_stock = all_zero(slack);
  if (!is_stock || !cursor_.has_fixed_size) {
    keep_note(plan_.note(field, note::slack), is_stock ? ByteSpan() : slack,
              cursor_.limit - cursor_.start, context_.row.index);
  }
  outliner_.item().use = is_stock ? Use::derived : Use::carried;
  count_bytes(field, spot(cursor_.at), slack.size(), is_stock ? Use::derived : Use::carried);
  cursor_.at = cursor_.limit;
}

}  // namespace tor::layout
