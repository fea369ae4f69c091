#include "codec/layout/expression.hpp"

namespace tor::layout {

std::optional<Int> Expression::calculate(Op op, Int a, Int b) {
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
    default:
      return b != 0;
  }
}

std::optional<Value> Expression::evaluate(std::size_t at, const ValueOf& value_of) const {
  const Term& term = terms_[at];
  if (term.op == Op::number) return Value{term.number};
  if (term.op == Op::text) return Value::of(as_bytes(term.text));
  if (term.op == Op::operand) return value_of(term.left);

  const std::optional<Value> left = evaluate(term.left, value_of);
  if (!left) return std::nullopt;
  const bool holds = left->number != 0;
  if (term.op == Op::invert) return Value{holds ? 0 : 1};
  if (term.op == (holds ? Op::either : Op::both)) return Value{holds ? 1 : 0};

  std::optional<Int> result;
  if (term.op == Op::negate) {
    result = calculate(Op::subtract, 0, left->number);
  } else if (const std::optional<Value> right = evaluate(term.right, value_of)) {
    const bool compares_text =
        terms_[term.left].is_text && term.op != Op::either && term.op != Op::both;
    result = compares_text ? calculate(term.op, left->as_text().compare(right->as_text()), 0)
                           : calculate(term.op, left->number, right->number);
  }
  return result ? std::optional(Value{*result}) : std::nullopt;
}

std::optional<Int> Expression::evaluate(const ValueOf& value_of) const {
  if (empty()) return 0;
  const std::optional<Value> value = evaluate(terms_.size() - 1, value_of);
  return value ? std::optional(value->number) : std::nullopt;
}

std::optional<Int> Expression::constant(std::size_t term) const {
  const std::optional<Value> value = evaluate(term, [](std::size_t) { return std::nullopt; });
  return value ? std::optional(value->number) : std::nullopt;
}

std::optional<Int> Expression::constant() const {
  return empty() || !operands_.empty() ? std::nullopt : constant(terms_.size() - 1);
}

/// Nothing if the term is not linear in the operand, and zero if it does not hold it.
std::optional<Int> Expression::factor_in(std::size_t at, std::size_t operand) const {
  const Term& term = terms_[at];
  if (term.op == Op::number || term.op == Op::text) return 0;
  if (term.op == Op::operand) return term.left == operand ? 1 : 0;
  const bool unary = term.op == Op::negate || term.op == Op::invert;
  const std::optional<Int> left = factor_in(term.left, operand);
  const std::optional<Int> right = unary ? 0 : factor_in(term.right, operand);
  if (!left || !right) return std::nullopt;
  if (*left == 0 && *right == 0) return 0;
  if (term.op == Op::negate) return calculate(Op::subtract, 0, *left);
  if (term.op == Op::add || term.op == Op::subtract) return calculate(term.op, *left, *right);
  if (term.op != Op::multiply || (*left != 0 && *right != 0)) return std::nullopt;
  const std::optional<Int> other = constant(*left != 0 ? term.right : term.left);
  return other ? calculate(Op::multiply, *other, *left + *right) : std::nullopt;
}

Int Expression::factor_of(std::size_t operand) const {
  return empty() ? 0 : factor_in(terms_.size() - 1, operand).value_or(0);
}

std::optional<Int> Expression::excluded_value() const {
  if (operands_.size() != 1 || terms_.back().op != Op::unequal) return std::nullopt;
  const Term& left = terms_[terms_.back().left];
  return left.op == Op::operand && !left.is_text ? constant(terms_.back().right) : std::nullopt;
}

}  // namespace tor::layout
