#include "harness/jobs/import/term.hpp"

#include <algorithm>

#include "codec/base/text.hpp"

namespace tor::ksy {
namespace {

std::optional<Int> fold(Int a, std::string_view op, Int b) {
  constexpr Int largest = Int{1} << 62;
  if (std::max({a, -a, b, -b}) > largest) return std::nullopt;
  if (op == "+") return a + b;
  if (op == "-") return a - b;
  if (op == "*") return a * b;
  if (op == "<<" && b >= 0 && b < 64) return a * (Int{1} << static_cast<int>(b));
  if (b == 0 || (op != "%" && op != "/")) return std::nullopt;
  const Int remainder = (a % b + b) % b;
  return op == "%" ? remainder : (a - remainder) / b;
}

/// With the page's meaning of `op`.
Term joined(const Term& left, std::string_view op, const Term& right) {
  Term term{.level = level_of(op)};
  // Readers differ on how these bind, so they get brackets that the parser does not need.
  const auto side = [&](const Term& part, Level least) {
    const bool mixes = term.level >= Level::bit_or && term.level <= Level::shift;
    const bool is_masked = term.level == Level::comparison && part.level < Level::sum;
    return part.within((mixes && part.level != term.level) || is_masked ? Level::sign : least);
  };
  term.text = fmt::format("{} {} {}", side(left, term.level), op, side(right, tighter(term.level)));
  term.depend_on(left);
  term.depend_on(right);
  term.is_linear &= term.level == Level::sum || (op == "*" && (left.constant || right.constant));
  term.may_be_negative |= op == "-";
  if (term.level <= Level::comparison) term.is_signed = term.may_be_negative = false;
  return term;
}

bool is_printable(char letter) {
  return letter >= ' ' && letter <= '~';
}

}  // namespace

void Term::depend_on(const Term& part) {
  is_linear &= part.is_linear;
  uses_cursor |= part.uses_cursor;
  may_look_ahead |= part.may_look_ahead;
  is_signed |= part.is_signed;
  may_be_negative |= part.may_be_negative;
}

Term number_term(Int value, bool in_hex) {
  return {.text = in_hex && value > 9 ? fmt::format("0x{:X}", value) : fmt::format("{}", value),
          .level = value < 0 ? Level::sign : Level::atom,
          .constant = value,
          .is_signed = value < 0,
          .may_be_negative = value < 0};
}

Term enum_term(const Enum& names, const Enum::Member& member) {
  Term term = number_term(member.number, member.in_hex);
  term.label = member.name;
  term.names = &names;
  return term;
}

Term literal_term(Term::Kind kind, const std::string& bytes) {
  const bool keeps_letters = kind == Term::Kind::text && is_utf8(bytes);
  std::string text = "\"";
  for (const char letter : bytes) {
    const auto code = static_cast<std::uint8_t>(letter);
    // The last two would end a code span or a cell.
    const bool is_plain =
        is_printable(letter) && std::string_view("\"\\`|").find(letter) == text.npos;
    text += is_plain || (keeps_letters && code >= 0x80) ? std::string(1, letter)
                                                        : fmt::format("\\x{:02X}", code);
  }
  return {.kind = kind, .text = text + '"', .literal = bytes};
}

Term call_term(std::string_view function, const Term& argument, Term::Kind kind) {
  Term term{kind, fmt::format("{}({})", function, argument.text)};
  term.depend_on(argument);
  term.is_linear = false;
  return term;
}

Term unary_term(std::string_view op, const Term& operand) {
  const bool is_test = op == "not";
  if (operand.constant && op != "~")
    return number_term(is_test ? Int{*operand.constant == 0} : -*operand.constant);
  Term term{.text = fmt::format("{}{}", is_test ? "not " : op, operand.within(Level::atom)),
            .level = is_test ? Level::negation : Level::sign};
  term.depend_on(operand);
  term.is_linear &= op == "-";
  term.is_signed = term.may_be_negative = !is_test;
  return term;
}

Term binary_term(const Term& left, std::string_view op, const Term& right) {
  if (left.constant && right.constant) {
    if (const std::optional<Int> value = fold(*left.constant, op, *right.constant))
      return number_term(*value, left.text.starts_with("0x"));
  }
  if (op == "%" && (left.may_be_negative || right.is_signed)) {
    Term term = joined(joined(joined(left, "%", right), "+", right), "%", right);
    term.is_signed = term.may_be_negative = right.is_signed;
    return term;
  }
  if (op == "/" && (left.is_signed || right.is_signed))
    return joined(joined(left, "-", binary_term(left, "%", right)), "/", right);
  Term term = joined(left, op, right);
  if (op == "+") term.kind = left.kind;
  if (op == "&" && !(left.may_be_negative && right.may_be_negative))
    term.is_signed = term.may_be_negative = false;
  return term;
}

Term choice_term(const Term& test, const Term& yes, const Term& no) {
  Term term{yes.kind < Term::Kind::record ? yes.kind : Term::Kind::choice,
            fmt::format("{} ? {} : {}", test.within(Level::any), yes.within(Level::any), no.text),
            Level::choice};
  term.names = yes.names;
  if (term.kind == Term::Kind::choice) term.parts = {test, yes, no};
  for (const Term* part : {&test, &yes, &no}) term.depend_on(*part);
  term.is_linear = false;
  return term;
}

std::string hex_pairs(const std::string& bytes) {
  std::string text;
  for (const char byte : bytes)
    text += fmt::format("{}{:02X}", text.empty() ? "" : " ", static_cast<std::uint8_t>(byte));
  return text;
}

std::string bytes_cell(const std::string& bytes) {
  return std::ranges::all_of(bytes, is_printable) ? literal_term(Term::Kind::bytes, bytes).text
                                                  : hex_pairs(bytes);
}

}  // namespace tor::ksy
