#include "codec/layout/analysis/derived.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <set>

namespace tor::layout {
namespace {

class Deriver {
 public:
  Deriver(const FieldTree& tree, const Sizes& sizes, const Formulas& formulas,
          const Constants& constants, const Parallels& parallels)
      : tree_(tree),
        sizes_(sizes),
        formulas_(formulas),
        constants_(constants),
        parallels_(parallels),
        result_(tree),
        known_from_(tree),
        heights_(tree) {}

  Derivations run() {
    do {
      result_ = Derivations(tree_);
      for (const Field& field : tree_) {
        for (const Clause clause : measure_clauses) solve(formulas_.of(field, clause));
      }
      for (const Field& field : tree_) {
        result_[field].is_stored = is_stored(field);
        known_from_[field] = first_known(field);
      }
    } while (keep_late_selectors());
    for (const Field& field : tree_) {
      result_[field].presence_from_rows =
          std::ranges::any_of(formulas_.of(field, Clause::condition).operands,
                              [&](const Operand& one) { return is_late(one, field); });
      if (is_derived_number(field)) find_if_unused(field);
      height_of(field, 0);
    }
    return std::move(result_);
  }

 private:
  static constexpr std::size_t never = none;

  const Formula& value_of(const Field& field) const { return formulas_.of(field, Clause::value); }
  const Field* main_array(const Field& number) const { return parallels_[number].main_array; }

  bool is_stored(const Field& field) const {
    if (field.kind == Kind::bytes) return constants_[field].bytes.size() != 1;
    return field.kind == Kind::number &&
           (kept_.contains(&field) || (result_[field].uses.empty() && !value_of(field)));
  }

  bool is_derived_number(const Field& field) const {
    return field.kind == Kind::number && !result_[field].is_stored;
  }

  /// Whether `use` is read whenever `number` is.
  bool always_uses(const Formula& use, const Field& number) const {
    const Field& user = *use.field;
    if (main_array(number) == nullptr) return is_certain_in(user, common_outer(user, number));
    const Field& item = main_array(number)->item();
    return &user == &item || is_certain_in(user, item);
  }

  /// Whether the rows give this count or size before its field is written.
  bool shows_in_rows(const Formula& use) const {
    const Field& user = *use.field;
    if (use.clause == Clause::at) return false;
    if (user.kind == Kind::bytes) return constants_[user].bytes.size() != 1;
    return user.is_array() &&
           (use.clause == Clause::count || (sizes_[user.item()].fixed && !user.is_scattered()));
  }

  /// An offset may be counted from other fields, as in `pool + name_at`. Then it derives the last.
  void solve(const Formula& formula) {
    const std::vector<Operand>& operands = formula.operands;
    if (operands.empty() || (operands.size() > 1 && formula.clause != Clause::at)) return;
    const auto last = std::ranges::max_element(operands, {}, [&](const Operand& one) {
      const Field* array = main_array(*one.field);
      return std::pair(one.aspect == Aspect::value, array != nullptr ? array->id : one.field->id);
    });
    const Field& number = *last->field;
    const auto operand = static_cast<std::size_t>(last - operands.begin());
    const Int factor = factor_of(formula.expr, operand);
    if (last->aspect != Aspect::value || number.kind != Kind::number || kept_.contains(&number) ||
        !constants_[number].numbers.empty() || factor == 0) {
      return;
    }
    result_[*formula.field].solutions[static_cast<std::size_t>(formula.clause)] = {&number, operand,
                                                                                   factor};
    Derivation& derivation = result_[number];
    derivation.uses.push_back(&formula);
    if (derivation.early_use == nullptr && main_array(number) == nullptr &&
        always_uses(formula, number) && shows_in_rows(formula)) {
      derivation.early_use = &formula;
    }
  }

  /// The id of the first field for which the writer has this one's value.
  std::size_t first_known(const Field& field) const {
    const Derivation& derivation = result_[field];
    if (!is_derived_number(field) || constants_[field].number || derivation.early_use != nullptr)
      return 0;
    std::size_t first = never;
    for (const Formula* use : derivation.uses) {
      if (use->clause != Clause::at && always_uses(*use, field))
        first = std::min(first, use->field->end);
    }
    const Formula& value = value_of(field);
    if (!value || value.known_at_depth != none || main_array(field) != nullptr ||
        (field.usually() && !derivation.uses.empty())) {
      return first;
    }
    std::size_t last = 0;
    for (const Operand& operand : value.operands) last = std::max(last, first_known(operand));
    return std::min(first, last);
  }

  std::size_t first_known(const Operand& operand) const {
    if (operand.field == nullptr || operand.aspect >= Aspect::offset) return never;
    return operand.aspect == Aspect::value ? known_from_[*operand.field] : 0;
  }

  bool is_late(const Operand& operand, const Field& user) const {
    return first_known(operand) > user.id;
  }

  /// The writer needs a variant's selector, or a transform's argument, before it can write the
  /// field. So a length that also selects a variant, as in `Body by length`, stays a column.
  /// Returns whether it has found more such numbers.
  bool keep_late_selectors() {
    const std::size_t before = kept_.size();
    for (const Field& field : tree_) {
      for (const Clause clause : {Clause::selector, Clause::argument}) {
        for (const Operand& operand : formulas_.of(field, clause).operands) {
          if (!is_late(operand, field)) continue;
          if (operand.aspect != Aspect::value) {
            field.source.fail(
                "Type",
                fmt::format("an offset cannot {}, as it is not known until all is written",
                            clause == Clause::selector ? "choose a case" : "steer a transform"));
          }
          kept_.insert(operand.field);
        }
      }
    }
    return kept_.size() > before;
  }

  void find_if_unused(const Field& number) {
    Derivation& derivation = result_[number];
    if (value_of(number) || std::ranges::any_of(derivation.uses, [&](const Formula* use) {
          return always_uses(*use, number);
        })) {
      return;
    }
    derivation.may_go_unused = true;
    if (main_array(number) == nullptr) result_[row_around(number)].unused_at_end.push_back(&number);
    // With `Thing if start != 0xFFFF`, an unused `start` is 0xFFFF.
    const Formula& test = formulas_.of(*derivation.uses.front()->field, Clause::condition);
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
      if (!inner->place.at) visit_within(*inner, visit);
    }
  }

  /// Calls `visit` for each field that a derived number cannot be worked out without.
  void visit_needs(const Field& number, const Visit& visit) const {
    const auto visit_operands = [&](const Formula& formula) {
      for (const Operand& operand : formula.operands) {
        const bool is_solved = formula.clause == Clause::at && operand.field == &number;
        if (operand.aspect == Aspect::value && !is_solved) visit(*operand.field);
        for (const Field* covered : operand.covered) visit_within(*covered, visit);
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
  const Sizes& sizes_;
  const Formulas& formulas_;
  const Constants& constants_;
  const Parallels& parallels_;
  Derivations result_;
  std::set<const Field*> kept_;  ///< Numbers that stay columns, though they could be derived.
  PerField<std::size_t> known_from_;
  PerField<std::size_t> heights_;
};

}  // namespace

Derivations find_derived(const FieldTree& tree, const Sizes& sizes, const Formulas& formulas,
                         const Constants& constants, const Parallels& parallels) {
  return Deriver(tree, sizes, formulas, constants, parallels).run();
}

}  // namespace tor::layout
