// How the reader takes numbers, and holds them against their Values.
#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "codec/layout/run/reader.hpp"

namespace tor::layout {

void PageReader::read_number(const Field& field) {
  const Number number = take_number(field);
  outliner_.item().cell = number.cell;
  const Derivation& derived = plan_.derived[field];
  const auto use = static_cast<std::uint32_t>(derived.may_go_unused ? used_.size() : 0);
  if (derived.may_go_unused) used_.push_back(false);
  if (const std::size_t slot = plan_.slots[field].value; slot != none)
    slots_[slot] = {
        {number.value()}, number.spot.offset, use, number.spot.counts, number.spot.is_in_entry};
  if (plan_.parallels[field].main_array != nullptr) return;
  if (!derived.may_go_unused) return accept_number(number);
  hold(2 * (sizeof(Agenda<Slot>::Task) + sizeof(Number)));
  agenda_.add({derived.settled, [this, number, use] { settle_unused(number, used_[use]); }, false});
}

PageReader::Number PageReader::take_number(const Field& field) {
  NumberType type = field.number();
  if (type.form == NumberForm::bits && cursor_.spare_bits != 0 &&
      cursor_.bits_field->number().big_endian != type.big_endian)
    align();
  Number number{&field, 0, spot(cursor_.at), type.size, cursor_.data(), context_.row};
  if (type.is_word()) {
    need(field, type.size);
    if (type.order_from_data) type.big_endian = context_.big_endian;
    number.cell = type.load(cursor_.data());
  } else if (type.form == NumberForm::bits) {
    const std::size_t begun = cursor_.spare_bits != 0 ? 1 : 0;
    type.first_bit = outliner_.item().bit = static_cast<std::uint8_t>((8 - cursor_.spare_bits) % 8);
    const std::size_t end = type.first_bit + type.bits;
    number.size = (end + 7) / 8 - begun;
    need(field, number.size);
    number.cell = type.load_bits(cursor_.data() - begun);
    if (number.size == 0) number.spot = spot(cursor_.at - 1);
    cursor_.spare_bits = static_cast<std::uint8_t>((8 - end % 8) % 8);
    cursor_.bits_field = &field;
    cursor_.bits_row = context_.row.index;
  } else {
    const ParsedNumber parsed = type.family->parse(type, cursor_.rest());
    need(field, number.size = parsed.length);
    const ByteSpan bytes = cursor_.rest().first(parsed.length);
    if (!parsed.value) {
      refuse(field, number.spot,
             fmt::format("expected a number of the type {} that fits {} bits, found {}",
                         field.source.type_text, type.bits, show_constant(as_text(bytes))));
    }
    number.cell = static_cast<Cell>(*parsed.value);
    if (!cursor_.is_view) note_spelling(field, *parsed.value, bytes);
  }
  cursor_.at += number.size;
  return number;
}

/// A number in text is written as the entry's first of that field is, and a varint as briefly as it
/// can be. One that is not gets a note.
void PageReader::note_spelling(const Field& field, Int value, ByteSpan bytes) {
  const NumberType& type = field.number();
  const auto is_spelt = [&](ByteSpan like) {
    return type.family->spell(type, value, like) == as_text(bytes);
  };
  ByteSpan style;
  if (type.form == NumberForm::text && plan_.cells(row_around(field)).table != 0) {
    const auto [known, is_first] = styles_.try_emplace(plan_.note(field, note::style), bytes);
    if (is_first) keep_note(known->first, bytes, 0, 0);
    style = known->second;
  }
  if (!is_spelt(style)) keep_note(plan_.note(field, note::spelling), bytes, 0, context_.row.index);
}

/// Passes over what is left of a byte after some bits, and keeps it unless it is zeros.
void PageReader::align() {
  const std::uint8_t count = std::exchange(cursor_.spare_bits, 0);
  if (count == 0) return;
  const auto spare = static_cast<std::uint8_t>(
      spare_bits_after(*cursor_.bits_field, count).load_bits(cursor_.data() - 1));
  if (spare == 0) return;
  keep_note(plan_.note(*cursor_.bits_field, note::spare), in_.own(Bytes(ByteSpan(&spare, 1))),
            count, cursor_.bits_row);
}

/// Stores a number, counts its bytes and holds it against its Value.
void PageReader::accept_number(const Number& number) {
  const Field& field = *number.field;
  if (const std::size_t column = plan_.cells(field).column; column != none)
    number.row.set(column, number.cell);
  // How a usual value counts is not known until it is checked.
  if (plan_.derived[field].is_stored || !field.usually()) count_number(number, plan_.use_of(field));
  const FieldConstants& constants = plan_.constants[field];
  if (!constants.allows(number.value())) {
    if (field.usually()) return note_number(number, "", 0);
    std::vector<std::string> allowed;
    allowed.reserve(constants.numbers.size());
    for (const Int one : constants.numbers)
      allowed.push_back(field.number().show(one, field.value->in_hex));
    Reader::refuse(number.spot.offset, path_to(field, number.item), field.rule,
                   fmt::format("expected {}, found {}", join(allowed, " or "),
                               field.number().show(number.value(), field.value->in_hex)));
  }
  if (!plan_.formula(field, Clause::value) || constants.number == number.value()) return;
  const Timing when = plan_.timings[field].value;
  if (!when.is_deferred() || number.item != none) return check_value(number);
  defer(when, [this, number] { check_value(number); });
}

void PageReader::check_value(const Number& number) {
  const Field& field = *number.field;
  const Formula& formula = plan_.formula(field, Clause::value);
  own_bytes_ = number.data == nullptr ? ByteSpan() : ByteSpan(number.data, number.size);
  const std::optional<Value> result = try_evaluate(formula);
  own_bytes_ = {};
  const std::optional<Int> expected = result ? std::optional(result->number) : std::nullopt;
  const bool is_right = expected == number.value();
  if (const Derivation& derived = plan_.derived[field]; field.usually() && !derived.is_stored) {
    count_number(number, is_right || !derived.uses.empty() ? Use::derived : Use::carried);
  }
  if (is_right) return;
  if (field.usually()) return note_number(number, "", note::length_for(expected));
  const auto show = [&](Int value) { return field.number().show(value, field.value->in_hex); };
  const std::string wanted =
      !expected ? fmt::format("{}, which {}", formula.text(),
                              why_no_value_.empty() ? "overflows or divides by zero"
                                                    : "has " + why_no_value_)
      : plan_.constants[field].number
          ? show(*expected)
          : fmt::format("{}, which is {}", formula.text(), show(*expected));
  Reader::refuse(number.spot.offset, path_to(field, number.item), field.rule,
                 fmt::format("expected {}, found {}", wanted, show(number.value())));
}

/// A derived number that gave nothing cannot be worked out again, so a note keeps it.
void PageReader::settle_unused(const Number& number, bool is_used) {
  const bool is_noted = !is_used && number.value() != plan_.derived[*number.field].if_unused;
  count_number(number, is_noted ? Use::carried : Use::derived);
  if (is_noted) note_number(number, note::unused, 0);
}

void PageReader::note_number(const Number& number, std::string_view suffix, std::uint64_t length) {
  const Field& field = *number.field;
  if (field.in_view) return;
  const std::string word = field.number().in_note().bytes_of(number.value());
  in_.spend_memory(4 * sizeof(Bytes));
  keep_note(plan_.note(field, suffix), in_.own(Bytes(as_bytes(word))), length, number.row.index);
}

}  // namespace tor::layout
