#pragma once

#include <functional>

#include "codec/layout/model/model.hpp"

namespace tor::layout {

/// What a name in an expression stands for.
struct Binding {
  std::size_t index = 0;  ///< By which evaluate() will ask for its value.
  model::Type type;       ///< A number or text, to read quoted text and names in its terms.
  ExprPtr inlined;        ///< If set, it takes the place of the name.

  bool is_text() const { return type.as<model::ByteString>() != nullptr; }
};

struct BoundExpr {
  ExprPtr expr;
  bool is_text = false;
  std::optional<Binding> field;  ///< If it is one name and nothing more.
  bool is_raw = false;           ///< It is text that `raw()` has made bytes of.
};

/// Checks the types in `expr`, and gives it with an Operand for each Reference. Quoted text or a
/// name that is compared with a number becomes a number. Throws CellError, as `resolve` may too.
BoundExpr bind_names(const Expr& expr, const std::function<Binding(const Reference&)>& resolve);

}  // namespace tor::layout
