#pragma once

#include <array>
#include <utility>
#include <vector>

#include "codec/layout/analysis/formula.hpp"
#include "codec/layout/analysis/sizes.hpp"

namespace tor::layout {

struct Formulas {
  PerField<std::array<Formula, all_clauses.size()>> by_field;

  /// Each array of numbers whose numbers go one by one with the items of another array, as in
  /// `at starts` or `offset(lines)`; and that array.
  std::vector<std::pair<const Field*, const Field*>> pairs;

  /// Of each parameter of a record that recurs: the arguments that it gets there.
  PerField<std::vector<const Field*>> recurring_arguments;

  const Formula& of(const Field& field, Clause clause) const {
    return by_field[field][static_cast<std::size_t>(clause)];
  }
};

/// Throws PageError for a name that is unknown or has the wrong type.
Formulas resolve_names(const FieldTree& tree, const Sizes& sizes);

/// Whether two arrays are each there whenever the other is, so that one row can hold an item of
/// both.
bool can_share_rows(const Field& numbers, const Field& array);

}  // namespace tor::layout
