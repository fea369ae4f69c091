// What the writer tells the solver of counts, sizes, offsets, values and tests.
#include <fmt/format.h>

#include "codec/layout/run/writer.hpp"

namespace tor::layout {

PageWriter::Found PageWriter::find(const Operand& operand, std::size_t item) {
  const auto position_of = [&](const Formula& formula) -> std::optional<Int> {
    std::optional<Value> position = known_value(formula);
    if (!position) position = solver_.work_out(statement_of(Says::value, formula, {})).value;
    return position ? std::optional(position->number) : std::nullopt;
  };
  return slots_.find(operand, position_of, item);
}

/// As a reader sees it, the entry ends after any trailer.
Term PageWriter::end_of(const WriteArea& area) const {
  const auto& kept = out_.content().kept;
  const auto trailer =
      area.host == nullptr ? kept.find({KeptKind::note, std::string(trailer_note)}) : kept.end();
  return {{trailer == kept.end() ? 0 : trailer->second.bytes.size()}, area.end->id};
}

Term PageWriter::term_of(const Operand& operand) {
  if (operand.is_slot()) return slots_[plan_.slot(operand)];
  if (operand.field != nullptr) {
    const Found found = find(operand);
    return operand.fold == Fold::no || found.each == nullptr ? term_in(found)
                                                             : fold_of(operand, *found.each);
  }
  switch (operand.aspect) {
    case Aspect::here:
      return {{context_.here != none ? context_.here : size()}, fragment().id};
    case Aspect::limit:
      return context_.bounds.limit;
    case Aspect::end:
      return end_of(end_area_ != nullptr ? *end_area_ : *fragment().area);
    case Aspect::entry_end:
      return end_of(areas_.front());
    case Aspect::index:
      return {{context_.index}};
    default:
      return {.fragment = areas_.front().end->id};
  }
}

Term PageWriter::term_in(const Found& found) {
  if (found.failed != nullptr) return {.unknown = Term::failed};
  return found.route->checksum != nullptr ? checksum_in(found) : found[plan_.slot(*found.route)];
}

Term PageWriter::checksum_in(const Found& found) {
  const Operand& operand = *found.route;
  std::vector<FragmentSpan> spans;
  WriteArea* area = nullptr;
  for (const Field* field : operand.covered) {
    const Term own = found[plan_.slots[*field].of(operand.covered_as)];
    const auto number = static_cast<std::size_t>(own.value.number);
    if (operand.covered_as == Aspect::size) {
      const Term start = found[plan_.slots[*field].offset];
      spans.push_back(
          {&fragments_[start.fragment], static_cast<std::size_t>(start.value.number), number});
    } else if (operand.covered_as == Aspect::area) {
      area = own.fragment == 0 ? nullptr : fragments_[own.fragment].area;
    } else if (number != 0) {
      spans.insert(spans.end(), watches_[number - 1].spans.begin(),
                   watches_[number - 1].spans.end());
    }
  }
  return solver_.add_computed([this, &checksum = *operand.checksum, covered = std::move(spans),
                               area, own = own_bytes_]() -> Solver::Outcome {
    const auto is_known = [&](const FragmentSpan& span) { return solver_.fill_in(span, own); };
    if ((area != nullptr && !fill(*area)) || !std::ranges::all_of(covered, is_known)) return {};
    std::uint64_t state = checksum.initial;
    Bytes unused;
    const ByteSpan zeros = own.bytes().flat(unused);
    const auto add = [&](ByteSpan part) { state = checksum.add(state, part, zeros); };
    if (area != nullptr) RopeView(area->plain).for_each(add);
    for (const FragmentSpan& span : covered) span.bytes().for_each(add);
    return {Value{checksum.finish(state)}};
  });
}

/// Takes in the items that are known, and leaves the others to the solver.
Term PageWriter::fold_of(const Operand& operand, List& list) {
  const auto add = [this, fold = operand.fold](std::optional<Int>& total, const Term& term) {
    const Solver::Outcome next = solver_.value_of(term);
    const std::optional<Int> folded =
        next.value ? fold_in(fold, total, next.value->number) : std::nullopt;
    if (folded) total = folded;
    return Solver::Outcome{folded ? next.value : std::nullopt,
                           !folded && (next.has_failed || next.value)};
  };
  SlotStore<Term>::Folded& folded = list.folds[&operand];
  while (folded.count < list.count && add(folded.value, term_in(find(operand, folded.count))).value)
    ++folded.count;
  if (folded.count == list.count) return {{folded.value.value_or(0)}};
  std::vector<Term> terms;
  for (std::size_t item = folded.count; item < list.count; ++item)
    terms.push_back(term_in(find(operand, item)));
  return solver_.add_computed([add, so_far = folded.value, rest = std::move(terms)] {
    std::optional<Int> total = so_far;
    for (const Term& term : rest) {
      if (const Solver::Outcome step = add(total, term); !step.value) return step;
    }
    return Solver::Outcome{Value{*total}};
  });
}

Solver::Statement PageWriter::statement_of(Says says, const Formula& formula,
                                           const FieldOfRow& place, const Term& subject) {
  Solver::Statement statement{says, &formula, place, subject};
  statement.operands.reserve(formula.operands.size());
  for (const Operand& operand : formula.operands) statement.operands.push_back(term_of(operand));
  return statement;
}

/// If the field has such a clause, and it rests on no view.
void PageWriter::state(Says says, const Field& field, Clause clause, const Term& subject) {
  const Formula& formula = plan_.formula(field, clause);
  if (!formula || is_unseen(field, clause)) return;
  if (says == Says::holds || says == Says::fails) {
    const std::optional<Value> known = known_value(formula);
    if (known && (known->number != 0) == (says == Says::holds)) return;
  }
  solver_.state(statement_of(says, formula, place_of(field), subject));
}

/// Says what a field's count has turned out to be.
void PageWriter::state_measure(const Field& field, Clause clause, std::size_t measure) {
  if (const Operand* operand = plan_.formula(field, clause).only_slot()) {
    const Term& term = slots_[plan_.slot(*operand)];
    if (term.unknown == 0 && term.fragment == 0 && term.value.number == measure) return;
  }
  state(Says::measure, field, clause, {{measure}});
}

void PageWriter::state_value(const Field& field, const Term& number, const FragmentSpan& own) {
  if (plan_.constants[field].number && !plan_.derived[field].is_stored) return;
  own_bytes_ = own;
  state(Says::value, field, Clause::value, number);
  own_bytes_ = {};
}

/// Its `check` and its `depends on`, each as soon as what it names has been written.
void PageWriter::state_tests(const Field& field) {
  const auto state_at = [&](Timing when, Says says, Clause clause) {
    const auto work = [this, &field, says, clause] { state(says, field, clause); };
    when.is_deferred() ? defer(when, work) : work();
  };
  // A let that is absent has nothing to check, and here that is not known yet. `build` reads it.
  const bool is_joined = field.is_element() && plan_.parallels[field].main_array != nullptr;
  if (field.check && !is_joined && (field.kind != Kind::let || !field.condition))
    state_at(plan_.timings[field].check, Says::holds, Clause::check);
  if (field.depends) state_at(plan_.timings[field].depends, Says::depends, Clause::depends);
}

void PageWriter::write_let(const Field& field) {
  const std::size_t slot = plan_.slots[field].value;
  const Formula& formula = plan_.formula(field, Clause::let);
  if (slot == none || !formula || is_unseen(field, Clause::let) ||
      is_unseen(field, Clause::condition))
    return;
  std::optional<Value> known =
      field.condition ? known_value(plan_.formula(field, Clause::condition)) : Value{1};
  if (known && known->number != 0) known = known_value(formula);
  if (known) return remember(slot, {*known});
  std::optional<Solver::Statement> test;
  if (field.condition)
    test = statement_of(Says::holds, plan_.formula(field, Clause::condition), {});
  auto compute = [this, condition = std::move(test), own = statement_of(Says::value, formula, {})] {
    const Solver::Outcome holds =
        condition ? solver_.work_out(*condition) : Solver::Outcome{Value{1}};
    return holds.value && holds.value->number != 0 ? solver_.work_out(own) : holds;
  };
  const Solver::Outcome now = compute();
  slots_[slot] = now.value        ? Term{*now.value}
                 : now.has_failed ? Term{.unknown = Term::failed}
                                  : solver_.add_computed(std::move(compute));
}

/// Nothing unless the walk has all that it needs. Most expressions then need no statement.
std::optional<Value> PageWriter::known_value(const Formula& formula) {
  const auto operand_value = [&](std::size_t at) -> std::optional<Value> {
    const Operand& operand = formula.operands[at];
    if (operand.checksum != nullptr || operand.fold != Fold::no) return std::nullopt;
    const Term term = term_of(operand);
    return term.unknown == 0 && term.fragment == 0 ? std::optional(term.value) : std::nullopt;
  };
  if (formula.only_slot() != nullptr) return operand_value(0);
  return layout::evaluate(*formula.expr, operand_value, solver_.text_keeper());
}

/// Of an expression that the plan has found to be known by now.
Value PageWriter::evaluate(const Formula& formula) {
  if (const std::optional<Value> known = known_value(formula)) return *known;
  const std::optional<Value> value = layout::evaluate(
      *formula.expr,
      [&](std::size_t at) { return solver_.value_of(term_of(formula.operands[at])).value; },
      solver_.text_keeper());
  if (value) return *value;
  place_of(*formula.field)
      .reject(fmt::format("{} overflows, divides by zero or has an index that is out of range",
                          formula.text()));
}

}  // namespace tor::layout
