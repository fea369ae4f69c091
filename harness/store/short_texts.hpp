#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>
#include <vector>

namespace tor {

/// The text of a number, or of null.
struct ShortText {
  std::array<char, 7> letters{};
  std::uint8_t size = 0;

  /// Writes over 8 bytes, which needs no call, and returns the end of the text.
  char* copy_to(char* out) const {
    const std::size_t length = size;
    std::memcpy(out, this, sizeof *this);
    return out + length;
  }
};

inline constexpr std::size_t ready_numbers = 1 << 14;

/// Each number below `ready_numbers`, and then `null`. To look one up takes no branch, and neither
/// a number's length nor whether it is null can be predicted.
inline std::vector<ShortText> short_texts_with(ShortText null) {
  std::vector<ShortText> all(ready_numbers + 1, null);
  for (std::size_t number = 0; number < ready_numbers; ++number) {
    char* const first = all[number].letters.data();
    all[number].size =
        static_cast<std::uint8_t>(std::to_chars(first, first + 7, number).ptr - first);
  }
  return all;
}

}  // namespace tor
