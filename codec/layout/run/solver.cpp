#include "codec/layout/run/solver.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "codec/base/text.hpp"

namespace tor::layout {

void Solver::store(const FieldOfRow& place, const Room& room, Int value) {
  const NumberType& type = room.type;
  std::uint8_t* const at = room.fragment->bytes.at(room.offset);
  if (type.is_word()) return type.store(at, static_cast<Cell>(value));
  if (type.form == NumberForm::bits) return type.store_bits(at, static_cast<Cell>(value));
  const std::size_t width = room.guess != none ? guesses_[room.guess] : type.size;
  const bool keeps_width = room.guess != none && guesses_.is_slow();
  const std::optional<std::string> text =
      type.family->spell(type, value, keeps_width ? ByteSpan(at, width) : room.like);
  if (!text)
    return fail(place, fmt::format("{} does not fit its {}", value, counted(width, "byte")));
  if (room.guess != none) guesses_.revise(room.guess, text->size());
  if (room.guess == none || text->size() == width) std::ranges::copy(as_bytes(*text), at);
}

Term Solver::add_unknown(const FieldOfRow& place, const Room& room) {
  const Term term = add_computed({}, room);
  unknowns_.back().place = place;
  return term;
}

Term Solver::add_pooled(const FieldOfRow& place, const Room& room) {
  const Term term = add_unknown(place, {});
  unknowns_.back().room = room;
  return term;
}

Term Solver::add_computed(std::function<Outcome()> compute, const Room& room) {
  const auto id = static_cast<std::uint32_t>(unknowns_.size());
  unknowns_.push_back({.room = room, .compute = std::move(compute)});
  if (room.fragment != nullptr) room.fragment->unknowns.push_back(id);
  // What a function has captured is not known, but is often a statement.
  memory_ += sizeof(Unknown) + (unknowns_.back().compute ? 2 * sizeof(Statement) : 0);
  return {.unknown = id};
}

void Solver::equate(const Term& computed, const Term& other) {
  unknowns_[computed.unknown].compute = [this, other] { return value_of(other); };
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
    // A size such as `starts[index + 1] - starts[index]` leaves the first word to an offset.
    if (statement.says == Says::measure && statement.operands.size() == 1) {
      define(unknown, statement);
      if (unknown.value) return none;
    }
    const auto is_weak = [&](const Statement& one) {
      // An empty piece says least of where things are.
      return one.says == Says::value    ? one.place.field->usually()
             : one.says == Says::offset ? fragments_[one.subject.fragment].bytes.empty()
                                        : statement.says == Says::offset;
    };
    const Statement* old = unknown.definition == none ? nullptr : &statements_[unknown.definition];
    if (old == nullptr || (is_weak(*old) && (old->says != Says::offset || !is_weak(statement))))
      unknown.definition = number;
  } else if (statement.says != Says::offset && try_check(statement)) {
    return none;
  }
  memory_ += sizeof(Statement) + (statement.operands.size() + 1) * sizeof(Term);
  statements_.push_back(std::move(statement));
  return number;
}

/// The derived number that it could give, if that has no value yet. Otherwise null.
Solver::Unknown* Solver::solved_by(const Statement& statement) {
  const std::size_t operand = plan_.solution(*statement.formula).operand;
  const std::uint32_t id = operand == none ? 0 : statement.operands[operand].unknown;
  return id == 0 || id == Term::failed || unknowns_[id].value ? nullptr : &unknowns_[id];
}

const Kept* Solver::find_note(const FieldOfRow& place, std::string_view suffix) const {
  const auto& kept = out_.content().kept;
  if (kept.empty() || !place.key) return nullptr;
  const auto found = kept.find({KeptKind::note, plan_.note(*place.field, suffix), *place.key});
  return found == kept.end() ? nullptr : &found->second;
}

bool Solver::replay(Unknown& unknown, std::optional<ByteSpan> note) {
  const NumberType& type = unknown.place.field->number();
  if (!note || note->size() != type.in_note().size) return false;
  const Int value = type.in_note().value_at(note->data());
  unknown.replayed = type.holds(value);
  if (unknown.replayed) assign(unknown, value, unknown.place);
  return unknown.replayed;
}

void Solver::settle_unused(const Term& number) {
  Unknown& unknown = unknowns_[number.unknown];
  if (number.unknown == 0 || unknown.value || unknown.definition != none) return;
  const Kept* kept = find_note(unknown.place, note::unused);
  if (kept == nullptr || !replay(unknown, kept->bytes))
    assign(unknown, plan_.derived[*unknown.place.field].if_unused, unknown.place);
}

Solver::Outcome Solver::value_of(const Term& term) {
  if (term.unknown == Term::failed) return {.has_failed = true};
  if (term.unknown == 0) {
    if (term.fragment == 0) return {term.value};
    const std::optional<Int>& start = fragments_[term.fragment].position;
    return {start ? std::optional(Value{*start + term.value.number}) : std::nullopt};
  }
  // A chain through all the items of an array would overflow the stack. finish() walks it in order.
  constexpr std::size_t longest_chain = 200;
  Unknown& unknown = unknowns_[term.unknown];
  if (unknown.value || unknown.has_failed || unknown.busy || open_unknowns_ == longest_chain)
    return {unknown.value, unknown.has_failed};
  unknown.busy = true;
  ++open_unknowns_;
  if (unknown.compute) {
    const Outcome outcome = unknown.compute();
    unknown.value = outcome.value;
    unknown.has_failed = outcome.has_failed;
  } else if (unknown.definition != none) {
    const Field& field = *unknown.place.field;
    const Statement& definition = statements_[unknown.definition];
    // A better use may still come.
    const bool may_give_way =
        definition.says == Says::value && field.usually() && !plan_.derived[field].uses.empty();
    if (walk_is_over_ || !may_give_way) define(unknown, definition);
  }
  --open_unknowns_;
  unknown.busy = false;
  return {unknown.value, unknown.has_failed};
}

Solver::Outcome Solver::work_out(const Statement& statement, std::size_t but) {
  const Expr& expr = *statement.formula->expr;
  if (const auto* lone = expr.as<Expr::Operand>())
    return lone->index == but ? Outcome{Value{}} : value_of(statement.operands[lone->index]);
  bool must_wait = false;
  const auto operand_value = [&](std::size_t at) {
    const Outcome operand = at == but ? Outcome{Value{}} : value_of(statement.operands[at]);
    must_wait = !operand.value && !operand.has_failed;
    return operand.value;
  };
  // By reference, or the function would allocate a copy of it.
  const std::optional<Value> value =
      layout::evaluate(expr, std::cref(operand_value), text_keeper());
  return {value, !value && !must_wait};
}

std::optional<Int> Solver::evaluate(const Statement& statement, std::size_t but) {
  const Outcome outcome = work_out(statement, but);
  if (!outcome.has_failed)
    return outcome.value ? std::optional(outcome.value->number) : std::nullopt;
  const bool has_index = std::ranges::count(statement.operands, Term::failed, &Term::unknown) > 0;
  fail(statement.place, fmt::format("{} {}", statement.formula->text(),
                                    has_index ? "has an index that is out of range"
                                              : "overflows or divides by zero"));
  return 0;
}

void Solver::define(Unknown& unknown, const Statement& statement) {
  const Field& field = *unknown.place.field;
  if (statement.says != Says::value) {
    const std::optional<Value> measure = value_of(statement.subject).value;
    const std::optional<Int> rest =
        measure ? evaluate(statement, plan_.solution(*statement.formula).operand) : std::nullopt;
    if (!rest) return;
    const Fragment& piece = fragments_[statement.subject.fragment];
    unknown.replayed =
        statement.says == Says::offset && piece.bytes.empty() && piece.found_at && piece.is_shared;
    return assign(unknown, solve(statement, field, measure->number, *rest), statement.place);
  }
  const Outcome outcome = work_out(statement);
  if (!outcome.value && !outcome.has_failed) return;
  const auto usual = outcome.value ? std::optional(outcome.value->number) : std::nullopt;
  if (field.usually() && unknown.place.key &&
      replay(unknown,
             out_.note(plan_.cells(field).note, note::length_for(usual), *unknown.place.key)))
    return;
  const Int value = usual ? *usual : evaluate(statement).value_or(0);
  if (!field.number().holds(value)) {
    fail(statement.place,
         fmt::format("{} is now {}, but the field holds {} to {}", statement.formula->text(), value,
                     field.number().least(), field.number().most()));
  }
  assign(unknown, value, statement.place);
}

void Solver::assign(Unknown& unknown, Int value, const FieldOfRow& by) {
  unknown.value = Value{value};
  unknown.given_by = by;
  store(unknown.place, unknown.room,
        std::clamp(value, unknown.room.type.least(), unknown.room.type.most()));
}

bool Solver::fill_in(const FragmentSpan& span, const FragmentSpan& own) {
  if (span.size == 0) return true;
  const std::vector<std::uint32_t>& all = span.fragment->unknowns;
  const auto offset_of = [&](std::uint32_t id) { return unknowns_[id].room.offset; };
  for (auto id = std::ranges::lower_bound(all, span.offset, {}, offset_of);
       id != all.end() && offset_of(*id) < span.offset + span.size; ++id) {
    const bool is_own = own.fragment == span.fragment && offset_of(*id) - own.offset < own.size;
    if (!is_own && !value_of({.unknown = *id}).value) return false;
  }
  const std::vector<std::uint32_t>& pooled = span.fragment->pooled_offsets;
  const auto next = std::ranges::lower_bound(pooled, span.offset);
  return next == pooled.end() || *next >= span.offset + span.size || value_of(pool_).value;
}

std::optional<Int> Solver::required_position(const Fragment& fragment) {
  return fragment.statement == none ? std::nullopt : evaluate(statements_[fragment.statement]);
}

bool Solver::derives_offset(const Fragment& fragment) {
  return fragment.statement != none &&
         plan_.solution(*statements_[fragment.statement].formula).number != nullptr;
}

Int Solver::distance_to_writable(const Fragment& fragment, Int position) {
  if (fragment.statement == none) return 0;
  const Statement& statement = statements_[fragment.statement];
  const Solution& solution = plan_.solution(*statement.formula);
  const Int factor = solution.factor;
  const std::optional<Int> rest = solved_by(statement) != nullptr && factor > 0
                                      ? evaluate(statement, solution.operand)
                                      : std::nullopt;
  if (!rest) return 0;
  if (position < *rest && solution.number->number().least() == 0) return *rest - position;
  return ((*rest - position) % factor + factor) % factor;
}

void Solver::finish() {
  const auto count = static_cast<std::uint32_t>(unknowns_.size());
  for (std::uint32_t id = 1; id < count; ++id) value_of({.unknown = id});
  for (std::uint32_t id = count; id-- > 1;) {
    const FieldOfRow& place = unknowns_[id].place;
    if (!value_of({.unknown = id}).value && place.field != nullptr)
      fail(place, "it depends on itself");
  }
  for (const Statement& statement : statements_) {
    const bool is_nowhere =
        statement.says == Says::offset && fragments_[statement.subject.fragment].bytes.empty();
    if (!is_nowhere && !try_check(statement)) fail(statement.place, "it depends on itself");
  }
  for (const Unknown& unknown : unknowns_) {
    if (!unknown.replayed || !unknown.room.type.fills_word()) continue;
    unknown.room.fragment->tally.derived -= unknown.room.type.size;
    unknown.room.fragment->tally.carried += unknown.room.type.size;
  }
}

void Solver::fail(const FieldOfRow& place, std::string message) {
  if (!guesses_.any() && guesses_.are_right()) place.reject(std::move(message));
  if (!first_failure_) first_failure_ = {place, std::move(message)};
}

void Solver::throw_if_failed() const {
  if (first_failure_) first_failure_->first.reject(first_failure_->second);
}

}  // namespace tor::layout
