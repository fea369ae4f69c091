// How the writer makes numbers, text, padding and slack.
#include <fmt/format.h>

#include <numeric>

#include "codec/base/text.hpp"
#include "codec/layout/run/cursor.hpp"
#include "codec/layout/run/writer.hpp"

namespace tor::layout {

/// Writes a number if it is known by now, and otherwise leaves zeros for the solver.
void PageWriter::write_number(const Field& field) {
  const Derivation& derived = plan_.derived[field];
  const FieldConstants& constants = plan_.constants[field];
  const FieldOfRow place = place_of(field);
  std::optional<Int> value = constants.number;
  if (derived.is_stored) {
    value = field.number().value_of(required_cell(context_.row, field));
  } else if (!value && derived.early_use != nullptr) {
    value = early_value(field);
  }
  if (value && !field.usually() && !constants.allows(*value))
    place.reject(fmt::format("expected {}, found {}", field.value->text, *value));
  const Solver::Room room = make_room(place, value);
  if (value) solver_.store(place, room, *value);
  const Term number = value ? Term{{*value}} : add_unknown(place, room);
  remember(plan_.slots[field].value, number);
  if (plan_.parallels[field].main_array != nullptr) return;
  if (derived.may_go_unused)
    agenda_.add({derived.settled, [this, number] { solver_.settle_unused(number); }, false});
  if (field.value == nullptr) return;
  const FragmentSpan own{room.fragment, room.offset, size() - room.offset};
  const Timing when = plan_.timings[field].value;
  if (!when.is_deferred()) return state_value(field, number, own);
  defer(when, [this, &field, number, own] { state_value(field, number, own); });
}

Term PageWriter::add_unknown(const FieldOfRow& place, const Solver::Room& room) {
  const Field* const piece = plan_.fast_paths[*place.field].pooled_piece;
  const std::optional<Term> pooled = piece != nullptr && damage_.field == nullptr
                                         ? pool_.add_offset(*piece, place, room, areas_.front())
                                         : std::nullopt;
  return pooled ? *pooled : solver_.add_unknown(place, room);
}

Solver::Room PageWriter::make_room(const FieldOfRow& place, std::optional<Int> value) {
  const Field& field = *place.field;
  Solver::Room room{&fragment(), size(), field.number()};
  NumberType& type = room.type;
  std::size_t width = type.size;
  if (type.is_word()) {
    if (type.order_from_data) type.big_endian = context_.big_endian;
    if (field.is_bit_field()) room.offset -= std::exchange(width, 0);
  } else if (type.form == NumberForm::bits) {
    if (fragment().spare_bits != 0 && fragment().bits_field->number().big_endian != type.big_endian)
      align();
    type.first_bit = static_cast<std::uint8_t>((8 - fragment().spare_bits) % 8);
    room.offset -= type.first_bit != 0 ? 1 : 0;
    const std::size_t end = type.first_bit + type.bits;
    width = room.offset + (end + 7) / 8 - size();
    fragment().spare_bits = static_cast<std::uint8_t>((8 - end % 8) % 8);
    fragment().bits_field = &field;
    fragment().bits_key = place.key;
  } else {
    const Kept* like = solver_.find_note(place, note::spelling);
    if (like == nullptr) like = solver_.find_note({.field = &field, .key = 0}, note::style);
    if (like != nullptr) room.like = like->bytes;
  }
  if (type.form == NumberForm::varint) {
    width = type.family->spell(type, value.value_or(0), room.like).value_or("").size();
    if (!value) width = guesses_[room.guess = guesses_.add(width)];
  }
  fragment().add_zeros(width, plan_.use_of(field));
  return room;
}

/// Fills what is left of a byte after some bits, as it was if there are as many as before.
void PageWriter::align() {
  Fragment& own = fragment();
  const std::uint8_t count = std::exchange(own.spare_bits, 0);
  if (count == 0 || !own.bits_key || out_.content().kept.empty()) return;
  const std::optional<ByteSpan> spare =
      out_.note(plan_.note(*own.bits_field, note::spare), count, *own.bits_key);
  if (spare && spare->size() == 1)
    spare_bits_after(*own.bits_field, count).store_bits(own.bytes.at(size() - 1), spare->front());
}

/// From the count or size that the rows show of a field that uses it.
Int PageWriter::early_value(const Field& number) {
  const Formula& use = *plan_.derived[number].early_use;
  const Field& user = *use.field;
  const Row& row = context_.row;
  const bool is_size = use.clause == Clause::size;
  Int measure = is_size ? user.terminator().size() : 0;
  if (const auto* bytes = user.type.as<model::ByteString>()) {
    measure += bytes->length.value_or(row.table->bytes(required_cell(row, user)).size());
  } else {
    const Int count = count_items(links_.children(plan_.cells(user).relation, row.index));
    measure += is_size ? count * *plan_.sizes[user.item()].fixed : count;
  }
  if (is_size && &user == damage_.field && damage_.fault == Damage::Fault::left_over && !has_grown_)
    ++measure;
  if (use.only_slot() != nullptr && number.number().holds(measure)) return measure;
  return solver_.solve({Says::measure, &use, place_of(user)}, number, measure,
                       use.at_zero().value_or(0));
}

void PageWriter::write_bytes(const Field& field) {
  using MarkUse = model::ByteString::MarkUse;
  const auto& type = field.as<model::ByteString>();
  const FieldConstants& constants = plan_.constants[field];
  const FieldOfRow place = place_of(field);
  const bool is_stored = plan_.derived[field].is_stored;
  const std::optional<ByteSpan> note = !is_stored && field.usually() && place.key
                                           ? out_.note(plan_.cells(field).note, 0, *place.key)
                                           : std::nullopt;
  const ByteSpan content = is_stored ? context_.row.table->bytes(required_cell(context_.row, field))
                                     : note.value_or(as_bytes(constants.bytes.front()));
  if (!field.usually() && !constants.allows(as_text(content))) {
    place.reject(
        fmt::format("expected {}, found {}", field.value->text, show_constant(as_text(content))));
  }
  if (type.length &&
      (type.is_filled() ? content.size() > type.length : content.size() != type.length)) {
    place.reject(fmt::format("expected {} {}, found {}", type.is_filled() ? "at most" : "exactly",
                             counted(*type.length, "byte"), content.size()));
  }
  // Its length is worked out where the field starts.
  const Formula& count = plan_.formula(field, Clause::count);
  std::optional<Solver::Statement> statement;
  std::optional<Int> total = type.length;
  if (count && !is_unseen(field, Clause::count) &&
      (count.only_slot() == nullptr || type.is_filled())) {
    statement = statement_of(Says::measure, count, place);
    if (const auto known = type.is_filled() ? solver_.work_out(*statement).value : std::nullopt)
      total = known->number;
  } else if (!count && !total && plan_.sizes[field].checks_size) {
    total = plan_.sizes[field].fixed;
  }
  const Use use = is_stored ? type.encoding->use : note ? Use::carried : Use::derived;
  const std::size_t start = size();
  // Text that is filled or ended by a mark is looked at again below.
  const bool is_final = is_stored && !type.is_filled() && type.terminator.empty();
  is_final ? fragment().borrow(content, use) : fragment().add(content, use);
  Bytes& own = fragment().bytes.own();
  const std::size_t length =
      content.size() + (type.is_filled() ? write_slack(field, content.size(), total, use) : 0);
  if (type.is_filled() &&
      type.content_of(ByteSpan(own).last(size() - start)).size() != content.size()) {
    place.reject(type.inner_end().empty() ? fmt::format("it ends in {}, which is its filling",
                                                        show_bytes(as_bytes(type.filling)))
                                          : fmt::format("it holds {}, which would end it",
                                                        show_bytes(as_bytes(type.inner_end()))));
  }
  if (const std::string& mark = type.terminator; !mark.empty()) {
    const bool is_kept = type.mark_use == MarkUse::through;
    if (!is_kept) own.append(as_bytes(mark));
    const ByteSpan written = ByteSpan(own).last(size() - start);
    const std::size_t end = type.find(written, mark);
    if (end == none ? !(is_kept && type.may_lack_mark) : end + mark.size() != written.size()) {
      place.reject(fmt::format(
          fmt::runtime(end == none ? "it must end in {}" : "it holds {}, which would end it"),
          show_bytes(as_bytes(mark))));
    }
    own.truncate(own.size() - written.size() + length);
    if (type.mark_use == MarkUse::until &&
        (!type.may_lack_mark || !solver_.find_note(place, note::absent)))
      fragment().add(as_bytes(mark), Use::derived);
  }
  if (statement) {
    statement->subject = {{length}};
    solver_.state(std::move(*statement));
  } else {
    state_measure(field, Clause::count, length);
  }
  remember(plan_.slots[field].value, {Value::of(content)});
  remember(plan_.slots[field].count, {{length}});
}

/// Fills the size around `used` bytes, and returns how many that took. If that size is not known,
/// it stays as it was. Bytes that were kept stay where they lay, unless the content now covers
/// them.
std::size_t PageWriter::write_slack(const Field& field, std::size_t used, std::optional<Int> total,
                                    Use use) {
  const FieldOfRow place = place_of(field);
  const Kept* kept = solver_.find_note(place, note::slack);
  const Int room = total.value_or(kept != nullptr ? kept->length : 0) - used;
  if (room > model::largest_stated)
    place.reject(
        fmt::format("expected at most {} bytes of slack, found {}", model::largest_stated, room));
  const auto count = static_cast<std::size_t>(std::max<Int>(room, 0));
  const auto* text = field.type.as<model::ByteString>();
  std::string tail = text != nullptr ? text->stock_tail(count) : std::string(count, '\0');
  if (const auto old = kept == nullptr
                           ? std::nullopt
                           : out_.note(plan_.note(field, note::slack), kept->length, *place.key);
      old && !old->empty()) {
    const std::size_t mark = text == nullptr || old->size() == count ? 0 : text->inner_end().size();
    const ByteSpan left = old->last(std::min(old->size(), count - std::min(count, mark)));
    tail.replace(count - left.size(), left.size(), as_text(left));
    use = Use::carried;
  }
  fragment().add(as_bytes(tail), use);
  return count;
}

void PageWriter::write_pad(const Field& field) {
  const auto [alignment, filler] = field.as<model::Pad>();
  fragment().alignment = std::lcm(fragment().alignment, alignment);
  const std::size_t count = padding_after(fragment().found_at.value_or(0) + size(), alignment);
  const FieldOfRow place = place_of(field);
  const std::optional<ByteSpan> note = place.key && !out_.content().kept.empty()
                                           ? out_.note(plan_.cells(field).note, count, *place.key)
                                           : std::nullopt;
  if (note && note->size() == count) return fragment().add(*note, Use::carried);
  fragment().bytes.own().append(count, filler);
  fragment().tally.derived += count;
}

}  // namespace tor::layout
