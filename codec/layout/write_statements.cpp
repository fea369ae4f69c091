// What the walk tells the solver of counts, sizes, offsets and values.
#include <fmt/core.h>

#include "codec/layout/writing.hpp"

namespace tor::layout {

Term Writing::term_of(std::size_t slot) {
  const Variable& variable = plan_.variables[slot];
  if (variable.field == nullptr) return {.piece = Solver::whole_entry};
  if (!is_checksum(variable.aspect)) return slots_[slot];
  std::vector<Term> spans;
  for (const Field* field : variable.covered)
    spans.insert(spans.end(), {slots_[field->offset_slot], slots_[field->size_slot]});
  return solver_.add_checksum(variable.aspect, std::move(spans));
}

Solver::Statement Writing::statement_of(Says says, const Formula& formula, const Place& place,
                                        const Term& subject) {
  Solver::Statement statement{says, &formula, place, subject,
                              std::vector<Term>(formula.operand_count())};
  for (std::size_t at = 0; at < statement.operands.size(); ++at) {
    if (formula.known_at_depth[at] == none) statement.operands[at] = term_of(formula.slot(at));
  }
  return statement;
}

void Writing::state_measure(const Field& field, const Formula& formula, std::size_t measure) {
  if (formula.expression.is_operand()) {
    const Term& term = slots_[formula.slot(0)];
    if (term.unknown == 0 && term.piece == 0 && term.value.number == measure) return;
  }
  solver_.state(statement_of(Says::measure, formula, here(field), {{measure}}));
}

void Writing::state_value(const Place& place, const Term& number) {
  const Formula& formula = place.field->value;
  Solver::Statement statement = statement_of(Says::value, formula, place, number);
  if (std::ranges::count(formula.known_at_depth, none) == std::ssize(statement.operands)) {
    solver_.state(std::move(statement));
  } else {
    waiting_.push_back(std::move(statement));
  }
}

void Writing::settle_values(std::size_t first, std::size_t depth) {
  std::size_t kept = first;
  for (std::size_t at = first; at < waiting_.size(); ++at) {
    Solver::Statement& statement = waiting_[at];
    const Formula& formula = *statement.formula;
    for (std::size_t operand = 0; operand < statement.operands.size(); ++operand) {
      const std::size_t known = formula.known_at_depth[operand];
      if (known >= depth && known < statement.bound_to_depth)
        statement.operands[operand] = term_of(formula.slot(operand));
    }
    statement.bound_to_depth = std::min(statement.bound_to_depth, depth);
    if (std::ranges::min(formula.known_at_depth) >= depth) {
      solver_.state(std::move(statement));
    } else if (kept++ != at) {
      waiting_[kept - 1] = std::move(statement);
    }
  }
  waiting_.resize(kept);
}

Value Writing::evaluate(const Field& field, const Formula& formula) {
  const auto operand = [&](std::size_t at) { return solver_.value_of(slots_[formula.slot(at)]); };
  std::optional<Value> value;
  if (formula.expression.is_operand()) {
    value = operand(0);
  } else if (const std::optional<Int> number = formula.expression.evaluate(operand)) {
    value = {*number};
  }
  if (!value) here(field).reject(fmt::format("{} overflows or divides by zero", formula.text));
  return *value;
}

}  // namespace tor::layout
