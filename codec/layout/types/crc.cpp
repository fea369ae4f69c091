// `crc(32, 0x04C11DB7, 0, 0, 0, a..b)`: any CRC, a byte at a time from a table.
#include <fmt/format.h>

#include <array>

#include "codec/layout/types/catalog.hpp"

namespace tor::layout {
namespace {

std::uint64_t reflected(std::uint64_t value, std::size_t bits) {
  std::uint64_t result = 0;
  for (std::size_t bit = 0; bit < bits; ++bit) result = result << 1 | (value >> bit & 1);
  return result;
}

}  // namespace

Checksum make_crc(std::size_t bits, std::uint64_t polynomial, std::uint64_t start,
                  bool is_reflected, std::uint64_t final_xor) {
  // The state lies at that end of the word at which bytes come in, so one loop serves every width.
  const std::size_t shift = is_reflected ? 0 : 64 - bits;
  const auto placed = [&](std::uint64_t value) {
    return is_reflected ? reflected(value, bits) : value << shift;
  };
  const std::uint64_t divisor = placed(polynomial);
  std::array<std::uint64_t, 256> table{};
  for (std::uint64_t byte = 0; byte < table.size(); ++byte) {
    std::uint64_t state = is_reflected ? byte : byte << 56;
    for (int bit = 0; bit < 8; ++bit) {
      state =
          is_reflected ? state >> 1 ^ (state & 1) * divisor : state << 1 ^ (state >> 63) * divisor;
    }
    table[byte] = state;
  }
  const auto extend = [table, is_reflected](std::uint64_t state, ByteSpan bytes) {
    for (const std::uint8_t byte : bytes) {
      state = is_reflected ? state >> 8 ^ table[(state ^ byte) & 0xFF]
                           : state << 8 ^ table[state >> 56 ^ byte];
    }
    return state;
  };
  return {fmt::format("crc {} {} {} {} {}", bits, polynomial, start, is_reflected, final_xor),
          placed(start), extend,
          [shift, final_xor](std::uint64_t state) { return state >> shift ^ final_xor; }};
}

}  // namespace tor::layout
