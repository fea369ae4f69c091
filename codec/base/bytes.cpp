#include "codec/base/bytes.hpp"

#include <fmt/format.h>

#include <array>

namespace tor {

std::string to_hex(ByteSpan bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text(bytes.size() * 2, '0');
  char* out = text.data();
  for (const std::uint8_t byte : bytes) {
    *out++ = digits[byte >> 4];
    *out++ = digits[byte & 15];
  }
  return text;
}

std::string show_bytes(ByteSpan bytes) {
  constexpr std::size_t most = 16;
  if (bytes.empty()) return "nothing";
  std::string text;
  for (const std::uint8_t byte : bytes.first(std::min(most, bytes.size()))) {
    text += fmt::format("{}{:02X}", text.empty() ? "" : " ", byte);
  }
  return bytes.size() > most ? fmt::format("{} ... ({} bytes)", text, bytes.size()) : text;
}

std::optional<Bytes> from_hex(std::string_view text) {
  constexpr unsigned no_digit = 0x100;
  static constexpr auto values = [] {
    std::array<std::uint16_t, 256> table{};
    table.fill(no_digit);
    for (std::uint16_t value = 0; value < 16; ++value)
      table["0123456789abcdef"[value]] = table["0123456789ABCDEF"[value]] = value;
    return table;
  }();
  const ByteSpan letters = as_bytes(text);
  Bytes bytes;
  std::uint8_t* out = bytes.extend(letters.size() / 2);
  std::size_t at = 0;
  while (at + 1 < letters.size()) {
    if (const unsigned byte = values[letters[at]] << 4 | values[letters[at + 1]]; byte < no_digit) {
      *out++ = static_cast<std::uint8_t>(byte);
      at += 2;
    } else if (letters[at++] != ' ') {
      return std::nullopt;
    }
  }
  if (at < letters.size() && letters[at] != ' ') return std::nullopt;
  bytes.truncate(out - bytes.data());
  return bytes;
}

}  // namespace tor
