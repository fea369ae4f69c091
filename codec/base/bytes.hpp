#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "codec/base/buffer.hpp"

namespace tor {

static_assert(std::endian::native == std::endian::little, "loads and stores assume little-endian");

using Bytes = Buffer<std::uint8_t>;
using ByteSpan = std::span<const std::uint8_t>;

inline ByteSpan as_bytes(std::string_view text) {
  return {reinterpret_cast<const std::uint8_t*>(text.data()), text.size()};
}

inline std::string_view as_text(ByteSpan bytes) {
  return {reinterpret_cast<const char*>(bytes.data()), bytes.size()};
}

/// Reads a little-endian number of 1 to 8 bytes.
inline std::uint64_t load_le(const std::uint8_t* at, std::size_t size) {
  std::uint64_t value = 0;
  std::memcpy(&value, at, size);
  return value;
}

inline void store_le(std::uint8_t* at, std::size_t size, std::uint64_t value) {
  std::memcpy(at, &value, size);
}

inline bool same_bytes(ByteSpan a, ByteSpan b) {
  return (a.data() == b.data() && a.size() == b.size()) || as_text(a) == as_text(b);
}

inline bool starts_with(ByteSpan bytes, std::string_view magic) {
  return as_text(bytes).starts_with(magic);
}

/// Whether binary data starts with a magic number, and not just text with that word.
inline bool has_magic(ByteSpan bytes, std::string_view magic) {
  const auto is_text = [](std::uint8_t byte) {
    return byte >= ' ' ? byte != 0xFF : byte == '\t' || byte == '\r' || byte == '\n';
  };
  const ByteSpan start = bytes.first(std::min<std::size_t>(bytes.size(), 16));
  return starts_with(bytes, magic) && (start.size() < 8 || !std::ranges::all_of(start, is_text));
}

inline bool all_zero(ByteSpan bytes) {
  return as_text(bytes).find_first_not_of('\0') == std::string_view::npos;
}

/// The length of `bytes` without the zeros at its end.
inline std::size_t length_without_zeros(ByteSpan bytes) {
  return as_text(bytes).find_last_not_of('\0') + 1;
}

/// "ff00": the form that files store.
std::string to_hex(ByteSpan bytes);

/// "FF 00", cut after 16 bytes: the form that messages show.
std::string show_bytes(ByteSpan bytes);

/// Accepts either case, and spaces between bytes.
std::optional<Bytes> from_hex(std::string_view text);

}  // namespace tor
