#include "harness/jobs/import/syntax.hpp"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

namespace tor::ksy {
namespace {

/// Each comes before any shorter one that it starts with.
constexpr std::array<std::pair<std::string_view, Level>, 18> binary_operators{
    {{"or", Level::any},
     {"and", Level::all},
     {"<<", Level::shift},
     {">>", Level::shift},
     {"==", Level::comparison},
     {"!=", Level::comparison},
     {"<=", Level::comparison},
     {">=", Level::comparison},
     {"<", Level::comparison},
     {">", Level::comparison},
     {"|", Level::bit_or},
     {"^", Level::bit_xor},
     {"&", Level::bit_and},
     {"+", Level::sum},
     {"-", Level::sum},
     {"*", Level::product},
     {"/", Level::product},
     {"%", Level::product}}};

bool is_digit(char letter) {
  return letter >= '0' && letter <= '9';
}

bool is_word_letter(char letter) {
  return is_digit(letter) || letter == '_' || ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

class SyntaxParser {
  using Kind = Syntax::Kind;

 public:
  explicit SyntaxParser(const Yaml& node) : place_(node.place), rest_(node.text()) {}

  Syntax whole_expression() { return ended(expression()); }

  Syntax whole_call() {
    Syntax call = leaf(Kind::name, path());
    while (accept(".")) call.word += '.' + word();
    if (accept("(")) read_list(call, ")");
    return ended(std::move(call));
  }

 private:
  Syntax ended(Syntax syntax) {
    if (peek() != '\0') expected("an operator");
    return syntax;
  }

  [[noreturn]] void expected(std::string_view what) const {
    place_.fail("expected {}, found {}", what,
                rest_.empty() ? "the end" : fmt::format("\"{}\"", rest_.substr(0, 30)));
  }

  char peek() {
    rest_.remove_prefix(std::min(rest_.size(), rest_.find_first_not_of(" \t\r\n")));
    return at(0);
  }

  char at(std::size_t index) const { return index < rest_.size() ? rest_[index] : '\0'; }

  std::string_view take(std::size_t length) {
    return std::exchange(rest_, rest_.substr(std::min(length, rest_.size()))).substr(0, length);
  }

  bool accept(std::string_view symbol) {
    peek();
    if (!rest_.starts_with(symbol)) return false;
    if (is_word_letter(symbol.back()) && is_word_letter(at(symbol.size()))) return false;
    take(symbol.size());
    return true;
  }

  void require(std::string_view symbol) {
    if (!accept(symbol)) expected(fmt::format("\"{}\"", symbol));
  }

  std::string word() {
    if (!is_word_letter(peek())) expected("a name or a value");
    return std::string(take(std::ranges::find_if_not(rest_, is_word_letter) - rest_.begin()));
  }

  std::string path() {
    std::string name = word();
    while (accept("::")) name += "::" + word();
    return name;
  }

  /// After `<`.
  std::string type_name() {
    std::string name = path();
    if (accept("[]")) name += "[]";
    require(">");
    return name;
  }

  Syntax leaf(Kind kind, std::string text = {}) const { return {kind, place_, std::move(text)}; }

  /// Each call lies deeper than the last, so this bounds all code that walks the tree.
  void descend() {
    constexpr std::size_t deepest = 200;
    if (++depth_ > deepest) place_.fail("the expression lies more than {} deep", deepest);
  }

  Syntax around(Kind kind, std::string text, Syntax first) {
    descend();
    Syntax syntax = leaf(kind, std::move(text));
    syntax.parts.push_back(std::move(first));
    return syntax;
  }

  void read_list(Syntax& into, std::string_view closer) {
    while (!accept(closer)) {
      into.parts.push_back(expression());
      if (!accept(",")) return require(closer);
    }
  }

  Syntax expression() {
    const std::size_t depth = depth_;
    descend();
    Syntax syntax = binary(Level::any);
    if (accept("?")) {
      syntax = around(Kind::choice, "", std::move(syntax));
      syntax.parts.push_back(expression());
      require(":");
      syntax.parts.push_back(expression());
    }
    depth_ = depth;
    return syntax;
  }

  /// A value, and each operator after it that binds at least as tightly as `loosest`.
  Syntax binary(Level loosest) {
    const std::size_t depth = depth_;
    descend();
    Syntax left = unary();
    while (true) {
      const std::string_view before = rest_;
      const auto* const found = std::ranges::find_if(
          binary_operators, [&](const auto& one) { return accept(one.first); });
      if (found == binary_operators.end() || found->second < loosest) {
        rest_ = before;
        depth_ = depth;
        return left;
      }
      left = around(Kind::binary, std::string(found->first), std::move(left));
      left.parts.push_back(binary(tighter(found->second)));
    }
  }

  Syntax unary() {
    if (accept("not")) return around(Kind::unary, "not", binary(Level::negation));
    if (accept("+")) return binary(Level::sign);
    for (const char* sign : {"-", "~"}) {
      if (accept(sign)) return around(Kind::unary, sign, binary(Level::sign));
    }
    Syntax value = atom();
    while (true) {
      if (accept("[")) {
        value = around(Kind::index, "", std::move(value));
        value.parts.push_back(expression());
        require("]");
      } else if (!accept(".")) {
        return value;
      } else if (accept("as<")) {
        value = around(Kind::cast, type_name(), std::move(value));
      } else {
        value = around(Kind::member, word(), std::move(value));
        if (accept("(")) read_list(value, ")");
      }
    }
  }

  Syntax atom() {
    if (accept("(")) {
      Syntax inside = expression();
      require(")");
      return inside;
    }
    if (accept("[")) {
      Syntax list = leaf(Kind::list);
      read_list(list, "]");
      return list;
    }
    if (accept("sizeof<")) return leaf(Kind::size_of, type_name());
    if (accept("f\"")) return formatted();
    if (peek() == '"' || peek() == '\'') return quoted();
    if (is_digit(peek()) || (peek() == '.' && is_digit(at(1)))) return number();
    return leaf(Kind::name, path());
  }

  Syntax number() {
    Syntax syntax = leaf(Kind::number, peek() == '.' ? "0" : word());
    const std::optional<Int> value = parse_integer(syntax.word);
    if (value && (at(0) != '.' || (is_word_letter(at(1)) && !is_digit(at(1))))) {
      syntax.number = *value;
      return syntax;
    }
    if (at(0) != '.' && syntax.word.find_first_of("eE") == syntax.word.npos)
      place_.fail("expected a number that fits 64 bits, found \"{}\"", syntax.word);
    if (accept(".") && is_digit(at(0))) syntax.word = word();
    if ((syntax.word.back() | 0x20) == 'e' && (accept("-") || accept("+"))) word();
    return leaf(Kind::other, "a fraction");
  }

  Syntax quoted() {
    const char quote = take(1)[0];
    Syntax syntax = leaf(Kind::text);
    while (at(0) != quote) {
      if (rest_.empty()) expected("a closing quote");
      const char letter = take(1)[0];
      syntax.word += letter == '\\' && quote == '"' ? escaped() : std::string(1, letter);
    }
    take(1);
    return syntax;
  }

  /// After the `f"` of `f"a{b}"`, which is `"a" + b.to_s`.
  Syntax formatted() {
    Syntax sum = leaf(Kind::text);
    while (at(0) != '"') {
      if (rest_.empty()) expected("a closing quote");
      const char letter = take(1)[0];
      if (letter == '{') {
        sum = around(Kind::binary, "+", std::move(sum));
        sum.parts.push_back(around(Kind::member, "to_s", expression()));
        require("}");
        sum = around(Kind::binary, "+", std::move(sum));
        sum.parts.push_back(leaf(Kind::text));
      } else {
        (sum.parts.empty() ? sum : sum.parts.back()).word +=
            letter == '\\' ? escaped() : std::string(1, letter);
      }
    }
    take(1);
    return sum;
  }

  /// After a backslash.
  std::string escaped() {
    constexpr std::string_view letters = "abtnvfre\"'\\";
    constexpr std::string_view meanings = "\a\b\t\n\v\f\r\x1B\"'\\";
    if (letters.find(at(0)) != letters.npos) return {meanings[letters.find(take(1))]};
    const std::optional<Int> code = parse_integer(
        at(0) == 'u' ? fmt::format("0x{}", take(5).substr(1))
                     : fmt::format("0o{}", take(rest_.find_first_not_of("01234567"))));
    if (!code || *code > 0xFFFF) place_.fail("unknown escape in quoted text");
    std::array<utf8proc_uint8_t, 4> bytes{};
    const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(*code), bytes.data());
    return {bytes.begin(), bytes.begin() + length};
  }

  Place place_;
  std::string_view rest_;
  std::size_t depth_ = 0;
};

}  // namespace

Level level_of(std::string_view binary_operator) {
  return std::ranges::find_if(binary_operators,
                              [&](const auto& one) { return one.first == binary_operator; })
      ->second;
}

Syntax parse_expression(const Yaml& node) {
  if (node.kind != Yaml::Kind::list) return SyntaxParser(node).whole_expression();
  Syntax list{Syntax::Kind::list, node.place};
  for (const Yaml& item : node.values) list.parts.push_back(parse_expression(item));
  return list;
}

Syntax parse_call(const Yaml& node) {
  return SyntaxParser(node).whole_call();
}

std::optional<Int> parse_integer(std::string_view text) {
  const bool is_negative = text.starts_with('-');
  std::string digits(text.substr(is_negative ? 1 : 0));
  if (digits.empty() || !is_digit(digits[0])) return std::nullopt;
  std::erase(digits, '_');
  int base = 10;
  if (digits.size() > 1 && digits[0] == '0') {
    // YAML 1.1 reads a leading zero as octal.
    const char mark = static_cast<char>(digits[1] | 0x20);
    base = mark == 'x' ? 16 : mark == 'b' ? 2 : 8;
    digits.erase(0, mark == 'x' || mark == 'b' || mark == 'o' ? 2 : 1);
  }
  std::uint64_t value = 0;
  const char* const end = digits.data() + digits.size();
  const std::from_chars_result read = std::from_chars(digits.data(), end, value, base);
  if (read.ec != std::errc() || read.ptr != end) return std::nullopt;
  return is_negative ? -Int{value} : Int{value};
}

}  // namespace tor::ksy
