#pragma once

#include <functional>

#include "codec/layout/model/expr.hpp"

namespace tor::layout {

/// What a name in an expression stands for.
struct Binding {
  std::size_t index = 0;  ///< By which evaluate() will ask for its value.
  bool is_text = false;
  bool is_filled = false;        ///< Text that has lost the NULs that fill it.
  NumberType number;             ///< Of a number that quoted text can be compared with.
  const Names* names = nullptr;  ///< Of a number that has names.
};

struct BoundExpr {
  ExprPtr expr;
  bool is_text = false;
};

/// Checks the types in `expr`, and gives it with an Operand for each Reference. Quoted text or a
/// name that is compared with a number becomes a number. Throws CellError, as `resolve` may too.
BoundExpr bind_names(const Expr& expr, const std::function<Binding(const Reference&)>& resolve);

}  // namespace tor::layout
