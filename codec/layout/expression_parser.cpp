#include <fmt/core.h>

#include <array>

#include "codec/base/text.hpp"
#include "codec/layout/expression.hpp"

namespace tor::layout {

class Expression::Parser {
 public:
  Parser(Expression& made, const Resolve& resolve, Binding binding)
      : made_(made), rest_(made.text_), resolve_(resolve), binding_(binding) {}

  void parse() {
    binary(0);
    if (!trim(rest_).empty()) expected("an operator");
  }

 private:
  struct Operator {
    std::string_view symbol;
    Op op;
    int level;  ///< The higher, the tighter it binds.
  };

  static constexpr int not_level = 3;
  static constexpr int comparison_level = 6;
  static constexpr int sign_level = 12;

  /// Each comes before any shorter one that it starts with.
  static constexpr std::array<Operator, 18> operators{{{"or", Op::either, 1},
                                                       {"and", Op::both, 2},
                                                       {"<<", Op::shift_left, 9},
                                                       {">>", Op::shift_right, 9},
                                                       {"==", Op::equal, comparison_level},
                                                       {"!=", Op::unequal, comparison_level},
                                                       {"<=", Op::at_most, comparison_level},
                                                       {">=", Op::at_least, comparison_level},
                                                       {"<", Op::less, comparison_level},
                                                       {">", Op::greater, comparison_level},
                                                       {"|", Op::bit_or, 7},
                                                       {"&", Op::bit_and, 8},
                                                       {"+", Op::add, 10},
                                                       {"-", Op::subtract, 10},
                                                       {"*", Op::multiply, 11},
                                                       {"×", Op::multiply, 11},
                                                       {"/", Op::divide, 11},
                                                       {"%", Op::remainder, 11}}};

  [[noreturn]] void expected(std::string_view what) const {
    constexpr std::array<std::array<std::string_view, 2>, 5> slips{
        {{"&&", "and"}, {"||", "or"}, {"!", "not"}, {"=", "=="}, {"x ", "×"}}};
    const std::string_view found = trim(rest_);
    const auto* const slip =
        std::ranges::find_if(slips, [&](const auto& pair) { return found.starts_with(pair[0]); });
    throw SyntaxError{fmt::format(
        "expected {}, found {}{}", what, found.empty() ? "the end" : fmt::format("\"{}\"", found),
        slip == slips.end() ? "" : fmt::format("; did you mean \"{}\"?", (*slip)[1]))};
  }

  bool accept(std::string_view symbol) {
    if (is_name_letter(symbol.front())) return take_word(rest_, symbol);
    rest_ = trim(rest_);
    if (!rest_.starts_with(symbol) || rest_.starts_with("&&") || rest_.starts_with("||")) {
      return false;
    }
    rest_.remove_prefix(symbol.size());
    return true;
  }

  int level_of(const Operator& found) const {
    const bool loosened =
        binding_ == Binding::as_in_c && (found.op == Op::bit_or || found.op == Op::bit_and);
    return loosened ? found.level - 3 : found.level;
  }

  std::size_t add(Term term) {
    made_.terms_.push_back(std::move(term));
    return made_.terms_.size() - 1;
  }

  /// Reads a value, and every operator after it that binds tighter than `loosest`.
  std::size_t binary(int loosest) {
    std::size_t left = unary();
    for (bool compared = false;;) {
      const std::string_view before = rest_;
      const auto* const found =
          std::ranges::find_if(operators, [&](const Operator& one) { return accept(one.symbol); });
      if (found == operators.end() || level_of(*found) <= loosest) {
        rest_ = before;
        return left;
      }
      const bool compares = found->level == comparison_level;
      if (compares && compared && binding_ != Binding::as_in_c) {
        throw SyntaxError{"comparisons do not chain; join them with \"and\""};
      }
      compared = compares;
      const std::optional<std::size_t> named = compares ? name_of_number(left) : std::nullopt;
      const std::size_t right = named ? *named : binary(level_of(*found));
      if (compares) {
        make_comparable(left, right);
        make_comparable(right, left);
      } else if (found->level > not_level) {
        require_number(left);
        require_number(right);
      }
      if (compares && made_.terms_[left].is_text != made_.terms_[right].is_text) {
        throw SyntaxError{"text cannot be compared with a number"};
      }
      left = add({found->op, left, right});
    }
  }

  std::size_t unary() {
    if (accept("not")) return add({Op::invert, binary(not_level)});
    if (accept("-")) return add({Op::negate, require_number(binary(sign_level))});
    if (accept("(")) {
      const std::size_t inside = binary(0);
      if (!accept(")")) expected("\")\"");
      return inside;
    }
    if (rest_.starts_with('"')) {
      return add({.op = Op::text, .is_text = true, .text = take_quoted(rest_)});
    }
    const std::string_view word = take_name();
    if (word[0] < '0' || word[0] > '9')
      return operand(accept("(") ? call(word) : Reference{{}, word});
    const std::optional<std::uint64_t> number = parse_number(word);
    if (!number) {
      throw SyntaxError{
          fmt::format("expected a number like 16 or 0x10 that fits 64 bits, found \"{}\"", word)};
    }
    return add({.number = *number});
  }

  /// With the dots that reach into a record, but not the two that make a range.
  std::string_view peek_name() {
    rest_ = trim(rest_);
    std::size_t end = 0;
    while (end < rest_.size() &&
           (is_name_letter(rest_[end]) || (rest_[end] == '.' && rest_.substr(end, 2) != ".."))) {
      ++end;
    }
    return rest_.substr(0, end);
  }

  std::string_view take_name() {
    const std::string_view name = peek_name();
    if (name.empty()) expected("a number or a field");
    rest_.remove_prefix(name.size());
    return name;
  }

  Reference call(std::string_view function) {
    const std::vector<std::string> names{"count",   "size", "offset", "crc32",
                                         "adler32", "sum8", "sum16",  "sum32"};
    const auto found = std::ranges::find(names, lower(function));
    if (found == names.end()) {
      throw SyntaxError{
          fmt::format("there is no function \"{}\"{}", function, suggestion(function, names))};
    }
    Reference reference{static_cast<Aspect>(1 + (found - names.begin())), take_name()};
    if (is_checksum(reference.aspect)) reference.last = accept("..") ? take_name() : reference.name;
    if (!accept(")")) expected("\")\"");
    return reference;
  }

  std::size_t operand(const Reference& reference) {
    const Operand found = resolve_(reference);
    std::vector<Operand>& operands = made_.operands_;
    const std::size_t at = std::ranges::find(operands, found.id, &Operand::id) - operands.begin();
    if (at == operands.size()) operands.push_back(found);
    return add({.op = Op::operand, .left = at, .is_text = found.is_text});
  }

  const Operand* operand_at(std::size_t term) const {
    const Term& found = made_.terms_[term];
    return found.op == Op::operand ? &made_.operands_[found.left] : nullptr;
  }

  /// Reads the `pcm` of `encoding == pcm`.
  std::optional<std::size_t> name_of_number(std::size_t left) {
    const Operand* field = operand_at(left);
    if (field == nullptr || field->names == nullptr) return std::nullopt;
    const std::optional<Cell> number = field->names->number_of(peek_name());
    if (!number) return std::nullopt;
    take_name();
    return add({.number = field->number.value_of(*number)});
  }

  /// Puts a quoted text into the terms of the field that it is compared with.
  void make_comparable(std::size_t literal, std::size_t other) {
    Term& quoted = made_.terms_[literal];
    const Operand* field = operand_at(other);
    if (quoted.op != Op::text || field == nullptr) return;
    if (field->drops_nuls) quoted.text.resize(length_without_zeros(as_bytes(quoted.text)));
    if (field->is_text) return;
    std::optional<Cell> number;
    if (field->names != nullptr) number = field->names->number_of(quoted.text);
    if (!number && field->number.size > 0 && field->number.size == quoted.text.size()) {
      number = field->number.load(as_bytes(quoted.text).data());
    }
    if (number) quoted = {.number = field->number.value_of(*number)};
  }

  std::size_t require_number(std::size_t term) const {
    if (made_.terms_[term].is_text) throw SyntaxError{"text can only be compared"};
    return term;
  }

  Expression& made_;
  std::string_view rest_;
  const Resolve& resolve_;
  Binding binding_;
};

Expression::Expression(std::string_view text, const Resolve& resolve, Binding binding)
    : text_(text) {
  // It also bounds how deep the parser and the evaluator call themselves.
  constexpr std::size_t longest = 500;
  if (text.size() > longest) {
    throw SyntaxError{
        fmt::format("expected at most {} characters, found {}", longest, text.size())};
  }
  Parser(*this, resolve, binding).parse();
}

}  // namespace tor::layout
