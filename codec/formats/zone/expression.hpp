#pragma once

#include <functional>
#include <vector>

#include "codec/base/bytes.hpp"

namespace tor::zone {

struct Layout;

/// An unsigned field that a count depends on.
struct Operand {
  const Layout* root = nullptr;  ///< Set if it lies in the open asset's root, not in this record.
  std::size_t at = 0;
  std::size_t size = 0;
};

/// A count: numbers, field names, parentheses and `* / + - << >> == != &`, which bind as in C.
class Expression {
 public:
  struct SyntaxError {
    std::string message;
  };

  Expression() = default;

  /// Throws SyntaxError.
  Expression(std::string_view text, const std::function<Operand(std::string_view)>& resolve);

  bool empty() const { return terms_.empty(); }
  const std::string& text() const { return text_; }

  std::vector<Operand> operands() const;

  /// Nothing if an operand has no value, or a step leaves 64 unsigned bits or divides by zero.
  std::optional<std::uint64_t> evaluate(
      const std::function<std::optional<std::uint64_t>(const Operand&)>& value_of) const;

 private:
  class Parser;

  /// In postfix order: an operator, else a field if the operand has a size, else a number.
  struct Term {
    std::string_view symbol;
    Operand operand;
    std::uint64_t number = 0;
  };

  std::string text_;
  std::vector<Term> terms_;
};

}  // namespace tor::zone
