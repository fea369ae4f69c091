#include "codec/layout/analysis/parallel.hpp"

#include <fmt/format.h>

#include <optional>
#include <tuple>

namespace tor::layout {
namespace {

/// How many items an array has, in a form that is equal for `Item[n]` and for `u16[]` of Size `2 ×
/// n`.
struct ItemCount {
  std::optional<Int> base;  ///< Set if it is a linear sum: this, plus each term.
  std::vector<std::tuple<Int, const Field*, Aspect>> terms;
  ExprPtr expr;  ///< Its count, where it is no such sum. Null if nothing says.

  bool is_same(const ItemCount& other) const {
    if (base || other.base) return base == other.base && terms == other.terms;
    return expr != nullptr && same_expr(expr, other.expr);
  }
};

ItemCount item_count(const Field& array, const Sizes& sizes, const Formulas& formulas) {
  const Formula& count = formulas.of(array, Clause::count);
  const Formula& formula = count ? count : formulas.of(array, Clause::size);
  const Int unit = count ? 1 : sizes[array.item()].fixed.value_or(0);
  if (!formula || unit == 0 || (!count && !sizes[array].takes_rest)) return {};
  const std::optional<Int> base = formula.at_zero();
  if (!base || *base % unit != 0) return {.expr = array.expr(Clause::count)};
  ItemCount linear{*base / unit};
  for (std::size_t at = 0; at < formula.operands.size(); ++at) {
    const Int factor = factor_of(formula.expr, at);
    if (factor == 0 || factor % unit != 0 || !formula.operands[at].is_slot())
      return {.expr = array.expr(Clause::count)};
    linear.terms.emplace_back(factor / unit, formula.operands[at].field,
                              formula.operands[at].aspect);
  }
  return linear;
}

/// For each array: those whose items name their own item of it, as in `lengths[index]`.
PerField<std::vector<const Field*>> find_users_by_index(const FieldTree& tree,
                                                        const Formulas& formulas) {
  PerField<std::vector<const Field*>> users(tree);
  for (const Field& field : tree) {
    const Field* item = &field;
    while (item != nullptr && !item->is_item()) item = item->outer;
    for (const Formula& formula : formulas.by_field[field]) {
      formula.for_each_operand([&](const Operand& operand) {
        const Formula* position =
            operand.steps.size() == 1 ? operand.steps.front().position.get() : nullptr;
        if (item != nullptr && position != nullptr && position->nodes == 1 &&
            !position->operands.empty() && position->operands.front().aspect == Aspect::index)
          users[operand.head()].push_back(item->outer);
      });
    }
  }
  return users;
}

}  // namespace

Parallels find_parallel_arrays(const FieldTree& tree, const Sizes& sizes,
                               const Formulas& formulas) {
  Parallels parallels(tree);
  const auto join = [&](const Field& numbers, const Field& array) {
    parallels[numbers].main_array = parallels[numbers.element()].main_array = &array;
    parallels[array].arrays.push_back(&numbers);
  };
  for (const auto& [numbers, array] : formulas.pairs) {
    if (numbers->in_view == array->in_view) join(*numbers, *array);
  }

  const PerField<std::vector<const Field*>> users = find_users_by_index(tree, formulas);
  for (const Field& numbers : tree) {
    if (numbers.kind != Kind::numbers) continue;
    Parallel& own = parallels[numbers];
    const ItemCount count = item_count(numbers, sizes, formulas);
    for (const Field* array : numbers.scope->inner) {
      if (own.main_array == nullptr && array->kind == Kind::array &&
          array->item().heading() != nullptr && array->in_view == numbers.in_view &&
          count.is_same(item_count(*array, sizes, formulas)) && can_share_rows(numbers, *array)) {
        join(numbers, *array);
      }
    }
    for (const Field* array : users[numbers]) {
      if (own.main_array == nullptr && array->kind == Kind::array &&
          array->in_view == numbers.in_view && count.is_same(item_count(*array, sizes, formulas)) &&
          can_share_rows(numbers, *array)) {
        join(numbers, *array);
      }
    }
    if (own.main_array == nullptr) continue;

    const Field& array = *own.main_array;
    const ItemCount other = item_count(array, sizes, formulas);
    if (count.base && other.base && count.base != other.base && count.terms == other.terms) {
      numbers.source.fail("Type",
                          fmt::format("it has another count than \"{}\"; give any further number a "
                                      "row of its own",
                                      array.name));
    }
    const bool gives_count = array.offsets == &numbers && !array.expr(Clause::count);
    own.count_can_differ = !gives_count && !count.is_same(other);
    parallels[common_outer(numbers, array)].joined_at_end.push_back(&numbers);
  }
  return parallels;
}

}  // namespace tor::layout
