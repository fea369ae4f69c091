#include "codec/layout/analysis/derived.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

namespace tor::layout {
namespace {

class Deriver : private DerivationInputs {
 public:
  Deriver(const FieldTree& tree, const DerivationInputs& inputs)
      : DerivationInputs(inputs), tree_(tree), result_(tree), known_from_(tree), heights_(tree) {}

  Derivations run() {
    do {
      result_ = Derivations(tree_);
      for (const Field& field : tree_) {
        for (const Clause clause : measure_clauses) solve(formulas.of(field, clause));
      }
      for (const Field& field : tree_) result_[field].is_stored = is_stored(field);
      for (const Field& field : tree_) known_from_[field] = result_[field].is_stored ? 0 : never;
      for (const Field& field : tree_) known_from_[field] = first_known(field);
    } while (keep_late_selectors());
    for (const Field& field : tree_) {
      if (!field.in_view) find_what_rows_say(field);
      if (field.is_piece()) result_[field].is_open_ended = is_open_ended(field);
      if (is_derived_number(field)) find_if_unused(field);
      height_of(field, 0);
    }
    for (const Field& field : tree_) {
      if (field.is_array() && main_array(field) != nullptr) time_join(field);
    }
    return std::move(result_);
  }

 private:
  static constexpr std::size_t never = none;

  const Formula& value_of(const Field& field) const { return formulas.of(field, Clause::value); }
  const Field* main_array(const Field& number) const { return parallels[number].main_array; }
  Solution& solution_of(const Formula& use) {
    return result_[*use.field].solutions[static_cast<std::size_t>(use.clause)];
  }

  bool is_stored(const Field& field) const {
    if (field.in_view) return false;
    if (field.kind == Kind::bytes) return constants[field].bytes.size() != 1;
    const bool has_value =
        value_of(field) && visibilities.of(value_of(field)) != Visibility::unseen;
    return field.kind == Kind::number &&
           (kept_.contains(&field) || (result_[field].uses.empty() && !has_value));
  }

  bool is_derived_number(const Field& field) const {
    return field.kind == Kind::number && !result_[field].is_stored && !field.in_view;
  }

  const Operand& solved_in(const Formula& use) const {
    return use.operands[result_[*use.field].solution(use.clause).operand];
  }

  /// Whether `use` is read whenever `number` is.
  bool always_uses(const Formula& use, const Field& number) const {
    const Field& user = *use.field;
    if (solved_in(use).steps.empty()) return is_certain_in(user, common_outer(user, number));
    if (!solved_in(use).is_paired() || main_array(number) == nullptr) return false;
    const Field& item = main_array(number)->item();
    return &user == &item || is_certain_in(user, item);
  }

  /// Whether the rows give this count or size before its field is written.
  bool shows_in_rows(const Formula& use) const {
    const Field& user = *use.field;
    if (use.clause == Clause::at || use.operands.size() > 1) return false;
    if (const auto* bytes = user.type.as<model::ByteString>()) {
      return constants[user].bytes.size() != 1 && (bytes->length || !bytes->is_filled()) &&
             bytes->mark_use == model::ByteString::MarkUse::until && !bytes->may_lack_mark;
    }
    return user.is_array() &&
           (use.clause == Clause::count || (sizes[user.item()].fixed && !user.is_scattered()));
  }

  static bool is_number_field(const Operand& operand) {
    return operand.aspect == Aspect::value && operand.field->kind == Kind::number &&
           operand.fold == Fold::no;
  }

  /// Which operand a formula could give. `none` if there is no such one.
  std::size_t operand_to_solve(const Formula& formula) const {
    const std::vector<Operand>& operands = formula.operands;
    std::vector<std::size_t> numbers;
    for (std::size_t at = 0; at < operands.size(); ++at) {
      const Operand& one = operands[at];
      // `here`, and a let that rests on it, are known in the end. Any other field is a column.
      const bool is_place = one.field == nullptr || (one.field->kind == Kind::let &&
                                                     visibilities.of(one) == Visibility::placed);
      if (is_number_field(one)) {
        numbers.push_back(at);
      } else if (!is_place && formula.clause != Clause::at) {
        return none;
      }
    }
    if (numbers.size() <= 1) return numbers.empty() ? none : numbers.front();
    // An offset may be counted from other fields, as in `pool + name_at`. Then it derives the last.
    if (formula.clause == Clause::at) {
      return std::ranges::max(numbers, {}, [&](std::size_t at) {
        const Field* array = main_array(*operands[at].field);
        return array != nullptr ? array->id : operands[at].field->id;
      });
    }
    // `starts[index + 1] - starts[index]` derives the first.
    if (numbers.size() > 2 || operands[numbers[0]].field != operands[numbers[1]].field) return none;
    return numbers[factor_of(formula.expr, numbers[0]) > 0 ? 0 : 1];
  }

  void solve(const Formula& formula) {
    if (!formula || formula.field->in_view || visibilities.of(formula) == Visibility::unseen)
      return;
    if (formula.clause == Clause::at && formula.field->place.is_fixed) return;
    const std::size_t at = operand_to_solve(formula);
    const Int factor = at == none ? 0 : factor_of(formula.expr, at);
    if (factor == 0) return;
    const Operand& operand = formula.operands[at];
    bool is_free = true;
    operand.for_each_route([&](const Operand& route) {
      is_free = is_free && is_number_field(route) && !kept_.contains(route.field) &&
                constants[*route.field].numbers.empty() && !route.field->depends;
    });
    if (!is_free) return;
    solution_of(formula) = {operand.field, at, factor};
    operand.for_each_route(
        [&](const Operand& route) { result_[*route.field].uses.push_back(&formula); });
    Derivation& derivation = result_[*operand.field];
    if (derivation.early_use == nullptr && operand.steps.empty() &&
        always_uses(formula, *operand.field) && shows_in_rows(formula) &&
        &row_around(*operand.field) == &row_around(*formula.field)) {
      derivation.early_use = &formula;
    }
  }

  /// The id of the first field for which the writer has this one's value.
  std::size_t first_known(const Field& field) const {
    const Derivation& derivation = result_[field];
    if (field.kind == Kind::let) {
      // Whatever a record that recurs is given stays a column.
      if (!formulas.recurring_arguments[field].empty()) return 0;
      return std::max(first_known(formulas.of(field, Clause::let)),
                      first_known(formulas.of(field, Clause::condition)));
    }
    if (!is_derived_number(field) || constants[field].number || derivation.early_use != nullptr)
      return 0;
    std::size_t first = never;
    for (const Formula* use : derivation.uses) {
      if (use->clause != Clause::at && use->operands.size() == 1 && always_uses(*use, field) &&
          !timings[*use->field].done.is_deferred() && timings[*use->field].is_self_contained)
        first = std::min(first, use->field->end);
    }
    if (!value_of(field) || timings[field].value.is_deferred() || main_array(field) != nullptr ||
        (field.usually() && !derivation.uses.empty())) {
      return first;
    }
    return std::min(first, first_known(value_of(field)));
  }

  std::size_t first_known(const Formula& formula) const {
    std::size_t last = visibilities.of(formula) == Visibility::rows ? 0 : never;
    formula.for_each_operand([&](const Operand& operand) {
      if (operand.aspect == Aspect::value) last = std::max(last, known_from_[*operand.field]);
    });
    return last;
  }

  /// Makes columns of the numbers in a formula that would not be known at the field `user`.
  void keep_late(const Formula& formula, const Field& user) {
    if (visibilities.of(formula) != Visibility::rows) return;
    formula.for_each_operand([&](const Operand& operand) {
      if (operand.aspect != Aspect::value || known_from_[*operand.field] <= user.id) return;
      if (operand.field->kind != Kind::let) kept_.insert(operand.field);
      if (operand.field->kind != Kind::let || !passed_lets_.emplace(operand.field, &user).second)
        return;
      keep_late(formulas.of(*operand.field, Clause::let), user);
      keep_late(formulas.of(*operand.field, Clause::condition), user);
    });
  }

  /// The writer needs a variant's selector, a transform's key and a subscript before it can write
  /// the field. So a length that also selects a variant, as in `Body by length`, stays a column.
  /// Returns whether it has found more such numbers.
  bool keep_late_selectors() {
    const std::size_t before = kept_.size();
    passed_lets_.clear();
    for (const Field& field : tree_) {
      if (field.in_view) continue;
      keep_late(formulas.of(field, Clause::selector), field);
      keep_late(formulas.of(field, Clause::argument), field);
      if (field.is_parameter() &&
          (field.outer->recurs() || !formulas.recurring_arguments[field].empty()))
        keep_late(formulas.of(field, Clause::let), field);
      for (const Formula& formula : formulas.by_field[field]) {
        formula.for_each_operand([&](const Operand& operand) {
          for (const Operand::Step& step : operand.steps) {
            if (step.position != nullptr) keep_late(*step.position, field);
          }
        });
      }
    }
    return kept_.size() > before;
  }

  void find_what_rows_say(const Field& field) {
    Derivation& own = result_[field];
    for (std::size_t at = 0; at < own.is_unseen.size(); ++at)
      own.is_unseen[at] = visibilities.of(formulas.by_field[field][at]) == Visibility::unseen;
    if (visibilities.of(formulas.of(field, Clause::depends)) == Visibility::unseen)
      field.source.fail("Value", "a view is never written; name the field that owns its bytes");
    const Formula& condition = formulas.of(field, Clause::condition);
    const bool is_late = field.kind != Kind::let && first_known(condition) > field.id;
    own.presence_is_guessed = is_late && (field.kind == Kind::pad || field.kind == Kind::slack) &&
                              visibilities.of(condition) == Visibility::placed &&
                              std::ranges::count(condition.operands, nullptr, &Operand::field) > 0;
    own.presence_from_rows = is_late && !own.presence_is_guessed;
    const Formula& key = formulas.of(field, Clause::argument);
    own.steered_by_rows = std::max(visibilities.of(formulas.of(field, Clause::selector)),
                                   visibilities.of(key)) != Visibility::rows;
    if (own.steered_by_rows && key.is_text())
      field.source.fail(
          "Type", "a key of several bytes cannot come from a view, as it could not be written");
    if (field.is_piece() && visibilities.of(formulas.of(field, Clause::area)) == Visibility::unseen)
      field.source.fail(
          "Offset", "a view cannot choose the substream of a piece, as it could not be written");
  }

  bool is_open_ended(const Field& piece) const {
    const Field& field = piece.wraps_item() ? piece.item() : piece;
    const Formula& size =
        formulas.of(field, sizes[field].checks_size ? Clause::size : Clause::count);
    if (!size)
      return field.content().kind == Kind::entry ||
             (sizes[field].takes_rest && !sizes[field].fixed);
    bool rests_on_offsets = visibilities.of(size) == Visibility::placed;
    size.for_each_operand([&](const Operand& operand) {
      rests_on_offsets = rests_on_offsets || (operand.aspect == Aspect::value &&
                                              std::ranges::count(result_[*operand.field].uses,
                                                                 Clause::at, &Formula::clause) > 0);
    });
    return rests_on_offsets;
  }

  /// When every use of a number has been passed.
  Timing after_uses(const Field& number) const {
    Timing timing{row_around(number).depth};
    for (const Formula* use : result_[number].uses) {
      timing = later_of(timing, timings[*use->field].done);
      solved_in(*use).for_each_route([&](const Operand& route) {
        if (route.field == &number)
          timing = later_of(timing, {common_depth(*use->field, route.head())});
      });
    }
    return timing.next();
  }

  void time_join(const Field& numbers) {
    const Field& array = *main_array(numbers);
    const Field& element = numbers.element();
    Timing timing = later_of(timings[numbers].done, timings[array].done);
    for (const Timing other : {timings[element].value, timings[element].check, after_uses(element),
                               Timing{common_outer(numbers, array).depth}})
      timing = later_of(timing, other);
    result_[numbers].settled = timing.next();
  }

  void find_if_unused(const Field& number) {
    Derivation& derivation = result_[number];
    const bool has_value =
        value_of(number) && visibilities.of(value_of(number)) != Visibility::unseen;
    if (has_value || std::ranges::any_of(derivation.uses, [&](const Formula* use) {
          return always_uses(*use, number);
        })) {
      return;
    }
    derivation.may_go_unused = true;
    derivation.settled = after_uses(number);
    for (const Formula* use : derivation.uses) solution_of(*use).may_go_unused = true;
    // With `Thing if start != 0xFFFF`, an unused `start` is 0xFFFF.
    const Formula& test = formulas.of(*derivation.uses.front()->field, Clause::condition);
    const auto* comparison = test.operands.size() == 1 ? test.expr->as<Expr::Operation>() : nullptr;
    if (comparison == nullptr || comparison->op != Op::unequal ||
        !comparison->left->as<Expr::Operand>() || test.operands.front().field != &number ||
        test.operands.front().aspect != Aspect::value) {
      return;
    }
    const std::optional<Int> excluded = constant_of(comparison->right);
    if (excluded && number.number().holds(*excluded)) derivation.if_unused = *excluded;
  }

  using Visit = std::function<void(const Field&)>;

  /// Calls `visit` for each field among the bytes of `field`.
  static void visit_within(const Field& field, const Visit& visit) {
    visit(field);
    for (const Field* inner : field.inner) {
      if (!inner->place.lies_apart()) visit_within(*inner, visit);
    }
  }

  /// Calls `visit` for each field that a derived number cannot be worked out without.
  void visit_needs(const Field& number, const Visit& visit) const {
    const auto visit_operands = [&](const Formula& formula) {
      for (const Operand& operand : formula.operands) {
        // Another item has another such number, so only the solver can tell whether it is a loop.
        if (!operand.steps.empty() && !operand.is_paired()) continue;
        const bool is_solved = formula.clause == Clause::at && operand.field == &number;
        if (operand.aspect == Aspect::value && !is_solved) visit(*operand.field);
        for (const Field* covered : operand.covered) {
          // A checksum's own field counts as zeros.
          visit_within(*covered, [&](const Field& field) {
            if (&field != &number) visit(field);
          });
        }
      }
    };
    visit_operands(value_of(number));
    if (value_of(number) && !number.usually()) return;
    for (const Formula* use : result_[number].uses) {
      if (use->clause == Clause::at) visit_operands(*use);
    }
  }

  /// How long a chain of derived numbers this one rests on. The solver follows such a chain by
  /// calling itself, so it must be short, and have an end.
  std::size_t height_of(const Field& field, std::size_t depth) {
    constexpr std::size_t highest = 32;
    if (!is_derived_number(field)) return 0;
    std::size_t& height = heights_[field];
    if (height == never) {
      field.source.fail(
          "Value", fmt::format("\"{}\" depends on itself, so it could not be written", field.name));
    }
    if (height == 0 && depth <= highest) {
      height = never;
      std::size_t below = 0;
      visit_needs(field,
                  [&](const Field& need) { below = std::max(below, height_of(need, depth + 1)); });
      height = below + 1;
    }
    if (height == 0 || height > highest) {
      field.source.fail(
          "Value", fmt::format("over {} derived fields depend on each other in turn", highest));
    }
    return height;
  }

  const FieldTree& tree_;
  Derivations result_;
  std::set<const Field*> kept_;  ///< Numbers that stay columns, though they could be derived.
  std::set<std::pair<const Field*, const Field*>> passed_lets_;  ///< By keep_late(), with the user.
  PerField<std::size_t> known_from_;
  PerField<std::size_t> heights_;
};

}  // namespace

Derivations find_derived(const FieldTree& tree, const DerivationInputs& inputs) {
  return Deriver(tree, inputs).run();
}

}  // namespace tor::layout
