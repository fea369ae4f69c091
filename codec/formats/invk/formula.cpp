#include "codec/formats/invk/formula.hpp"

#include "codec/base/text.hpp"

namespace tor::invk {
namespace {

constexpr std::size_t longest_formula = 200;
constexpr std::size_t most_alternatives = 64;

/// Multiplies a formula out into alternatives; an empty list stands for too many.
struct FormulaParser {
  using Alternatives = std::vector<Formula::Alternative>;

  std::string_view rest;
  std::size_t tests = 0;
  bool failed = false;

  bool take(char sign) {
    if (!rest.starts_with(sign)) return false;
    rest.remove_prefix(1);
    return true;
  }

  Alternatives any_of() {
    Alternatives found = all_of();
    while (take('|')) {
      const Alternatives more = all_of();
      if (found.empty() || more.empty() || found.size() + more.size() > most_alternatives) {
        found.clear();
      } else {
        found.insert(found.end(), more.begin(), more.end());
      }
    }
    return found;
  }

  Alternatives all_of() {
    Alternatives found = operand();
    while (take('&')) {
      Alternatives product;
      for (const Formula::Alternative right : operand()) {
        for (const Formula::Alternative left : found) product.push_back(left | right);
      }
      found = product.size() > most_alternatives ? Alternatives() : std::move(product);
    }
    return found;
  }

  Alternatives operand() {
    if (take('(')) {
      Alternatives inner = any_of();
      if (!take(')')) failed = true;
      return inner;
    }
    for (char letter = 'a'; letter <= 'z'; ++letter) {
      if (!take(letter)) continue;
      tests = std::max<std::size_t>(tests, letter - 'a' + 1);
      return {Formula::Alternative{1} << (letter - 'a')};
    }
    failed = true;
    return {};
  }
};

}  // namespace

std::optional<Formula> Formula::parse(std::string_view text) {
  Formula formula;
  formula.text_ = lower(text);
  std::erase(formula.text_, ' ');
  if (formula.text_ == "all") return formula;
  if (formula.text_.size() > longest_formula) return std::nullopt;
  FormulaParser parser{formula.text_};
  formula.alternatives_ = parser.any_of();
  formula.tests_ = parser.tests;
  if (parser.failed || !parser.rest.empty()) return std::nullopt;
  return formula;
}

std::string Formula::wording(std::size_t count,
                             const std::function<std::string(std::size_t)>& test) const {
  std::string words;
  if (is_all()) {
    for (std::size_t at = 0; at < count; ++at) words += (at == 0 ? "" : " and ") + test(at);
    return words;
  }
  for (const char sign : text_) {
    if (sign == '&' || sign == '|') {
      words += sign == '&' ? " and " : " or ";
    } else if (sign == '(' || sign == ')') {
      words += sign;
    } else {
      words += test(sign - 'a');
    }
  }
  return words;
}

}  // namespace tor::invk
