#include "codec/layout/analysis/bind.hpp"

#include <optional>

#include "codec/layout/model/literal.hpp"
#include "codec/layout/model/source.hpp"

namespace tor::layout {
namespace {

using Resolve = std::function<Binding(const Reference&)>;

const model::Number* number_in(const BoundExpr& bound) {
  return bound.field ? bound.field->type.as<model::Number>() : nullptr;
}

/// The number that has this name, if the other side has names.
std::optional<BoundExpr> named_number(const BoundExpr& other, std::string_view name) {
  const model::Number* number = number_in(other);
  if (number == nullptr || number->names() == nullptr) return std::nullopt;
  const std::optional<Cell> cell = number->names()->number_of(name);
  return cell ? std::optional(BoundExpr{make_expr(number->type.value_of(*cell))}) : std::nullopt;
}

/// Puts quoted text into the terms of the field that it is compared with.
BoundExpr comparable_with(const BoundExpr& other, const BoundExpr& own) {
  const auto* quoted = own.expr->as<Expr::Text>();
  if (quoted == nullptr || !other.field) return own;
  if (const auto* text = other.field->type.as<model::ByteString>())
    return {make_expr(Expr::Text{text->content_for(quoted->bytes)}), true};
  if (std::optional<BoundExpr> named = named_number(other, quoted->bytes)) return *named;
  const NumberType type = number_in(other) != nullptr ? number_in(other)->type : NumberType{};
  if (!type.is_word() || type.size == 0 || type.size != quoted->bytes.size()) return own;
  return {make_expr(type.value_at(as_bytes(quoted->bytes).data()))};
}

BoundExpr bind_node(const Expr& expr, const Resolve& resolve);

BoundExpr bind_comparison(const Expr::Operation& comparison, const Resolve& resolve) {
  BoundExpr left = bind_node(*comparison.left, resolve);
  // The `pcm` of `encoding == pcm` is a name of that number before it is a field.
  const auto* word = comparison.right->as<Reference>();
  const std::optional<BoundExpr> named =
      word != nullptr && word->is_bare() ? named_number(left, word->name) : std::nullopt;
  BoundExpr right = named ? *named : bind_node(*comparison.right, resolve);
  left = comparable_with(right, left);
  right = comparable_with(left, right);
  if (left.is_text != right.is_text) throw CellError{"text cannot be compared with a number"};
  if (left.is_text) {
    left.expr = make_operation(Op::compare_text, left.expr, right.expr);
    right.expr = make_expr(Int{0});
  }
  return {make_operation(comparison.op, left.expr, right.expr)};
}

BoundExpr bind_node(const Expr& expr, const Resolve& resolve) {
  if (const auto* reference = expr.as<Reference>()) {
    const Binding field = resolve(*reference);
    return {field.inlined ? field.inlined : make_expr(Expr::Operand{field.index}), field.is_text(),
            field};
  }
  const auto* operation = expr.as<Expr::Operation>();
  if (operation == nullptr) return {make_expr(expr.node), expr.as<Expr::Text>() != nullptr};
  const Op op = operation->op;
  if (is_comparison(op)) return bind_comparison(*operation, resolve);

  const BoundExpr left = bind_node(*operation->left, resolve);
  const BoundExpr right = operation->right ? bind_node(*operation->right, resolve) : BoundExpr{};
  if (op == Op::choose) {
    const BoundExpr otherwise = bind_node(*operation->otherwise, resolve);
    if (right.is_text != otherwise.is_text)
      throw CellError{"expected two numbers or two texts after \"?\""};
    return {make_operation(op, left.expr, right.expr, otherwise.expr), right.is_text};
  }
  if (op == Op::text) return {left.is_text ? left.expr : make_operation(op, left.expr), true};
  if (op == Op::raw) {
    if (!left.is_text) throw CellError{"raw() takes text or raw bytes"};
    return {.expr = left.expr, .is_text = true, .is_raw = true};
  }
  if (op == Op::add && left.is_text && right.is_text)
    return {make_operation(Op::join, left.expr, right.expr), true};
  const bool is_logical = op == Op::logical_not || op == Op::logical_and || op == Op::logical_or;
  if (op == Op::length || op == Op::number) {
    if (!left.is_text) throw CellError{"length() and number() take text or raw bytes"};
  } else if (!is_logical && (left.is_text || right.is_text)) {
    throw CellError{"text can only be compared, or added to text"};
  }
  return {make_operation(op, left.expr, right.expr)};
}

}  // namespace

BoundExpr bind_names(const Expr& expr, const Resolve& resolve) {
  BoundExpr bound = bind_node(expr, resolve);
  bound.expr = make_expr(bound.expr->node, expr.text);
  return bound;
}

}  // namespace tor::layout
