#include "codec/core/text.hpp"

#include <utf8.h>

namespace tor {

std::string utf8_or_windows_1252(std::string_view text) {
  if (is_utf8(text)) return std::string(text);
  constexpr std::u16string_view high = u"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
  std::string converted;
  for (const std::uint8_t byte : as_bytes(text)) {
    utf8::append(byte >= 0x80 && byte < 0xA0 ? high[byte - 0x80] : byte,
                 std::back_inserter(converted));
  }
  return converted;
}

}  // namespace tor
