// How the solver checks a statement, and says why one is false.
#include <fmt/format.h>

#include "codec/layout/run/solver.hpp"

namespace tor::layout {
namespace {

std::string_view noun_for(const Solver::Statement& statement) {
  const Field& field = *statement.place.field;
  return statement.says == Solver::Says::offset      ? "offset"
         : statement.formula->clause == Clause::size ? "size"
         : field.kind == Kind::substream             ? "plain size"
         : field.kind == Kind::bytes                 ? "length"
                                                     : "count";
}

/// "lumps", or "text in line 3 of translation.jsonl" where there are many.
std::string name_of(const FieldOfRow& place) {
  if (place.table == nullptr || place.table->schema().single) return place.field->name;
  return fmt::format("{} in row {} of {}.jsonl", place.field->name, place.row + 1,
                     place.table->schema().file);
}

}  // namespace

Int Solver::solve(const Statement& statement, const Field& number, Int measure, Int rest) {
  const Formula& formula = *statement.formula;
  const Int factor = plan_.solution(formula).factor;
  const Int value = (measure - rest) / factor;
  if ((measure - rest) % factor != 0) {
    fail(statement.place, fmt::format("its {} is now {}, which {} cannot give", noun_for(statement),
                                      measure, formula.text()));
  }
  if (!number.number().holds(value)) {
    fail(statement.place, fmt::format("its {} is now {}, so {} would be {}, but it holds {} to {}",
                                      noun_for(statement), measure, number.name, value,
                                      number.number().least(), number.number().most()));
  }
  return value;
}

/// False if it cannot be told yet.
bool Solver::try_check(const Statement& statement) {
  if (statement.says == Says::value && statement.place.field->usually()) return true;
  if (statement.says == Says::depends) return check_depends(statement);
  const std::optional<Value> subject = value_of(statement.subject).value;
  const std::optional<Int> result = subject ? evaluate(statement) : std::nullopt;
  if (!result) return false;
  if (statement.guess != none) {
    guesses_.revise(statement.guess, *result != 0 ? 1 : 0);
  } else if (statement.says == Says::holds || statement.says == Says::fails) {
    if ((*result != 0) != (statement.says == Says::holds)) fail_test(statement);
  } else if (*result != subject->number) {
    fail_mismatch(statement, *result, subject->number);
  }
  return true;
}

bool Solver::check_depends(const Statement& statement) {
  const Kept* found = find_note(statement.place, note::depends);
  if (found == nullptr || found->bytes.size() != 8) return true;
  const std::optional<Value> others = value_of(statement.operands.front()).value;
  const std::optional<Value> own = value_of(statement.operands.back()).value;
  if (!others || !own) return false;
  if (others->number != load_le(found->bytes.data(), 4) &&
      own->number == load_le(found->bytes.data() + 4, 4)) {
    fail(statement.place,
         fmt::format("it depends on {}, which the edit changes, by a rule that the page cannot "
                     "state; change it too, or it would be stale",
                     statement.formula->text()));
  }
  return true;
}

void Solver::fail_test(const Statement& statement) {
  const bool holds = statement.says == Says::holds;
  const Clause clause = statement.formula->clause;
  const std::string& text = statement.formula->text();
  if (clause == Clause::check) {
    const std::vector<Operand>& operands = statement.formula->operands;
    const auto own = std::ranges::find_if(operands, [&](const Operand& one) {
      return one.field == statement.place.field && one.aspect == Aspect::value &&
             one.field->kind == Kind::number;
    });
    const std::optional<Value> value =
        own == operands.end() ? std::nullopt
                              : value_of(statement.operands[own - operands.begin()]).value;
    return fail(statement.place,
                fmt::format("expected {}, found {}", text,
                            value ? fmt::format("{}", value->number) : "that it does not hold"));
  }
  const char* const message = clause == Clause::until ? (holds ? "the last item must have {}"
                                                               : "only the last item may have {}")
                              : holds                 ? "it is given, but {} does not hold"
                                                      : "missing: it must be given, as {} holds";
  fail(statement.place, fmt::format(fmt::runtime(message), text));
}

void Solver::fail_mismatch(const Statement& statement, Int wanted, Int found) {
  const Formula& formula = *statement.formula;
  const Solution& solution = plan_.solution(formula);
  if (formula.operands.empty() && statement.says == Says::measure) {
    return fail(statement.place,
                fmt::format("its {} is {}, but must be {}", noun_for(statement), found, wanted));
  }
  // What else has given the number, if it is derived.
  std::string other;
  const bool is_value = statement.says == Says::value;
  const Term* derived = is_value                   ? &statement.subject
                        : solution.operand != none ? &statement.operands[solution.operand]
                                                   : nullptr;
  if (derived != nullptr && derived->unknown != 0 && derived->unknown != Term::failed) {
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
  fail(statement.place,
       is_value
           ? fmt::format("expected {}, which is {}, found {}{}", formula.text(), wanted, found,
                         other.empty() ? "" : ", from " + other)
           : fmt::format(
                 "its {} is {}, but {} is {}{}", noun_for(statement), found, formula.text(), wanted,
                 other.empty() ? "" : fmt::format(", as {} requires; the two must agree", other)));
}

}  // namespace tor::layout
