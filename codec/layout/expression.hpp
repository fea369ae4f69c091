#pragma once

#include <functional>

#include "codec/layout/cell_text.hpp"
#include "codec/layout/number.hpp"

namespace tor::layout {

/// What an expression asks of a field.
enum class Aspect { value, count, size, offset, crc32, adler32, sum8, sum16, sum32 };

inline bool is_checksum(Aspect aspect) {
  return aspect >= Aspect::crc32;
}

/// A field as an expression names it: `length`, `size(body)`, `crc32(kind..body)`.
struct Reference {
  Aspect aspect = Aspect::value;
  std::string_view name;
  std::string_view last;  ///< Ends the range of a checksum.
};

/// What a Reference stands for.
struct Operand {
  std::size_t id = 0;  ///< The resolver's own.
  bool is_text = false;
  bool drops_nuls = false;       ///< Text that has lost the NULs that fill it.
  NumberType number;             ///< Of a number that a quoted text can be compared with.
  const Names* names = nullptr;  ///< Of a number that has names.
};

/// The value of an operand: a number, or text and its length.
struct Value {
  Int number = 0;
  const std::uint8_t* text = nullptr;

  static Value of(ByteSpan bytes) { return {Int{bytes.size()}, bytes.data()}; }
  std::string_view as_text() const {
    return text == nullptr ? "" : tor::as_text({text, static_cast<std::size_t>(number)});
  }
};

/// Integers, quoted text, fields, operators and brackets. docs/page-language.md has the grammar.
class Expression {
 public:
  /// Throws SyntaxError if it knows no such field.
  using Resolve = std::function<Operand(const Reference&)>;

  /// Gives the value of operands()[at], or nothing if it has none yet.
  using ValueOf = std::function<std::optional<Value>(std::size_t at)>;

  /// Whether `a & 1 == 1` is `(a & 1) == 1`, or as in C.
  enum class Binding { bits_first, as_in_c };

  Expression() = default;

  /// Throws SyntaxError.
  Expression(std::string_view text, const Resolve& resolve, Binding binding = Binding::bits_first);

  bool empty() const { return terms_.empty(); }
  const std::string& text() const { return text_; }

  /// Each once, in the order of first mention.
  const std::vector<Operand>& operands() const { return operands_; }

  /// Whether it is one operand and nothing more.
  bool is_operand() const { return terms_.size() == 1 && !operands_.empty(); }

  /// Nothing if an operand has no value, or a step overflows or divides by zero.
  std::optional<Int> evaluate(const ValueOf& value_of) const;

  /// Its value, if it has no operands.
  std::optional<Int> constant() const;

  /// The `a` of `a × operand + b`, where `a` is a constant and `b` does not hold the operand.
  /// Zero if the expression has no such form.
  Int factor_of(std::size_t operand) const;

  /// The `k` of `operand != k`, if the whole expression has that form.
  std::optional<Int> excluded_value() const;

 private:
  class Parser;

  enum class Op {
    number,
    text,
    operand,
    negate,
    invert,
    either,
    both,
    equal,
    unequal,
    less,
    at_most,
    greater,
    at_least,
    bit_or,
    bit_and,
    shift_left,
    shift_right,
    add,
    subtract,
    multiply,
    divide,
    remainder
  };

  /// Each comes after the terms that it is made of.
  struct Term {
    Op op = Op::number;
    std::size_t left = 0;  ///< For an operand, its place among the operands.
    std::size_t right = 0;
    bool is_text = false;
    Int number = 0;
    std::string text;
  };

  static std::optional<Int> calculate(Op op, Int a, Int b);
  std::optional<Value> evaluate(std::size_t at, const ValueOf& value_of) const;
  std::optional<Int> constant(std::size_t term) const;
  std::optional<Int> factor_in(std::size_t at, std::size_t operand) const;

  std::string text_;
  std::vector<Term> terms_;
  std::vector<Operand> operands_;
};

}  // namespace tor::layout
