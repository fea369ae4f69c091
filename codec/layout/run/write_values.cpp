// How the writer makes numbers, text, padding and nested entries.
#include <fmt/core.h>

#include <numeric>

#include "codec/base/text.hpp"
#include "codec/layout/run/cursor.hpp"
#include "codec/layout/run/writer.hpp"

namespace tor::layout {

Cell PageWriter::required_cell(const Row& row, const Field& field) const {
  const std::size_t column = plan_.cells(field).column;
  if (!row.cells.is_null(column)) return row.cells[column];
  row.table->reject(row.index, row.table->schema().columns[column].name,
                    fmt::format("missing: this row has a {}", field.name));
}

void PageWriter::write_number(const Field& field) {
  const Term number = put_number(field, row_);
  remember(plan_.slots[field].value, number);
  if (field.value != nullptr) state_value(row_.at(field), number);
}

/// Writes a number if it is known by now, and otherwise leaves zeros for the solver.
Term PageWriter::put_number(const Field& field, const Row& row) {
  const NumberType& type = field.number();
  const Derivation& derived = plan_.derived[field];
  const FieldConstants& constants = plan_.constants[field];
  if (!field.is_bit_field()) fragment_->add_zeros(type.size, plan_.use_of(field));
  const std::size_t offset = size() - type.size;
  if (!derived.is_stored && !constants.number && derived.early_use == nullptr) {
    return solver_.add_unknown(row.at(field), fragment_->id, offset);
  }
  const Int value = derived.is_stored  ? type.value_of(required_cell(row, field))
                    : constants.number ? *constants.number
                                       : early_value(field);
  if (!field.usually() && !constants.allows(value)) {
    row.at(field).reject(fmt::format("expected {}, found {}", field.value->text, value));
  }
  type.store(fragment_->bytes.data() + offset, static_cast<Cell>(value));
  return {{value}};
}

/// From the count or size that the rows show of a field that uses it.
Int PageWriter::early_value(const Field& number) {
  const Formula& use = *plan_.derived[number].early_use;
  const Field& user = *use.field;
  const bool is_size = use.clause == Clause::size;
  Int measure = is_size ? user.terminator().size() : 0;
  if (const auto* bytes = user.type.as<model::ByteString>()) {
    measure += bytes->length.value_or(row_.table->bytes(required_cell(row_, user)).size());
  } else {
    const Int count = links_.children(plan_.cells(user).relation, row_.index).count;
    measure += is_size ? count * *plan_.sizes[user.item()].fixed : count;
  }
  if (use.only_operand() != nullptr && number.number().holds(measure)) return measure;
  return solver_.solve({Says::measure, &use, row_.at(user)}, measure, use.at_zero().value_or(0));
}

void PageWriter::write_bytes(const Field& field) {
  const auto& type = field.as<model::ByteString>();
  const FieldConstants& constants = plan_.constants[field];
  const FieldOfRow place = row_.at(field);
  const bool is_stored = plan_.derived[field].is_stored;
  const std::optional<ByteSpan> note = !is_stored && field.usually() && place.key
                                           ? out_.note(plan_.cells(field).note, 0, *place.key)
                                           : std::nullopt;
  const ByteSpan content = is_stored ? row_.table->bytes(required_cell(row_, field))
                                     : note.value_or(as_bytes(constants.bytes.front()));
  if (!field.usually() && !constants.allows(as_text(content))) {
    place.reject(
        fmt::format("expected {}, found {}", field.value->text, show_constant(as_text(content))));
  }
  const std::size_t length = type.length.value_or(content.size());
  if (type.is_filled() ? content.size() > length : content.size() != length) {
    place.reject(fmt::format("expected {} {}, found {}", type.is_filled() ? "at most" : "exactly",
                             counted(length, "byte"), content.size()));
  }
  const Use use = is_stored ? type.encoding->use : note ? Use::carried : Use::derived;
  const std::size_t start = size();
  fragment_->add(content, use);
  fragment_->add_zeros(length - content.size(), use);
  fragment_->add(as_bytes(type.terminator), Use::derived);
  if (!type.terminator.empty() &&
      as_text(fragment_->bytes).find(type.terminator, start) < start + length) {
    place.reject(
        fmt::format("it holds {}, which would end it", show_bytes(as_bytes(type.terminator))));
  }
  state_measure(field, Clause::count, length);
  remember(plan_.slots[field].value, {Value::of(content)});
  remember(plan_.slots[field].count, {{length}});
}

void PageWriter::write_pad(const Field& field) {
  const std::size_t alignment = field.as<model::Pad>().alignment;
  fragment_->alignment = std::lcm(fragment_->alignment, alignment);
  const std::size_t count = padding_after(fragment_->found_at.value_or(0) + size(), alignment);
  const FieldOfRow place = row_.at(field);
  const std::optional<ByteSpan> note = place.key && !out_.content().kept.empty()
                                           ? out_.note(plan_.cells(field).note, count, *place.key)
                                           : std::nullopt;
  note && note->size() == count ? fragment_->add(*note, Use::carried)
                                : fragment_->add_zeros(count, Use::derived);
}

void PageWriter::write_entry(const Field& field) {
  const std::size_t index = entries_++;
  if (!plan_.tables.has_lone_entry &&
      row_.cells.get(plan_.cells(field).column) != static_cast<Cell>(index)) {
    row_.at(field).reject(
        fmt::format("expected {}: nested entries keep their numbers, so their rows cannot be "
                    "added, removed or moved",
                    index));
  }
  if (index >= out_.inner_count()) out_.inner(index + 1);
  const ByteSpan plain = out_.inner(out_.inner_count())[index].bytes;
  state_measure(field, Clause::count, plain.size());
  const Transform* transform = field.as<model::Entry>().transform;
  if (transform == nullptr) {
    fragment_->bytes.append(plain);
    fragment_->inner_bytes += plain.size();
    return;
  }
  const Formula& argument = plan_.formula(field, Clause::argument);
  const Stream stream{index, argument ? evaluate(argument).number : 0, field.rule};
  fragment_->inner_bytes += transform->write(out_, stream, plain, fragment_->bytes);
}

}  // namespace tor::layout
