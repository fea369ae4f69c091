#pragma once

#include "codec/layout/analysis/names.hpp"

namespace tor::layout {

/// How soon the writer can work out an expression, at best.
enum class Visibility : std::uint8_t {
  rows,    ///< As it comes to it, if the numbers in it are columns.
  placed,  ///< Once it has placed everything, as with `rest` or `offset(body)`.
  unseen,  ///< Never, as it rests on a view. `build` finds out by reading the result.
};

class Visibilities {
 public:
  Visibilities(const FieldTree& tree, const Formulas& formulas);

  Visibility of(const Operand& operand) const;
  Visibility of(const Formula& formula) const;

 private:
  PerField<Visibility> lets_;
};

}  // namespace tor::layout
