#include "codec/layout/analysis/timing.hpp"

#include <fmt/format.h>

#include <utility>

namespace tor::layout {
namespace {

/// Above any rank that a chain of fields can reach.
constexpr std::size_t rank_of_to_next = 1'000'000;

class TimingFinder {
 public:
  TimingFinder(const FieldTree& tree, const Formulas& formulas)
      : tree_(tree), formulas_(formulas), result_(tree), members_(tree), states_(tree) {}

  Timings run() {
    for (const Field& field : tree_) {
      if (const Field* unit = unit_of(field)) members_[*unit].push_back(&field);
    }
    for (const Field& field : tree_) {
      FieldTiming& own = result_[field];
      own.done =
          later_of(start_of(field), field.outer != nullptr ? result_[*field.outer].done : Timing{});
      if (unit_of(field) == nullptr) timing_to_read(field, nullptr);
      own.value = timing_of(formulas_.of(field, Clause::value), nullptr).next();
      own.check = timing_of(formulas_.of(field, Clause::check), nullptr).next();
      own.depends = timing_of(formulas_.of(field, Clause::depends), nullptr).next();
    }
    for (const Field& field : tree_) {
      if (field.is_piece()) mark_open_substreams(field);
    }
    return std::move(result_);
  }

 private:
  enum class State : std::uint8_t { waiting, busy, done };

  /// The innermost field around this one, or itself, that can wait. Null if there is none.
  static const Field* unit_of(const Field& field) {
    for (const Field* unit = &field; unit != nullptr; unit = unit->outer) {
      if (unit->is_scattered() || (unit->place.lies_apart() && !unit->is_item()) ||
          (unit->kind == Kind::let && !unit->is_parameter()))
        return unit;
    }
    return nullptr;
  }

  Timing start_of(const Field& unit) {
    FieldTiming& own = result_[unit];
    if (members_[unit].empty() || states_[unit] == State::done) return own.start;
    if (std::exchange(states_[unit], State::busy) == State::busy)
      unit.source.fail(fmt::format("\"{}\" cannot be read before itself", unit.name));
    if (++open_ > model::deepest_record)
      unit.source.fail(
          fmt::format("over {} fields wait for each other in turn", model::deepest_record));
    for (const Field* field : members_[unit])
      own.start = later_of(own.start, timing_to_read(*field, &unit).next());
    if ((unit.is_scattered() ? unit.item() : unit).place.to_next) {
      own.placed = later_of(own.start, {1});
      own.start = {1, own.placed.rank + rank_of_to_next};
    }
    --open_;
    states_[unit] = State::done;
    return own.start;
  }

  /// Of all that is needed to read a field, for which only `unit` can wait.
  Timing timing_to_read(const Field& field, const Field* unit) {
    Timing timing;
    for (const Formula& formula : formulas_.by_field[field]) {
      if (formula && !is_test_after(formula.clause))
        timing = later_of(timing, timing_of(formula, unit));
    }
    return timing;
  }

  Timing timing_of(const Formula& formula, const Field* unit) {
    Timing timing;
    const auto wait = [&](const Field& cause, Timing until) {
      if (!until.is_deferred()) return;
      timing = later_of(timing, until);
      if (is_test_after(formula.clause) || (unit != nullptr && !unit->holds(cause))) return;
      formula.field->source.fail(column_of(*formula.field, formula.clause),
                                 cause.is_before(*formula.field)
                                     ? fmt::format("\"{}\" waits for later fields, so only a "
                                                   "Value, a let or another piece can use it",
                                                   cause.name)
                                     : fmt::format("\"{}\" is not read until line {}; only a "
                                                   "Value, a let or a piece can look ahead",
                                                   cause.name, cause.source.row->line));
    };
    formula.for_each_operand([&](const Operand& operand) {
      if (operand.field == nullptr) {
        if (operand.aspect == Aspect::size) timing.depth = 0;
        return;
      }
      const Field& head = operand.steps.empty() && !operand.covered.empty()
                              ? *operand.covered.back()
                              : operand.head();
      if (!is_read(formula, operand, head, unit)) wait(head, {common_depth(*formula.field, head)});
      for (const Field* field :
           operand.covered.empty() ? std::vector{operand.field} : operand.covered) {
        for (const Field* outer = field; outer != nullptr; outer = outer->outer) {
          if (!outer->holds(*formula.field)) wait(*outer, start_of(*outer));
        }
        for (std::size_t id = field->id; operand.covered_as == Aspect::content && id < field->end;
             ++id)
          wait(tree_[id], start_of(tree_[id]));
      }
    });
    return timing;
  }

  /// Whether `head` has what the operand asks of it when the walk comes to the formula.
  static bool is_read(const Formula& formula, const Operand& operand, const Field& head,
                      const Field* unit) {
    const Field& from = *formula.field;
    if (head.is_before(from) || operand.aspect == Aspect::position) return true;
    if (from.holds(head)) return formula.clause == Clause::until || formula.clause > Clause::value;
    if (!head.holds(from)) return false;
    if (operand.steps.empty())
      return operand.aspect == Aspect::offset || operand.aspect == Aspect::area;
    // Of its own array, what cannot wait has the items so far. What can, waits for all, unless it
    // names an earlier one, as in `index - 1`.
    if (formula.clause == Clause::until ||
        (!is_test_after(formula.clause) && (unit == nullptr || unit->holds(head))))
      return head.is_array();
    const Formula* position = operand.steps.front().position.get();
    return position != nullptr && position->operands.size() == 1 &&
           position->operands.front().aspect == Aspect::index &&
           factor_of(position->expr, 0) == 1 && position->at_zero() < 0;
  }

  void mark_open_substreams(const Field& piece) {
    const Timing done = result_[piece].done;
    formulas_.of(piece, Clause::area).for_each_operand([&](const Operand& operand) {
      if (operand.aspect == Aspect::area && (done.is_deferred() || !operand.field->holds(piece)))
        result_[*operand.field].is_self_contained = false;
    });
    if (!done.is_deferred()) return;
    // A record that recurs takes its pieces into the substreams that lie around it there.
    for (const Field& field : tree_) {
      if (&field != &piece && !(field.recurs() && field.record->holds(piece))) continue;
      for (const Field* outer = field.outer; outer != nullptr; outer = outer->outer) {
        if (outer->kind == Kind::substream && outer->scope->depth >= done.depth)
          result_[*outer].is_self_contained = false;
      }
    }
  }

  const FieldTree& tree_;
  const Formulas& formulas_;
  Timings result_;
  PerField<std::vector<const Field*>> members_;  ///< Of a unit: the fields whose unit it is.
  PerField<State> states_;
  std::size_t open_ = 0;
};

}  // namespace

Timings find_timings(const FieldTree& tree, const Formulas& formulas) {
  return TimingFinder(tree, formulas).run();
}

}  // namespace tor::layout
