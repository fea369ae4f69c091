#include "codec/layout/constants.hpp"

#include <fmt/core.h>

#include <charconv>

#include "codec/base/text.hpp"
#include "codec/layout/expression.hpp"

namespace tor::layout {
namespace {

template <class Real, class Bits>
std::optional<Int> float_bits(std::string_view text) {
  Real real = 0;
  const char* const end = text.data() + text.size();
  const auto result = std::from_chars(end - text.size(), end, real);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return std::bit_cast<Bits>(real);
}

}  // namespace

std::optional<Int> constant_of(std::string_view text) {
  if (text.empty() || text.starts_with('"')) return std::nullopt;
  try {
    return Expression(text, [](const Reference&) -> Operand { throw SyntaxError{}; }).constant();
  } catch (const SyntaxError&) {
    return std::nullopt;
  }
}

std::optional<Int> number_constant(std::string_view text, const NumberType& type,
                                   const Names* names) {
  if (const std::optional<Int> number = !type.is_float ? constant_of(text)
                                        : type.size == 4
                                            ? float_bits<float, std::uint32_t>(text)
                                            : float_bits<double, std::uint64_t>(text)) {
    if (type.holds(*number)) return number;
    throw SyntaxError{
        fmt::format("expected {} to {}, found {}", type.least(), type.most(), *number)};
  }
  const std::optional<std::string> bytes = constant_bytes(text);
  if (names != nullptr) {
    const std::optional<Cell> named =
        names->number_of(text.starts_with('"') && bytes ? *bytes : text);
    if (named && type.holds(type.value_of(*named))) return type.value_of(*named);
  }
  if (!bytes) return std::nullopt;
  if (bytes->size() != type.size || !type.fills_word()) {
    throw SyntaxError{fmt::format("expected a number of {} bits, found {}, which is {}", type.bits,
                                  text, counted(bytes->size(), "byte"))};
  }
  return type.value_of(type.load(as_bytes(*bytes).data()));
}

std::string bytes_constant(std::string_view text, std::optional<std::size_t> length, bool filled) {
  constexpr std::size_t most_zeros = 1 << 20;
  std::optional<std::string> bytes = constant_bytes(text);
  if (text == "0" && length && *length <= most_zeros) bytes.emplace(*length, '\0');
  if (!bytes) {
    throw SyntaxError{fmt::format(
        "expected text in quotes, or bytes like FF FF, found \"{}\"{}", text,
        is_identifier(text) ? fmt::format("; did you mean \"{}\", in quotes?", text) : "")};
  }
  if (length && (filled ? bytes->size() > *length : bytes->size() != *length)) {
    throw SyntaxError{fmt::format("expected {}, found {}, which is {}", counted(*length, "byte"),
                                  text, bytes->size())};
  }
  if (length) bytes->resize(*length);
  return *bytes;
}

}  // namespace tor::layout
