#include "codec/layout/model/literal.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codec/base/text.hpp"
#include "codec/layout/model/source.hpp"

namespace tor::layout {

std::optional<Int> Literal::as_number(const NumberType& type, const Names* names) const {
  if (number) {
    if (type.holds(*number)) return number;
    throw CellError{fmt::format("expected {} to {}, found {}", type.least(), type.most(), *number)};
  }
  const std::optional<Cell> named = names == nullptr ? std::nullopt : names->number_of(name);
  if (named && type.holds(type.value_of(*named))) return type.value_of(*named);
  if (!bytes) return std::nullopt;
  if (!type.is_word()) return std::nullopt;
  if (bytes->size() != type.size || !type.fills_word()) {
    throw CellError{fmt::format("expected a number of {} bits, found {}, which is {}", type.bits,
                                text, counted(bytes->size(), "byte"))};
  }
  return type.value_at(tor::as_bytes(*bytes).data());
}

std::string Literal::as_bytes(std::optional<std::size_t> length, bool filled) const {
  constexpr std::size_t most_zeros = 1 << 20;
  if (!bytes && number == 0 && length && *length <= most_zeros) return std::string(*length, '\0');
  if (!bytes) {
    throw CellError{fmt::format(
        "expected text in quotes, or bytes like FF FF, found \"{}\"{}", text,
        is_identifier(text) ? fmt::format("; did you mean \"{}\", in quotes?", text) : "")};
  }
  if (length && (filled ? bytes->size() > *length : bytes->size() != *length)) {
    throw CellError{fmt::format("expected {}, found {}, which is {}", counted(*length, "byte"),
                                text, bytes->size())};
  }
  return *bytes + std::string(length.value_or(bytes->size()) - bytes->size(), '\0');
}

std::string show_constant(std::string_view bytes) {
  constexpr std::size_t longest = 40;
  const bool plain = bytes.size() <= longest && std::ranges::all_of(bytes, [](char letter) {
                       return letter >= ' ' && letter <= '~';
                     });
  return plain ? fmt::format("\"{}\"", bytes) : show_bytes(as_bytes(bytes));
}

}  // namespace tor::layout
