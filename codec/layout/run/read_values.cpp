// How the reader takes numbers, text and padding, and works out expressions.
#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "codec/base/text.hpp"
#include "codec/layout/run/reader.hpp"

namespace tor::layout {
namespace {

/// Passing over this many bytes is about as much work as reading one field, and so is working out
/// this many nodes of an expression.
constexpr std::size_t bytes_per_step = 16;
constexpr std::size_t nodes_per_step = 8;

std::string show_number(const Field& field, Int value) {
  return field.number().show(value, field.value->in_hex);
}

template <class Constant, class Show>
std::string expected_one_of(const std::vector<Constant>& allowed, const Constant& found,
                            const Show& show) {
  std::vector<std::string> shown;
  shown.reserve(allowed.size());
  for (const Constant& one : allowed) shown.push_back(show(one));
  return fmt::format("expected {}, found {}", join(shown, " or "), show(found));
}

}  // namespace

Value PageReader::operand_value(const Operand& operand) {
  if (operand.field == nullptr) return {length_};
  if (operand.checksum == nullptr) return slots_[plan_.slot(operand)].value;
  std::uint32_t checksum = operand.checksum->initial;
  for (const Field* field : operand.covered) {
    const auto offset = static_cast<std::size_t>(slots_[plan_.slots[*field].offset].value.number);
    const auto size = static_cast<std::size_t>(slots_[plan_.slots[*field].size].value.number);
    spend(1 + size / 4);
    if (size > 0)
      checksum = operand.checksum->extend(checksum, cursor_.source.subspan(offset, size));
  }
  return {checksum};
}

Value PageReader::evaluate(const Formula& formula) {
  if (const Operand* operand = formula.only_operand()) return slots_[plan_.slot(*operand)].value;
  spend(formula.nodes / nodes_per_step);
  const std::optional<Value> value = layout::evaluate(*formula.expr, [&](std::size_t at) {
    return slots_[plan_.slot(formula.operands[at])].value;
  });
  if (value) return *value;
  refuse(*formula.field, cursor_.at,
         fmt::format("expected a value for {}, found an overflow or a division by zero",
                     formula.text()));
}

void PageReader::mark_used(const Formula& formula) {
  if (const Field* number = plan_.solution(formula).number)
    slots_[plan_.slots[*number].value].is_used = true;
}

std::uint64_t PageReader::measure(const Formula& formula, std::string_view what) {
  const Int value = evaluate(formula).number;
  if (value < 0) {
    refuse(*formula.field, cursor_.at,
           fmt::format("expected a {} of 0 or more, found that {} is {}", what, formula.text(),
                       value));
  }
  mark_used(formula);
  // No entry is that large, so the refusal that follows is the same.
  return static_cast<std::uint64_t>(std::min<Int>(value, std::numeric_limits<Cell>::max()));
}

void PageReader::read_number(const Field& field) {
  const NumberType& type = field.number();
  need(field, type.size);
  const Number number{&field, type.load(cursor_.data()), cursor_.at, row_, cursor_.counts};
  cursor_.at += type.size;
  const bool may_go_unused = plan_.derived[field].may_go_unused;
  if (const std::size_t slot = plan_.slots[field].value; slot != none) {
    slots_[slot] = {.value = {number.value()},
                    .at = number.at,
                    .counts = number.counts,
                    .is_pending = may_go_unused};
  }
  if (!may_go_unused) accept_number(number);
}

/// Stores a number, counts its bytes and holds it against its Value.
void PageReader::accept_number(const Number& number) {
  const Field& field = *number.field;
  const bool is_stored = plan_.derived[field].is_stored;
  if (is_stored) number.row.set(plan_.cells(field).column, number.cell);
  // How a usual value counts is not known until it is checked.
  if (is_stored || !field.usually()) count_number(number, plan_.use_of(field));
  const FieldConstants& constants = plan_.constants[field];
  if (!constants.allows(number.value())) {
    if (field.usually()) {
      return keep_note(plan_.cells(field).note,
                       cursor_.source.subspan(number.at, field.number().size), 0, number.row.index);
    }
    Reader::refuse(number.at, path_to(field, number.item), field.rule,
                   expected_one_of(constants.numbers, number.value(),
                                   [&](Int one) { return show_number(field, one); }));
  }
  const Formula& value = plan_.formula(field, Clause::value);
  if (!value || constants.number == number.value()) return;

  spend(1 + value.nodes / nodes_per_step);
  Pending::Pending pending =
      Pending::begin(value, number, [&](const Operand& one) { return operand_value(one); });
  if (value.known_at_depth == none) return check_value(pending);
  in_.spend_memory(2 * sizeof(pending) + pending.operands.size() * sizeof(Value));
  pending_.add(std::move(pending));
}

void PageReader::check_pending(std::size_t first, std::size_t depth) {
  pending_.end_record(
      first, depth, [&](const Operand& operand) { return operand_value(operand); },
      [&](Pending::Pending& pending, bool is_complete) {
        spend(1 + pending.formula->nodes / nodes_per_step);
        Number& number = pending.subject;
        if (is_complete) return check_value(pending);
        if (number.path.empty()) number.path = path_to(*number.field, number.item);
      });
}

void PageReader::check_value(const Pending::Pending& pending) {
  const Number& number = pending.subject;
  const Field& field = *number.field;
  const std::optional<Value> result = layout::evaluate(
      *pending.formula->expr, [&](std::size_t at) { return pending.operands[at]; });
  const std::optional<Int> expected = result ? std::optional(result->number) : std::nullopt;
  const bool is_right = expected == number.value();
  if (const Derivation& derived = plan_.derived[field]; field.usually() && !derived.is_stored) {
    count_number(number, is_right || !derived.uses.empty() ? Use::derived : Use::carried);
  }
  if (is_right) return;
  if (field.usually()) {
    return keep_note(plan_.cells(field).note,
                     cursor_.source.subspan(number.at, field.number().size),
                     note_length_for(expected), number.row.index);
  }
  const std::string& text = pending.formula->text();
  const std::string wanted =
      !expected ? fmt::format("{}, which overflows or divides by zero", text)
      : plan_.constants[field].number
          ? show_number(field, *expected)
          : fmt::format("{}, which is {}", text, show_number(field, *expected));
  Reader::refuse(number.at, number.path.empty() ? path_to(field, number.item) : number.path,
                 field.rule,
                 fmt::format("expected {}, found {}", wanted, show_number(field, number.value())));
}

/// A derived number that gave nothing cannot be worked out again, so a note keeps it.
void PageReader::settle_unused(const Number& number, bool is_used) {
  const Field& field = *number.field;
  const bool is_noted = !is_used && number.value() != plan_.derived[field].if_unused;
  count_number(number, is_noted ? Use::carried : Use::derived);
  if (!is_noted) return;
  keep_note(plan_.cells(field).note + std::string(unused_suffix),
            cursor_.source.subspan(number.at, field.number().size), 0, number.row.index);
}

/// Of raw bytes or text, without their terminator.
std::size_t PageReader::length_of(const Field& field) {
  const auto& type = field.as<model::ByteString>();
  if (type.length) return *type.length;
  if (type.count) return measure(plan_.formula(field, Clause::count), "length");
  if (type.terminator.empty()) return cursor_.left();
  const std::size_t length = as_text(cursor_.rest()).find(type.terminator);
  if (length != std::string_view::npos) return length;
  Reader::refuse(
      cursor_.at, path_to(field), plan_.rules.truncated,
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
    refuse(field, start,
           expected_one_of(constants.bytes, std::string(as_text(found)), show_constant));
  };
  // A wrong magic is that first, even in an entry too short to hold it.
  if (size > cursor_.left() && type.length && !is_stored && !field.usually()) {
    std::string whole = constants.bytes.front();
    whole.resize(size);
    if (!whole.starts_with(as_text(cursor_.rest()))) refuse_content(cursor_.rest());
  }
  need(field, size);
  spend(size / bytes_per_step);
  ByteSpan content = cursor_.rest().first(size);
  if (type.is_filled()) content = content.first(length_without_zeros(content));
  remember(plan_.slots[field].value, Value::of(content));
  remember(plan_.slots[field].count, {size});
  cursor_.at += size;

  const bool departs = !constants.allows(as_text(content));
  if (departs && !field.usually()) {
    count_bytes(field, start, size, Use::derived);
    refuse_content(content);
  }
  if (departs) keep_note(plan_.cells(field).note, content, 0, row_.index);
  count_bytes(field, start, size,
              is_stored ? type.encoding->use
              : departs ? Use::carried
                        : Use::derived);
  if (is_stored) {
    const std::size_t column = plan_.cells(field).column;
    row_.set(column, row_.table->borrow(content));
    if (itemised_ && cursor_.counts) in_.held_in(row_.table->schema(), row_.index, column);
  }
  if (!type.terminator.empty()) take_terminator(field);
}

void PageReader::read_pad(const Field& field) {
  const std::size_t size = padding_after(cursor_.offset(), field.as<model::Pad>().alignment);
  need(field, size);
  spend(size / bytes_per_step);
  const ByteSpan padding = cursor_.rest().first(size);
  const bool is_stock = all_zero(padding);
  if (!is_stock) keep_note(plan_.cells(field).note, padding, size, row_.index);
  if (size > 0) count_bytes(field, cursor_.at, size, is_stock ? Use::derived : Use::carried);
  cursor_.at += size;
}

}  // namespace tor::layout
