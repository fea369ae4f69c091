// What the writer tells the solver of counts, sizes, offsets and values.
#include <fmt/core.h>

#include "codec/layout/run/writer.hpp"

namespace tor::layout {

Term PageWriter::term_of(const Operand& operand) {
  if (operand.field == nullptr) return {.fragment = Solver::whole_entry};
  if (operand.checksum == nullptr) return slots_[plan_.slot(operand)];
  std::vector<Solver::Span> spans;
  spans.reserve(operand.covered.size());
  for (const Field* field : operand.covered) {
    const Term& start = slots_[plan_.slots[*field].offset];
    spans.push_back({start.fragment, static_cast<std::size_t>(start.value.number),
                     static_cast<std::size_t>(slots_[plan_.slots[*field].size].value.number)});
  }
  return solver_.add_checksum(*operand.checksum, std::move(spans));
}

Solver::Statement PageWriter::statement_of(Says says, const Formula& formula,
                                           const FieldOfRow& place, const Term& subject) {
  Solver::Statement statement{says, &formula, place, subject};
  statement.operands.reserve(formula.operands.size());
  for (const Operand& operand : formula.operands) statement.operands.push_back(term_of(operand));
  return statement;
}

/// Says what a field's count or size has turned out to be, if the page has an expression for it.
void PageWriter::state_measure(const Field& field, Clause clause, std::size_t measure) {
  const Formula& formula = plan_.formula(field, clause);
  if (!formula) return;
  if (const Operand* operand = formula.only_operand()) {
    const Term& term = slots_[plan_.slot(*operand)];
    if (term.unknown == 0 && term.fragment == 0 && term.value.number == measure) return;
  }
  solver_.state(statement_of(Says::measure, formula, row_.at(field), {{measure}}));
}

void PageWriter::state_value(const FieldOfRow& place, const Term& number) {
  const Field& field = *place.field;
  const Formula& formula = plan_.formula(field, Clause::value);
  if (!formula || (plan_.constants[field].number && !plan_.derived[field].is_stored)) return;
  Pending::Pending pending =
      Pending::begin(formula, {place, number}, [&](const Operand& one) { return term_of(one); });
  formula.known_at_depth == none ? state_complete(pending) : pending_.add(std::move(pending));
}

void PageWriter::state_complete(Pending::Pending& pending) {
  solver_.state({Says::value, pending.formula, pending.subject.place, pending.subject.term,
                 std::move(pending.operands)});
}

void PageWriter::state_pending(std::size_t first, std::size_t depth) {
  pending_.end_record(
      first, depth, [&](const Operand& operand) { return term_of(operand); },
      [&](Pending::Pending& pending, bool is_complete) {
        if (is_complete) state_complete(pending);
      });
}

/// Of an expression that the plan has found to be known by now.
Value PageWriter::evaluate(const Formula& formula) {
  const std::optional<Value> value = layout::evaluate(*formula.expr, [&](std::size_t at) {
    return solver_.value_of(slots_[plan_.slot(formula.operands[at])]);
  });
  if (value) return *value;
  row_.at(*formula.field).reject(fmt::format("{} overflows or divides by zero", formula.text()));
}

}  // namespace tor::layout
