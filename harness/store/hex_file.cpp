#include "harness/store/hex_file.hpp"

#include <array>

#include "codec/base/text.hpp"
#include "codec/core/limits.hpp"
#include "harness/support/lines.hpp"

namespace tor {
namespace {

constexpr std::size_t bytes_per_line = 32;

/// Adds the bytes of a line that is just as most are written: full, and in lower case.
bool take_full_line(std::string_view line, Bytes& bytes) {
  using Letters [[gnu::vector_size(16)]] = std::uint8_t;
  using Pairs [[gnu::vector_size(16)]] = std::uint16_t;
  using Eight [[gnu::vector_size(8)]] = std::uint8_t;
  if (line.size() != 2 * bytes_per_line) return false;
  std::uint8_t* const out = bytes.extend(bytes_per_line);
  Letters valid = ~Letters{};
  for (std::size_t at = 0; at < line.size(); at += sizeof(Letters)) {
    Letters letters;
    std::memcpy(&letters, &line[at], sizeof letters);
    const auto is_letter = std::bit_cast<Letters>(Letters(letters - 'a') < 6);
    valid &= is_letter | std::bit_cast<Letters>(Letters(letters - '0') < 10);
    const auto pairs = std::bit_cast<Pairs>(Letters((letters & 15) + (is_letter & 9)));
    const auto eight = __builtin_convertvector(pairs << 4 | pairs >> 8, Eight);
    std::memcpy(out + at / 2, &eight, sizeof eight);
  }
  const auto [low, high] = std::bit_cast<std::array<std::uint64_t, 2>>(~valid);
  if ((low | high) != 0) bytes.truncate(bytes.size() - bytes_per_line);
  return (low | high) == 0;
}

}  // namespace

Bytes write_hex_file(ByteSpan bytes) {
  Bytes text;
  while (!bytes.empty()) {
    const ByteSpan line = bytes.first(std::min(bytes.size(), bytes_per_line));
    std::size_t repeats = 0;
    for (; starts_with(bytes, as_text(line)); bytes = bytes.subspan(line.size())) ++repeats;
    text.append(
        as_bytes(to_hex(line) + (repeats > 1 ? " x" + std::to_string(repeats) : "") + '\n'));
  }
  return text;
}

std::optional<Bytes> read_hex_file(Pieces text, std::uint64_t most) {
  constexpr std::uint64_t longest = Limits().line_length;
  Lines lines(std::move(text), longest);
  Bytes bytes;
  while (const auto saved = lines.next()) {
    if (saved->size() > longest) return std::nullopt;
    if (most - bytes.size() >= bytes_per_line && take_full_line(*saved, bytes)) continue;
    const std::string_view line = trim(*saved);
    if (line.empty()) continue;
    const std::size_t times = line.find('x');
    const std::optional<Bytes> once = from_hex(line.substr(0, times));
    const auto repeats = times == line.npos ? 1 : parse_number(line.substr(times + 1));
    if (!once || once->empty() || !repeats || *repeats > (most - bytes.size()) / once->size()) {
      return std::nullopt;
    }
    for (std::uint64_t done = 0; done < *repeats; ++done) bytes.append(*once);
  }
  return bytes;
}

}  // namespace tor
