#include "codec/layout/analysis/bind.hpp"

#include <optional>

#include "codec/layout/model/literal.hpp"
#include "codec/layout/model/source.hpp"

namespace tor::layout {
namespace {

using Resolve = std::function<Binding(const Reference&)>;

struct TypedExpr : BoundExpr {
  std::optional<Binding> field;  ///< If it is one field and nothing more.
};

TypedExpr number_expr(const Binding& field, Cell cell) {
  return {{make_expr(field.number.value_of(cell))}};
}

/// Puts quoted text into the terms of the field that it is compared with.
TypedExpr comparable_with(const TypedExpr& other, const TypedExpr& own) {
  const auto* quoted = own.expr->as<Expr::Text>();
  if (quoted == nullptr || !other.field) return own;
  const Binding& field = *other.field;
  if (field.is_filled) return {{make_expr(Expr::Text{without_filling(quoted->bytes)}), true}};
  if (field.names != nullptr) {
    if (const auto named = field.names->number_of(quoted->bytes)) return number_expr(field, *named);
  }
  if (field.number.size == 0 || field.number.size != quoted->bytes.size()) return own;
  return number_expr(field, field.number.load(as_bytes(quoted->bytes).data()));
}

TypedExpr bind_node(const Expr& expr, const Resolve& resolve);

TypedExpr bind_comparison(const Expr::Operation& comparison, const Resolve& resolve) {
  TypedExpr left = bind_node(*comparison.left, resolve);
  // The `pcm` of `encoding == pcm` is a name of that number before it is a field.
  const auto* word = comparison.right->as<Reference>();
  const bool may_be_name = word != nullptr && word->aspect == Aspect::value && left.field &&
                           left.field->names != nullptr;
  const std::optional<Cell> named =
      may_be_name ? left.field->names->number_of(word->name) : std::nullopt;
  TypedExpr right =
      named ? number_expr(*left.field, *named) : bind_node(*comparison.right, resolve);
  left = comparable_with(right, left);
  right = comparable_with(left, right);
  if (left.is_text != right.is_text) throw CellError{"text cannot be compared with a number"};
  if (left.is_text) {
    left.expr = make_expr(Expr::Operation{Op::compare_text, left.expr, right.expr});
    right.expr = make_expr(Int{0});
  }
  return {{make_expr(Expr::Operation{comparison.op, left.expr, right.expr})}};
}

TypedExpr bind_node(const Expr& expr, const Resolve& resolve) {
  if (const auto* reference = expr.as<Reference>()) {
    const Binding field = resolve(*reference);
    return {{make_expr(Expr::Operand{field.index}), field.is_text}, field};
  }
  const auto* operation = expr.as<Expr::Operation>();
  if (operation == nullptr) return {{make_expr(expr.node), expr.as<Expr::Text>() != nullptr}};
  const Op op = operation->op;
  if (is_comparison(op)) return bind_comparison(*operation, resolve);

  const TypedExpr left = bind_node(*operation->left, resolve);
  const TypedExpr right = operation->right ? bind_node(*operation->right, resolve) : TypedExpr{};
  const bool is_logical = op == Op::logical_not || op == Op::logical_and || op == Op::logical_or;
  if (!is_logical && (left.is_text || right.is_text)) throw CellError{"text can only be compared"};
  return {{make_expr(Expr::Operation{op, left.expr, right.expr})}};
}

}  // namespace

BoundExpr bind_names(const Expr& expr, const Resolve& resolve) {
  const TypedExpr bound = bind_node(expr, resolve);
  return {make_expr(bound.expr->node, expr.text), bound.is_text};
}

}  // namespace tor::layout
