#pragma once

#include <array>
#include <utility>
#include <vector>

#include "codec/layout/analysis/sizes.hpp"

namespace tor::layout {

/// Something that an expression needs to know of a field.
struct Operand {
  const Field* field = nullptr;  ///< Null for the size of the whole entry.
  Aspect aspect = Aspect::value;
  const Checksum* checksum = nullptr;
  std::vector<const Field*> covered;  ///< By that checksum.

  /// If it is read after the Value that names it: the depth of the record at whose end it is known.
  std::size_t known_at_depth = none;
};

/// An expression of one field, whose names have been found.
struct Formula {
  ExprPtr expr;  ///< Null if the field has no such clause.
  std::vector<Operand> operands;
  const Field* field = nullptr;
  Clause clause = Clause::value;
  std::size_t nodes = 0;

  /// The depth of the record at whose end it can be worked out, if it names later fields.
  std::size_t known_at_depth = none;

  explicit operator bool() const { return expr != nullptr; }
  const std::string& text() const { return expr->text; }

  /// Its operand, if it is that and nothing more.
  const Operand* only_operand() const {
    return nodes == 1 && !operands.empty() ? operands.data() : nullptr;
  }

  /// Its value if every operand were zero: the `b` of `a × count + b`.
  std::optional<Int> at_zero() const;
};

struct Formulas {
  PerField<std::array<Formula, all_clauses.size()>> by_field;

  /// Each array of numbers whose numbers go one by one with the items of another array, as in
  /// `at starts` or `offset(lines)`; and that array.
  std::vector<std::pair<const Field*, const Field*>> pairs;

  const Formula& of(const Field& field, Clause clause) const {
    return by_field[field][static_cast<std::size_t>(clause)];
  }
};

/// Throws PageError for a name that is unknown, comes too late or has the wrong type.
Formulas resolve_names(const FieldTree& tree, const Sizes& sizes);

/// Whether two arrays are each there whenever the other is, so that one row can hold an item of
/// both.
bool can_share_rows(const Field& numbers, const Field& array);

}  // namespace tor::layout
