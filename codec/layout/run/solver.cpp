#include "codec/layout/run/solver.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "codec/layout/run/pending_values.hpp"

namespace tor::layout {
namespace {

std::string_view noun_for(const Solver::Statement& statement) {
  const Field& field = *statement.place.field;
  return statement.says == Solver::Says::offset      ? "offset"
         : statement.formula->clause == Clause::size ? "size"
         : field.kind == Kind::entry                 ? "plain size"
         : field.kind == Kind::bytes                 ? "length"
                                                     : "count";
}

std::optional<Int> value_with(const Formula& formula, const std::vector<Value>& operands) {
  const std::optional<Value> value =
      evaluate(*formula.expr, [&](std::size_t at) { return operands[at]; });
  return value ? std::optional(value->number) : std::nullopt;
}

/// "lumps", or "text in line 3 of translation.jsonl" where there are many.
std::string name_of(const FieldOfRow& place) {
  if (place.table == nullptr || place.table->schema().single) return place.field->name;
  return fmt::format("{} in row {} of {}.jsonl", place.field->name, place.row + 1,
                     place.table->schema().file);
}

}  // namespace

Term Solver::add_unknown(const FieldOfRow& place, std::uint32_t fragment, std::size_t offset) {
  const auto id = static_cast<std::uint32_t>(unknowns_.size());
  unknowns_.push_back({place, fragment, offset});
  fragments_[fragment].unknowns.push_back(id);
  return {.unknown = id};
}

Term Solver::add_checksum(const Checksum& checksum, std::vector<Span> spans) {
  unknowns_.push_back({.checksum = &checksum, .spans = std::move(spans)});
  return {.unknown = static_cast<std::uint32_t>(unknowns_.size() - 1)};
}

std::size_t Solver::state(Statement statement) {
  const std::size_t number = statements_.size();
  if (statement.says == Says::value && statement.subject.unknown != 0) {
    // A usual value gives way to any use of the number.
    Unknown& unknown = unknowns_[statement.subject.unknown];
    if (!statement.place.field->usually() || unknown.definition == none)
      unknown.definition = number;
  } else if (Unknown* solved = solved_by(statement)) {
    Unknown& unknown = *solved;
    if (statement.says == Says::measure) {
      define(unknown, statement);
      return none;
    }
    // An empty piece says least of where things are.
    const Statement* old = unknown.definition == none ? nullptr : &statements_[unknown.definition];
    const bool gives_way =
        old == nullptr ||
        (old->says == Says::value ? old->place.field->usually()
                                  : fragments_[old->subject.fragment].bytes.empty() &&
                                        !fragments_[statement.subject.fragment].bytes.empty());
    if (gives_way) unknown.definition = number;
  } else if (statement.says != Says::offset && try_check(statement)) {
    return none;
  }
  statements_.push_back(std::move(statement));
  return number;
}

/// The derived number that it could give, if that has no value yet. Otherwise null.
Solver::Unknown* Solver::solved_by(const Statement& statement) {
  const std::size_t operand = plan_.solution(*statement.formula).operand;
  if (operand == none || statement.operands[operand].unknown == 0) return nullptr;
  Unknown& unknown = unknowns_[statement.operands[operand].unknown];
  return unknown.value ? nullptr : &unknown;
}

void Solver::settle_unused(const Term& number) {
  Unknown& unknown = unknowns_[number.unknown];
  if (number.unknown == 0 || unknown.value || unknown.definition != none) return;
  const Field& field = *unknown.place.field;
  const auto& kept = out_.content().kept;
  const auto note =
      unknown.place.key
          ? kept.find({KeptKind::note, plan_.cells(field).note + std::string(unused_suffix),
                       *unknown.place.key})
          : kept.end();
  unknown.replayed = note != kept.end() && note->second.bytes.size() == field.number().size;
  assign(unknown,
         unknown.replayed ? field.number().value_at(note->second.bytes.data())
                          : plan_.derived[field].if_unused,
         unknown.place);
}

std::optional<Value> Solver::value_of(const Term& term) {
  if (term.unknown == 0) {
    if (term.fragment == 0) return term.value;
    const std::optional<Int>& start =
        term.fragment == whole_entry ? length_ : fragments_[term.fragment].position;
    return start ? std::optional(Value{*start + term.value.number}) : std::nullopt;
  }
  Unknown& unknown = unknowns_[term.unknown];
  if (!unknown.value && !std::exchange(unknown.busy, true)) {
    if (unknown.checksum != nullptr) {
      unknown.value = checksum_of(unknown);
    } else if (unknown.definition != none) {
      const Field& field = *unknown.place.field;
      // A use may still come.
      if (placing_ || !field.usually() || plan_.derived[field].uses.empty())
        define(unknown, statements_[unknown.definition]);
    }
    unknown.busy = false;
  }
  return unknown.value ? std::optional(Value{*unknown.value}) : std::nullopt;
}

/// With zero for the operand `but`.
std::optional<std::vector<Value>> Solver::operand_values(const Statement& statement,
                                                         std::size_t but) {
  std::vector<Value> values(statement.operands.size());
  for (std::size_t at = 0; at < values.size(); ++at) {
    const std::optional<Value> value = at == but ? Value{} : value_of(statement.operands[at]);
    if (!value) return std::nullopt;
    values[at] = *value;
  }
  return values;
}

std::optional<Int> Solver::evaluate(const Statement& statement, std::size_t but) {
  const std::optional<std::vector<Value>> values = operand_values(statement, but);
  if (!values) return std::nullopt;
  const std::optional<Int> result = value_with(*statement.formula, *values);
  if (!result)
    statement.place.reject(
        fmt::format("{} overflows or divides by zero", statement.formula->text()));
  return result;
}

void Solver::define(Unknown& unknown, const Statement& statement) {
  const Field& field = *unknown.place.field;
  if (statement.says != Says::value) {
    const std::optional<Value> measure = value_of(statement.subject);
    const std::optional<Int> rest =
        measure ? evaluate(statement, plan_.solution(*statement.formula).operand) : std::nullopt;
    if (!rest) return;
    unknown.replayed = statement.says == Says::offset &&
                       fragments_[statement.subject.fragment].bytes.empty() &&
                       fragments_[statement.subject.fragment].found_at;
    return assign(unknown, solve(statement, measure->number, *rest), statement.place);
  }
  const std::optional<std::vector<Value>> values = operand_values(statement);
  if (!values) return;
  const std::optional<Int> value = value_with(*statement.formula, *values);
  if (field.usually() && unknown.place.key) {
    const std::optional<ByteSpan> note =
        out_.note(plan_.cells(field).note, note_length_for(value), *unknown.place.key);
    unknown.replayed = note && note->size() == field.number().size;
    if (unknown.replayed)
      return assign(unknown, field.number().value_at(note->data()), unknown.place);
  }
  if (!value)
    statement.place.reject(
        fmt::format("{} overflows or divides by zero", statement.formula->text()));
  if (!field.number().holds(*value)) {
    statement.place.reject(fmt::format("{} is now {}, but the field holds {} to {}",
                                       statement.formula->text(), *value, field.number().least(),
                                       field.number().most()));
  }
  assign(unknown, *value, statement.place);
}

Int Solver::solve(const Statement& statement, Int measure, Int rest) const {
  const Formula& formula = *statement.formula;
  const Field& derived = *plan_.solution(formula).number;
  const Int factor = plan_.solution(formula).factor;
  const Int value = (measure - rest) / factor;
  if ((measure - rest) % factor != 0) {
    statement.place.reject(fmt::format("its {} is now {}, which {} cannot give",
                                       noun_for(statement), measure, formula.text()));
  }
  if (!derived.number().holds(value)) {
    statement.place.reject(fmt::format("its {} is now {}, so {} would be {}, but it holds {} to {}",
                                       noun_for(statement), measure, derived.name, value,
                                       derived.number().least(), derived.number().most()));
  }
  return value;
}

void Solver::assign(Unknown& unknown, Int value, const FieldOfRow& by) {
  unknown.value = value;
  unknown.given_by = by;
  unknown.place.field->number().store(fragments_[unknown.fragment].bytes.data() + unknown.offset,
                                      static_cast<Cell>(value));
}

std::optional<Int> Solver::checksum_of(const Unknown& unknown) {
  if (!length_) return std::nullopt;
  std::uint32_t checksum = unknown.checksum->initial;
  for (const auto [id, start, size] : unknown.spans) {
    const Fragment& fragment = fragments_[id];
    auto inside = std::ranges::lower_bound(fragment.unknowns, start, {},
                                           [&](std::uint32_t one) { return offset_of(one); });
    for (; inside != fragment.unknowns.end() && unknowns_[*inside].offset < start + size;
         ++inside) {
      if (!value_of({.unknown = *inside})) return std::nullopt;
    }
    if (size > 0)
      checksum = unknown.checksum->extend(checksum, ByteSpan(fragment.bytes).subspan(start, size));
  }
  return checksum;
}

std::optional<Int> Solver::required_position(const Fragment& fragment) {
  return evaluate(statements_[fragment.statement]);
}

Int Solver::distance_to_writable(const Fragment& fragment, Int position) {
  const Statement& statement = statements_[fragment.statement];
  const auto [number, operand, factor] = plan_.solution(*statement.formula);
  const std::optional<Int> rest =
      solved_by(statement) != nullptr && factor > 0 ? evaluate(statement, operand) : std::nullopt;
  if (!rest) return 0;
  const Int least = number->number().least();
  if (position < *rest && least == 0) return *rest - position;
  return ((*rest - position) % factor + factor) % factor;
}

void Solver::begin_placing() {
  if (!std::exchange(placing_, true)) {
    for (std::uint32_t id = 1; id < unknowns_.size(); ++id) {
      if (!unknowns_[id].value) late_.push_back(id);
    }
  }
  length_.reset();
  for (const std::uint32_t id : late_) {
    Unknown& unknown = unknowns_[id];
    if (unknown.value && unknown.checksum == nullptr)
      unknown.place.field->number().clear(fragments_[unknown.fragment].bytes.data() +
                                          unknown.offset);
    unknown.value.reset();
  }
}

void Solver::fill_in(Int length) {
  length_ = length;
  // Statements are made inside out, so the recursion for a checksum of checksums stays shallow.
  for (const Statement& statement : statements_) value_of(statement.subject);
  for (const std::uint32_t id : late_) {
    if (!value_of({.unknown = id}) && unknowns_[id].checksum == nullptr)
      unknowns_[id].place.reject("it depends on itself");
  }
}

void Solver::check() {
  for (const Statement& statement : statements_) {
    const bool is_nowhere =
        statement.says == Says::offset && fragments_[statement.subject.fragment].bytes.empty();
    if (!is_nowhere && !try_check(statement)) statement.place.reject("it depends on itself");
  }
  for (const Unknown& unknown : unknowns_) {
    if (!unknown.replayed || !unknown.place.field->number().fills_word()) continue;
    fragments_[unknown.fragment].tally.derived -= unknown.place.field->number().size;
    fragments_[unknown.fragment].tally.carried += unknown.place.field->number().size;
  }
}

/// False if it cannot be told yet.
bool Solver::try_check(const Statement& statement) {
  if (statement.says == Says::value && statement.place.field->usually()) return true;
  const std::optional<Value> subject = value_of(statement.subject);
  const std::optional<Int> result = subject ? evaluate(statement) : std::nullopt;
  if (!result) return false;
  const std::string& text = statement.formula->text();
  if (statement.says == Says::holds || statement.says == Says::fails) {
    const bool holds = statement.says == Says::holds;
    if ((*result != 0) == holds) return true;
    if (statement.formula->clause == Clause::until) {
      statement.place.reject(fmt::format(
          fmt::runtime(holds ? "the last item must have {}" : "only the last item may have {}"),
          text));
    }
    statement.place.reject(
        fmt::format(fmt::runtime(holds ? "it is given, but {} does not hold"
                                       : "missing: it must be given, as {} holds"),
                    text));
  }
  if (*result != subject->number) reject_mismatch(statement, *result, subject->number);
  return true;
}

void Solver::reject_mismatch(const Statement& statement, Int wanted, Int found) const {
  const Formula& formula = *statement.formula;
  const Solution& solution = plan_.solution(formula);
  // What else has given the number, if it is derived.
  std::string other;
  const bool is_value = statement.says == Says::value;
  const Term* derived = is_value                   ? &statement.subject
                        : solution.operand != none ? &statement.operands[solution.operand]
                                                   : nullptr;
  if (derived != nullptr && derived->unknown != 0) {
    const Unknown& unknown = unknowns_[derived->unknown];
    other = unknown.given_by.field == unknown.place.field ? "its Value" : name_of(unknown.given_by);
  } else if (derived != nullptr) {
    const Field& field = is_value ? *statement.place.field : *solution.number;
    const Derivation& derivation = plan_.derived[field];
    other = derivation.early_use != nullptr && !plan_.constants[field].number
                ? derivation.early_use->field->name
            : derivation.is_stored ? ""
                                   : "its Value";
  }
  if (is_value) {
    statement.place.reject(fmt::format("expected {}, which is {}, found {}{}", formula.text(),
                                       wanted, found, other.empty() ? "" : ", from " + other));
  }
  statement.place.reject(fmt::format(
      "its {} is {}, but {} is {}{}", noun_for(statement), found, formula.text(), wanted,
      other.empty() ? "" : fmt::format(", as {} requires; the two must agree", other)));
}

}  // namespace tor::layout
