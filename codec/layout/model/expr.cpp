#include "codec/layout/model/expr.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "codec/base/text.hpp"
#include "codec/layout/types/catalog.hpp"

namespace tor::layout {
namespace {

std::optional<Int> calculate(Op op, Int a, Int b) {
  constexpr int widest_shift = 126;
  Int result = 0;
  const auto unless = [&](bool overflowed) {
    return overflowed ? std::nullopt : std::optional(result);
  };
  switch (op) {
    case Op::equal:
      return a == b;
    case Op::unequal:
      return a != b;
    case Op::less:
      return a < b;
    case Op::at_most:
      return a <= b;
    case Op::greater:
      return a > b;
    case Op::at_least:
      return a >= b;
    case Op::bit_or:
      return a | b;
    case Op::bit_xor:
      return a ^ b;
    case Op::minimum:
      return std::min(a, b);
    case Op::maximum:
      return std::max(a, b);
    case Op::bit_and:
      return a & b;
    case Op::shift_left:
      return unless(b < 0 || b > widest_shift || __builtin_mul_overflow(a, Int{1} << b, &result));
    case Op::shift_right:
      if (b < 0) return std::nullopt;
      return a >> std::min<Int>(b, widest_shift + 1);
    case Op::add:
      return unless(__builtin_add_overflow(a, b, &result));
    case Op::subtract:
      return unless(__builtin_sub_overflow(a, b, &result));
    case Op::multiply:
      return unless(__builtin_mul_overflow(a, b, &result));
    case Op::divide:
    case Op::remainder:
      if (b == 0 || (b == -1 && __builtin_mul_overflow(a, b, &result))) return std::nullopt;
      return op == Op::divide ? a / b : a % b;
    default:  // `and` and `or`, whose left side did not decide.
      return b != 0;
  }
}

std::optional<Value> decimal_in(std::string_view text) {
  std::int64_t number = 0;
  const char* const end = text.data() + text.size();
  const auto result = std::from_chars(end - text.size(), end, number);
  return result.ec == std::errc() && result.ptr == end ? std::optional(Value{number})
                                                       : std::nullopt;
}

/// Nothing if `expr` is not linear in the operand, and zero if it does not hold it.
std::optional<Int> linear_factor(const ExprPtr& expr, std::size_t operand) {
  if (expr == nullptr) return 0;
  if (const auto* found = expr->as<Expr::Operand>()) return found->index == operand ? 1 : 0;
  const auto* operation = expr->as<Expr::Operation>();
  if (operation == nullptr) return 0;
  const Op op = operation->op;
  const std::optional<Int> left = linear_factor(operation->left, operand);
  const std::optional<Int> right = linear_factor(operation->right, operand);
  if (!left || !right || linear_factor(operation->otherwise, operand) != 0) return std::nullopt;
  if (*left == 0 && *right == 0) return 0;
  if (op == Op::negate) return calculate(Op::subtract, 0, *left);
  if (op == Op::add || op == Op::subtract) return calculate(op, *left, *right);
  if (op != Op::multiply || (*left != 0 && *right != 0)) return std::nullopt;
  const std::optional<Int> other = constant_of(*left != 0 ? operation->right : operation->left);
  return other ? calculate(Op::multiply, *other, *left + *right) : std::nullopt;
}

}  // namespace

std::optional<Int> fold_in(Fold fold, std::optional<Int> so_far, Int next) {
  if (fold == Fold::hash) {
    const auto mixed =
        static_cast<std::uint64_t>(so_far.value_or(0) + next + 1) * 0x9E3779B97F4A7C15U;
    return (mixed ^ mixed >> 32) & 0xFFFFFFFF;
  }
  const Op op = fold == Fold::sum ? Op::add : fold == Fold::least ? Op::minimum : Op::maximum;
  return so_far ? calculate(op, *so_far, next) : next;
}

std::optional<Value> evaluate(const Expr& expr, const ValueOf& value_of, const KeepText& keep) {
  if (const auto* operand = expr.as<Expr::Operand>()) return value_of(operand->index);
  if (const auto* number = expr.as<Int>()) return Value{*number};
  if (const auto* text = expr.as<Expr::Text>()) return Value::of(as_bytes(text->bytes));
  const auto* operation = expr.as<Expr::Operation>();
  if (operation == nullptr) return std::nullopt;

  const Op op = operation->op;
  const std::optional<Value> left = evaluate(*operation->left, value_of, keep);
  if (!left) return std::nullopt;
  const bool holds = left->number != 0;
  if (op == Op::logical_not) return Value{holds ? 0 : 1};
  if (op == Op::bit_not) return Value{~left->number};
  if (op == Op::length) return Value{left->number};
  if (op == Op::number) return decimal_in(trim(left->as_text()));
  if ((op == Op::text || op == Op::join) && !keep) return std::nullopt;
  if (op == Op::text) return Value::of(keep(fmt::format("{}", left->number)));
  if (op == Op::choose)
    return evaluate(holds ? *operation->right : *operation->otherwise, value_of, keep);
  if (op == (holds ? Op::logical_or : Op::logical_and)) return Value{holds ? 1 : 0};

  std::optional<Int> result;
  if (op == Op::negate) {
    result = calculate(Op::subtract, 0, left->number);
  } else if (const std::optional<Value> right = evaluate(*operation->right, value_of, keep)) {
    if (op == Op::join) {
      // Each let could otherwise double the text of the one before.
      constexpr Int longest_joined = 1024;
      if (left->number + right->number > longest_joined) return std::nullopt;
      return Value::of(keep(fmt::format("{}{}", left->as_text(), right->as_text())));
    }
    result = op == Op::compare_text ? left->as_text().compare(right->as_text())
                                    : calculate(op, left->number, right->number);
  }
  return result ? std::optional(Value{*result}) : std::nullopt;
}

std::optional<Int> constant_of(const ExprPtr& expr) {
  bool only_numbers = expr != nullptr;
  visit_nodes(expr, [&](const Expr& node) {
    const auto* operation = node.as<Expr::Operation>();
    const bool gives_number =
        operation != nullptr && operation->op != Op::text && operation->op != Op::raw;
    only_numbers = only_numbers && (node.as<Int>() || gives_number);
  });
  const std::optional<Value> value = only_numbers ? evaluate(*expr, {}, {}) : std::nullopt;
  return value ? std::optional(value->number) : std::nullopt;
}

bool same_expr(const ExprPtr& a, const ExprPtr& b) {
  if (a == nullptr || b == nullptr) return a == b;
  if (a->node.index() != b->node.index()) return false;
  if (const auto* number = a->as<Int>()) return *number == *b->as<Int>();
  if (const auto* text = a->as<Expr::Text>()) return text->bytes == b->as<Expr::Text>()->bytes;
  if (const auto* one = a->as<Expr::Operand>()) return one->index == b->as<Expr::Operand>()->index;
  if (const auto* one = a->as<Reference>()) {
    const Reference& other = *b->as<Reference>();
    const auto word = [](const Reference& of) { return of.checksum ? of.checksum->word : ""; };
    return one->aspect == other.aspect && word(*one) == word(other) && one->fold == other.fold &&
           one->is_plain == other.is_plain && equal_any_case(one->name, other.name) &&
           equal_any_case(one->last, other.last) &&
           std::ranges::equal(one->subscripts, other.subscripts, same_expr);
  }
  const auto& one = *a->as<Expr::Operation>();
  const auto& other = *b->as<Expr::Operation>();
  return one.op == other.op && same_expr(one.left, other.left) &&
         same_expr(one.right, other.right) && same_expr(one.otherwise, other.otherwise);
}

void visit_nodes(const ExprPtr& expr, const std::function<void(const Expr&)>& visit) {
  if (expr == nullptr) return;
  visit(*expr);
  if (const auto* operation = expr->as<Expr::Operation>()) {
    visit_nodes(operation->left, visit);
    visit_nodes(operation->right, visit);
    visit_nodes(operation->otherwise, visit);
  }
}

void visit_references(const ExprPtr& expr, const std::function<void(const Reference&)>& visit) {
  visit_nodes(expr, [&](const Expr& node) {
    const auto* reference = node.as<Reference>();
    if (reference == nullptr) return;
    visit(*reference);
    for (const ExprPtr& subscript : reference->subscripts) visit_references(subscript, visit);
  });
}

ExprPtr replace_operands(const ExprPtr& expr, const std::function<ExprPtr(std::size_t)>& change) {
  if (expr == nullptr) return nullptr;
  if (const auto* operand = expr->as<Expr::Operand>()) return change(operand->index);
  const auto* operation = expr->as<Expr::Operation>();
  if (operation == nullptr) return expr;
  const ExprPtr left = replace_operands(operation->left, change);
  const ExprPtr right = replace_operands(operation->right, change);
  return make_operation(operation->op, left, right, replace_operands(operation->otherwise, change));
}

Int factor_of(const ExprPtr& expr, std::size_t operand) {
  return linear_factor(expr, operand).value_or(0);
}

}  // namespace tor::layout
