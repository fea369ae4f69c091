#include "codec/base/bytes.hpp"

#include <fmt/core.h>

#include <charconv>

namespace tor {

std::string to_hex(ByteSpan bytes) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string text;
  text.reserve(bytes.size() * 2);
  for (const std::uint8_t byte : bytes) {
    text += digits[byte >> 4];
    text += digits[byte & 15];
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
  Bytes bytes;
  while (!text.empty()) {
    if (text.front() == ' ') {
      text.remove_prefix(1);
      continue;
    }
    if (text.size() < 2) return std::nullopt;
    std::uint8_t byte = 0;
    const char* const end = text.data() + 2;
    if (std::from_chars(end - 2, end, byte, 16).ptr != end) return std::nullopt;
    bytes.push_back(byte);
    text.remove_prefix(2);
  }
  return bytes;
}

}  // namespace tor
