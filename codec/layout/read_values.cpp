#include "codec/base/text.hpp"
#include "codec/layout/checksum.hpp"
#include "codec/layout/reading.hpp"

namespace tor::layout {
namespace {

/// In hex if the page writes such numbers so.
std::string show_number(const Field& field, Int value) {
  if (field.number.is_float)
    return float_text(field.number.size == 4 ? Type::f32 : Type::f64, static_cast<Cell>(value));
  const std::string_view cell = field.table->cell(*field.row, "Value");
  const bool as_hex =
      cell.find("0x") != cell.npos || cell.find("..") != cell.npos || cell.find('"') != cell.npos;
  return as_hex ? fmt::format("{:#x}", value) : fmt::format("{}", value);
}

}  // namespace

std::uint64_t note_length_for(std::optional<Int> usual) {
  // JSON keeps a number exact only so far.
  constexpr std::uint64_t no_value = std::uint64_t{1} << 52;
  return usual ? static_cast<std::uint64_t>(*usual) % no_value : no_value;
}

Value Reading::value_of(std::size_t slot) {
  const Variable& variable = plan_.variables[slot];
  if (!is_checksum(variable.aspect)) return slots_[slot].value;
  Checksum checksum(variable.aspect);
  for (const Field* field : variable.covered) {
    const auto size = static_cast<std::size_t>(slots_[field->size_slot].value.number);
    spend(1 + size / 4);
    if (size > 0)
      checksum.add(
          bytes_.subspan(static_cast<std::size_t>(slots_[field->offset_slot].value.number), size));
  }
  return {checksum.value()};
}

Int Reading::evaluate(const Field& field, const Formula& formula) {
  if (formula.expression.is_operand()) return slots_[formula.slot(0)].value.number;
  spend(formula.text.size() / 16);
  const std::optional<Int> value =
      formula.expression.evaluate([&](std::size_t at) { return slots_[formula.slot(at)].value; });
  if (!value)
    refuse(field, at_,
           fmt::format("expected a value for {}, found an overflow or a division by zero",
                       formula.text));
  return *value;
}

std::uint64_t Reading::measure(const Field& field, const Formula& formula, std::string_view what) {
  const Int value = evaluate(field, formula);
  if (value < 0)
    refuse(
        field, at_,
        fmt::format("expected a {} of 0 or more, found that {} is {}", what, formula.text, value));
  if (formula.solves != none) slots_[formula.slot(formula.solves)].used = true;
  // No entry is that large, so the refusal that follows is the same.
  return static_cast<std::uint64_t>(std::min<Int>(value, std::numeric_limits<Cell>::max()));
}

void Reading::read_number(const Field& field) {
  need(field, field.number.size);
  const Number number{&field, field.number.load(bytes_.data() + at_), at_, row_, counting_};
  at_ += field.number.size;
  if (field.value_slot != none) {
    slots_[field.value_slot] = {
        {field.number.value_of(number.cell)}, number.at, counting_, false, field.may_go_unused};
  }
  if (!field.may_go_unused) accept_number(number);
}

void Reading::accept_number(const Number& number) {
  const Field& field = *number.field;
  if (field.stored) number.row[field.column] = number.cell;
  // How a usual value counts is not known until it is checked.
  if (!field.usually || field.stored) account(number, field.stored ? Use::typed : Use::derived);
  const Int value = field.number.value_of(number.cell);
  if (!field.allowed_numbers.empty() && std::ranges::count(field.allowed_numbers, value) == 0) {
    if (field.usually)
      return keep_note(field.note, bytes_.subspan(number.at, field.number.size), 0,
                       number.row.index);
    std::vector<std::string> allowed;
    allowed.reserve(field.allowed_numbers.size());
    for (const Int one : field.allowed_numbers) allowed.push_back(show_number(field, one));
    Reader::refuse(
        number.at, path_to(field, number.item), field.rule,
        fmt::format("expected {}, found {}", join(allowed, " or "), show_number(field, value)));
  }
  if (!field.value || field.constant == value) return;

  Waiting waiting{number, std::vector<Value>(field.value.operand_count())};
  bind_operands(waiting, none);
  if (std::ranges::count(field.value.known_at_depth, none) == std::ssize(waiting.operands))
    return check_value(waiting);
  in_.spend_memory(2 * sizeof(Waiting) + waiting.operands.size() * sizeof(Value));
  waiting_.push_back(std::move(waiting));
}

/// Takes the operands that are known at the end of a record of this depth, and were not before.
void Reading::bind_operands(Waiting& waiting, std::size_t depth) {
  const Formula& formula = waiting.number.field->value;
  spend(1 + formula.text.size() / 16);
  for (std::size_t at = 0; at < waiting.operands.size(); ++at) {
    const std::size_t known = formula.known_at_depth[at];
    if (depth == none ? known == none : known >= depth && known < waiting.bound_to_depth) {
      waiting.operands[at] = value_of(formula.slot(at));
    }
  }
  waiting.bound_to_depth = std::min(waiting.bound_to_depth, depth);
}

void Reading::settle_values(std::size_t first, std::size_t depth) {
  std::size_t kept = first;
  for (std::size_t at = first; at < waiting_.size(); ++at) {
    Waiting& waiting = waiting_[at];
    bind_operands(waiting, depth);
    if (std::ranges::min(waiting.number.field->value.known_at_depth) >= depth) {
      check_value(waiting);
      continue;
    }
    if (waiting.path.empty()) waiting.path = path_to(*waiting.number.field, waiting.number.item);
    if (kept++ != at) waiting_[kept - 1] = std::move(waiting);
  }
  waiting_.resize(kept);
}

void Reading::check_value(const Waiting& waiting) {
  const Number& number = waiting.number;
  const Field& field = *number.field;
  const Int found = field.number.value_of(number.cell);
  const std::optional<Int> expected =
      field.value.expression.evaluate([&](std::size_t at) { return waiting.operands[at]; });
  if (field.usually) {
    if (!field.stored)
      account(number, expected == found || !field.users.empty() ? Use::derived : Use::carried);
    if (expected == found) return;
    return keep_note(field.note, bytes_.subspan(number.at, field.number.size),
                     note_length_for(expected), number.row.index);
  }
  if (expected == found) return;
  const std::string wanted =
      !expected ? fmt::format("{}, which overflows or divides by zero", field.value.text)
      : field.constant
          ? show_number(field, *expected)
          : fmt::format("{}, which is {}", field.value.text, show_number(field, *expected));
  Reader::refuse(number.at, waiting.path.empty() ? path_to(field, number.item) : waiting.path,
                 field.rule,
                 fmt::format("expected {}, found {}", wanted, show_number(field, found)));
}

/// A derived number that gave nothing cannot be worked out again.
void Reading::settle_unused(const Number& number, bool used) {
  const Field& field = *number.field;
  const bool noted = !used && field.number.value_of(number.cell) != field.unused_value;
  account(number, noted ? Use::carried : Use::derived);
  if (noted) {
    keep_note(field.note + std::string(unused_suffix), bytes_.subspan(number.at, field.number.size),
              0, number.row.index);
  }
}

void Reading::match_guest(const Field& guest) {
  const Field& host = *guest.host;
  const Field& item = *host.item;
  const Slot numbers = slots_[guest.items_slot];
  const Int count = slots_[guest.count_slot].value.number;
  if (const Int wanted = slots_[host.count_slot].value.number; count != wanted) {
    refuse(guest, numbers.at,
           fmt::format("expected {} numbers, one for each item of {}, found {}", wanted, host.name,
                       count));
  }
  for (std::size_t index = 0; index < count; ++index) {
    const Item& found = hosts_[slots_[host.items_slot].at][index];
    const std::size_t at = numbers.at + index * guest.number.size;
    const Number number{&guest,
                        guest.number.load(bytes_.data() + at),
                        at,
                        {tables_[item.record->rows], found.row},
                        numbers.counted,
                        index};
    if (item.offset_slot != none) slots_[item.offset_slot].value.number = found.offset;
    if (item.size_slot != none) slots_[item.size_slot].value.number = found.size;
    if (guest.may_go_unused) {
      settle_unused(number, std::ranges::count(found.unused_guests, &guest) == 0);
    } else {
      accept_number(number);
    }
  }
}

/// A wrong magic is that first, even in an entry too short to hold it.
void Reading::check_bytes_start(const Field& field) const {
  const ByteSpan found = bytes_.subspan(at_, limit_ - at_);
  const std::string& wanted = field.allowed_bytes.front();
  if (!field.length ||
      (wanted + std::string(*field.length - wanted.size(), '\0')).starts_with(as_text(found)))
    return;
  refuse(
      field, at_,
      fmt::format("expected {}, found {}", show_constant(wanted), show_constant(as_text(found))));
}

bool Reading::departs_from_allowed(const Field& field, ByteSpan content, std::size_t start) {
  if (std::ranges::count(field.allowed_bytes, as_text(content)) > 0) return false;
  if (field.usually) {
    keep_note(field.note, content, 0, row_.index);
    return true;
  }
  std::vector<std::string> allowed;
  allowed.reserve(field.allowed_bytes.size());
  for (const std::string& one : field.allowed_bytes) allowed.push_back(show_constant(one));
  account(field, start, at_ - start, Use::derived);
  refuse(
      field, start,
      fmt::format("expected {}, found {}", join(allowed, " or "), show_constant(as_text(content))));
}

void Reading::account(const Number& number, Use use) {
  const Field& field = *number.field;
  // A word counts once, as typed if any of its bits is.
  const Scope& word = *field.scope;
  const bool counts = !word.is_word || &field == word.fields.front();
  if (word.is_word)
    use = std::ranges::any_of(word.fields, &Field::stored) ? Use::typed : Use::derived;
  if (!number.counted || (!counts && !itemised_)) return;
  const bool outer = std::exchange(counting_, true);
  account(field, number.at, field.number.size, use);
  counting_ = outer;
  if (!counts) tally_[use] -= field.number.size;
  Range* range = itemised_ ? in_.last_range() : nullptr;
  if (range == nullptr) return;
  if (!field.number.is_float && (field.number.is_signed || number.cell >= 0))
    range->value = number.cell;
  if (field.stored) in_.held_in(number.row.table->schema(), number.row.index, field.column);
  if (field.names_table == nullptr || !field.names_table->has("Confidence")) return;
  const std::string* name = field.names->name_of(number.cell);
  for (const PageRow& row : field.names_table->rows) {
    if (name != nullptr && field.names_table->cell(row, "Name") == *name) mark(row);
  }
}

}  // namespace tor::layout
