#include "codec/formats/zone/expression.hpp"

#include <fmt/core.h>

#include <array>

#include "codec/base/text.hpp"

namespace tor::zone {
namespace {

/// It also bounds the parser's depth and the evaluator's stack.
constexpr std::size_t longest_expression = 200;

/// From the loosest binding to the tightest.
constexpr std::array<std::array<std::string_view, 2>, 5> operator_levels{
    {{"&", "&"}, {"==", "!="}, {"<<", ">>"}, {"+", "-"}, {"*", "/"}}};

std::optional<std::uint64_t> calculate(std::string_view symbol, std::uint64_t a, std::uint64_t b) {
  constexpr std::uint64_t most = ~std::uint64_t{0};
  const auto only_if = [](bool fits, std::uint64_t value) {
    return fits ? std::optional(value) : std::nullopt;
  };
  if (symbol == "&") return a & b;
  if (symbol == "==") return a == b ? 1 : 0;
  if (symbol == "!=") return a != b ? 1 : 0;
  if (symbol == ">>") return b < 64 ? a >> b : 0;
  if (symbol == "<<") return b < 64 ? only_if(a <= most >> b, a << b) : std::nullopt;
  if (symbol == "+") return only_if(a <= most - b, a + b);
  if (symbol == "-") return only_if(a >= b, a - b);
  if (symbol == "*") return only_if(b == 0 || a <= most / b, a * b);
  return b == 0 ? std::nullopt : std::optional(a / b);
}

}  // namespace

class Expression::Parser {
 public:
  Parser(std::string_view text, const std::function<Operand(std::string_view)>& resolve)
      : rest_(text), resolve_(resolve) {}

  std::vector<Term> parse() {
    level(0);
    if (!trim(rest_).empty()) expected("an operator");
    return std::move(terms_);
  }

 private:
  [[noreturn]] void expected(std::string_view what) const {
    throw SyntaxError{fmt::format("expected {}, found \"{}\"", what, rest_)};
  }

  bool accept(std::string_view symbol) {
    rest_ = trim(rest_);
    if (!rest_.starts_with(symbol)) return false;
    rest_.remove_prefix(symbol.size());
    return true;
  }

  void level(std::size_t depth) {
    if (depth == operator_levels.size()) return value();
    level(depth + 1);
    const auto& [first, second] = operator_levels.at(depth);
    for (;;) {
      const std::string_view symbol = accept(first) ? first : accept(second) ? second : "";
      if (symbol.empty()) return;
      level(depth + 1);
      terms_.push_back({symbol});
    }
  }

  void value() {
    if (accept("(")) {
      level(0);
      if (!accept(")")) expected("\")\"");
      return;
    }
    const std::string_view word = rest_.substr(0, rest_.find_first_of(" ()&=!<>+-*/"));
    if (word.empty()) expected("a number or a field");
    rest_.remove_prefix(word.size());
    const std::optional<std::uint64_t> number = parse_number(word);
    terms_.push_back(number ? Term{.number = *number} : Term{.operand = resolve_(word)});
  }

  std::string_view rest_;
  const std::function<Operand(std::string_view)>& resolve_;
  std::vector<Term> terms_;
};

Expression::Expression(std::string_view text,
                       const std::function<Operand(std::string_view)>& resolve)
    : text_(text) {
  if (text.size() > longest_expression) {
    throw SyntaxError{
        fmt::format("expected at most {} characters, found {}", longest_expression, text.size())};
  }
  terms_ = Parser(text, resolve).parse();
}

std::vector<Operand> Expression::operands() const {
  std::vector<Operand> fields;
  for (const Term& term : terms_) {
    if (term.operand.size != 0) fields.push_back(term.operand);
  }
  return fields;
}

std::optional<std::uint64_t> Expression::evaluate(
    const std::function<std::optional<std::uint64_t>(const Operand&)>& value_of) const {
  std::array<std::uint64_t, longest_expression / 2 + 1> stack;
  std::size_t height = 0;
  for (const Term& term : terms_) {
    std::optional<std::uint64_t> value = term.number;
    if (!term.symbol.empty()) {
      height -= 2;
      value = calculate(term.symbol, stack[height], stack[height + 1]);
    } else if (term.operand.size != 0) {
      value = value_of(term.operand);
    }
    if (!value) return std::nullopt;
    stack[height++] = *value;
  }
  return height == 0 ? 0 : stack[0];
}

}  // namespace tor::zone
