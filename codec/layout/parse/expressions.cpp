#include "codec/layout/parse/expressions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "codec/base/text.hpp"
#include "codec/layout/model/model.hpp"
#include "codec/layout/parse/cell_text.hpp"

namespace tor::layout {
namespace {

/// A precedence-climbing parser.
class ExprParser {
 public:
  ExprParser(std::string_view text, Precedence precedence) : rest_(text), precedence_(precedence) {}

  ExprPtr parse() {
    ExprPtr expr = choice();
    if (!trim(rest_).empty()) expected("an operator");
    return expr;
  }

 private:
  struct Operator {
    std::string_view symbol;
    Op op;
    int level;  ///< The higher, the tighter it binds.
  };

  static constexpr int not_level = 3;
  static constexpr int sign_level = 13;

  /// Each comes before any shorter one that it starts with.
  static constexpr std::array<Operator, 19> operators{{{"or", Op::logical_or, 1},
                                                       {"and", Op::logical_and, 2},
                                                       {"<<", Op::shift_left, 10},
                                                       {">>", Op::shift_right, 10},
                                                       {"==", Op::equal, 6},
                                                       {"!=", Op::unequal, 6},
                                                       {"<=", Op::at_most, 6},
                                                       {">=", Op::at_least, 6},
                                                       {"<", Op::less, 6},
                                                       {">", Op::greater, 6},
                                                       {"|", Op::bit_or, 7},
                                                       {"^", Op::bit_xor, 8},
                                                       {"&", Op::bit_and, 9},
                                                       {"+", Op::add, 11},
                                                       {"-", Op::subtract, 11},
                                                       {"*", Op::multiply, 12},
                                                       {"×", Op::multiply, 12},
                                                       {"/", Op::divide, 12},
                                                       {"%", Op::remainder, 12}}};

  [[noreturn]] void expected(std::string_view what) const {
    constexpr std::array<std::array<std::string_view, 2>, 5> slips{
        {{"&&", "and"}, {"||", "or"}, {"!", "not"}, {"=", "=="}, {"x ", "×"}}};
    const std::string_view found = trim(rest_);
    const auto* const slip =
        std::ranges::find_if(slips, [&](const auto& pair) { return found.starts_with(pair[0]); });
    throw CellError{fmt::format(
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
        precedence_ == Precedence::as_in_c && found.op >= Op::bit_or && found.op <= Op::bit_and;
    return loosened ? found.level - 4 : found.level;
  }

  void expect(std::string_view symbol) {
    if (!accept(symbol)) expected(fmt::format("\"{}\"", symbol));
  }

  ExprPtr choice(bool is_compared = false) {
    ExprPtr test = binary(0, is_compared);
    if (!accept("?")) return test;
    const ExprPtr chosen = choice();
    expect(":");
    return make_operation(Op::choose, test, chosen, choice());
  }

  /// Reads a value, and every operator after it that binds tighter than `loosest`.
  ExprPtr binary(int loosest, bool is_compared = false) {
    ExprPtr left = unary(is_compared);
    for (bool compared = false;;) {
      const std::string_view before = rest_;
      const auto* const found =
          std::ranges::find_if(operators, [&](const Operator& one) { return accept(one.symbol); });
      if (found == operators.end() || level_of(*found) <= loosest) {
        rest_ = before;
        return left;
      }
      if (is_comparison(found->op) && compared && precedence_ != Precedence::as_in_c) {
        throw CellError{"comparisons do not chain; join them with \"and\""};
      }
      compared = is_comparison(found->op);
      left = make_expr(Expr::Operation{found->op, left, binary(level_of(*found), compared)});
    }
  }

  /// After a comparison, a word such as `8bit` may be the name of a number.
  ExprPtr unary(bool is_compared) {
    if (accept("not")) return make_expr(Expr::Operation{Op::logical_not, binary(not_level)});
    if (accept("-")) return make_expr(Expr::Operation{Op::negate, binary(sign_level)});
    if (accept("~")) return make_operation(Op::bit_not, binary(sign_level));
    if (accept("(")) {
      ExprPtr inside = choice(is_compared);
      expect(")");
      return inside;
    }
    if (rest_.starts_with('"')) return make_expr(Expr::Text{take_quoted(rest_)});
    std::string word = take_name();
    if (const std::optional<std::uint64_t> number = parse_number(word))
      return make_expr(Int{*number});
    if (word[0] >= '0' && word[0] <= '9' && !is_compared) {
      throw CellError{
          fmt::format("expected a number like 16 or 0x10 that fits 64 bits, found \"{}\"", word)};
    }
    return accept("(") ? call(lower(word)) : make_expr(path(std::move(word)));
  }

  /// A name, with any subscripts and fields that follow it.
  Reference path(std::string name) {
    Reference reference{.name = std::move(name)};
    while (accept("[")) {
      const std::string_view start = rest_;
      const ExprPtr subscript = choice();
      reference.subscripts.push_back(make_expr(
          subscript->node, std::string(trim(start.substr(0, start.size() - rest_.size())))));
      expect("]");
      reference.name += "[]";
      if (rest_.starts_with('.') && !rest_.starts_with("..")) reference.name += take_name();
    }
    return reference;
  }

  /// With the dots that reach into a record, but not the two that make a range.
  std::string take_name() {
    rest_ = trim(rest_);
    std::size_t end = 0;
    while (end < rest_.size() &&
           (is_name_letter(rest_[end]) || (rest_[end] == '.' && rest_.substr(end, 2) != ".."))) {
      ++end;
    }
    if (end == 0) expected("a number or a field");
    return std::string(std::exchange(rest_, rest_.substr(end)).substr(0, end));
  }

  /// After the opening bracket.
  ExprPtr call(const std::string& function) {
    // `index()` and `root().x` are those words even where a field has their name.
    if (accept(")"))
      return make_expr(path(function + "()" + (rest_.starts_with('.') ? take_name() : "")));
    ExprPtr result = function == "length"   ? make_operation(Op::length, choice())
                     : function == "number" ? make_operation(Op::number, choice())
                     : function == "text"   ? make_operation(Op::text, choice())
                     : function == "raw"    ? make_operation(Op::raw, choice())
                     : function == "min" || function == "max" || function == "sum"
                         ? fold(function)
                         : make_expr(field_function(function));
    expect(")");
    return result;
  }

  ExprPtr fold(std::string_view function) {
    ExprPtr first = choice();
    if (function != "sum" && trim(rest_).starts_with(',')) {
      while (accept(","))
        first = make_operation(function == "min" ? Op::minimum : Op::maximum, first, choice());
      return first;
    }
    const auto* named = first->as<Reference>();
    if (named == nullptr || named->fold != Fold::no || named->aspect == Aspect::checksum)
      throw CellError{fmt::format("expected an array, as in {}(runs.length)", function)};
    Reference reference = *named;
    reference.fold = function == "sum" ? Fold::sum : function == "min" ? Fold::least : Fold::most;
    return make_expr(std::move(reference));
  }

  Reference field_function(const std::string& function) {
    const Aspect aspect = function == "count"    ? Aspect::count
                          : function == "size"   ? Aspect::size
                          : function == "offset" ? Aspect::offset
                          : function == "end"    ? Aspect::area
                                                 : Aspect::checksum;
    const auto checksum = aspect == Aspect::checksum ? checksum_for(function) : nullptr;
    std::string name = take_name();
    if (accept("()")) name += rest_.starts_with('.') ? "()" + take_name() : "()";
    const bool is_plain = equal_any_case(name, "plain") && accept("(");
    Reference reference = path(is_plain ? take_name() : std::move(name));
    if (is_plain) expect(")");
    if (is_plain && aspect != Aspect::size && aspect != Aspect::checksum)
      throw CellError{"plain() goes in size() or in a checksum"};
    reference.aspect = aspect;
    reference.checksum = checksum;
    reference.is_plain = is_plain;
    if (checksum != nullptr && !is_plain && accept("..")) reference.last = path(take_name()).name;
    if (equal_any_case(reference.last, reference.name)) reference.last.clear();
    return reference;
  }

  std::shared_ptr<const Checksum> checksum_for(const std::string& function) {
    if (function == "crc") return std::make_shared<const Checksum>(crc_parameters());
    if (const Checksum* found = catalog().checksum(function))
      return std::make_shared<const Checksum>(*found);
    std::vector<std::string> known{"count", "size", "offset", "min",    "max",  "sum",
                                   "crc",   "end",  "length", "number", "text", "raw"};
    for (const Checksum& checksum : catalog().checksums) known.push_back(checksum.word);
    throw CellError{
        fmt::format("there is no function \"{}\"{}", function, suggestion(function, known))};
  }

  Checksum crc_parameters() {
    const auto next = [&](std::string_view what, Int least, Int most) {
      const std::optional<Int> number = constant_of(choice());
      if (!number || *number < least || *number > most || !accept(",")) {
        throw CellError{
            fmt::format("expected {} from {} to {}, as in crc(32, 0x04C11DB7, 0, 0, 0, a..b)", what,
                        least, most)};
      }
      return static_cast<std::uint64_t>(*number);
    };
    const std::uint64_t bits = next("a number of bits", 1, 64);
    const Int most = (Int{1} << bits) - 1;
    const std::uint64_t polynomial = next("a polynomial", 1, most);
    const std::uint64_t start = next("a start value", 0, most);
    const bool is_reflected = next("\"reflected\"", 0, 1) == 1;
    return make_crc(bits, polynomial, start, is_reflected, next("a final XOR", 0, most));
  }

  std::string_view rest_;
  Precedence precedence_;
};

}  // namespace

ExprPtr parse_expr(std::string_view text, Precedence precedence) {
  // It also bounds how deep the code that walks an expression calls itself.
  constexpr std::size_t longest = 4000;
  if (text.size() > longest) {
    throw CellError{fmt::format("expected at most {} characters, found {}", longest, text.size())};
  }
  return make_expr(ExprParser(text, precedence).parse()->node, std::string(text));
}

std::optional<Int> parse_constant(std::string_view text) {
  if (const std::optional<std::uint64_t> plain = parse_number(text)) return *plain;
  if (text.empty()) return std::nullopt;
  try {
    return constant_of(parse_expr(text));
  } catch (const CellError&) {
    return std::nullopt;
  }
}

Literal parse_literal(std::string_view text, const NumberType* type) {
  Literal literal{.text = std::string(text), .bytes = constant_bytes(text)};
  literal.number = type != nullptr && type->is_float ? type->family->constant(*type, text)
                                                     : parse_constant(text);
  literal.name = text.starts_with('"') && literal.bytes ? *literal.bytes : literal.text;
  return literal;
}

std::optional<std::size_t> stated_number(const ExprPtr& expr) {
  const std::optional<Int> number = constant_of(expr);
  if (!number) return std::nullopt;
  if (*number < 0 || *number > model::largest_stated) {
    throw CellError{fmt::format("expected 0 to {}, found {}", model::largest_stated, *number)};
  }
  return static_cast<std::size_t>(*number);
}

}  // namespace tor::layout
