#include "codec/base/encoding.hpp"

#include <utf8.h>

#include <array>

namespace tor {
namespace {

/// Half a character must not vanish, so it becomes a byte that no reader accepts.
std::string from_utf16(ByteSpan bytes, bool big_endian) {
  constexpr char not_utf8 = '\xFF';
  const auto unit = [&](std::size_t at) {
    return static_cast<char16_t>(bytes[at + (big_endian ? 0 : 1)] << 8 |
                                 bytes[at + (big_endian ? 1 : 0)]);
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    const std::array units{unit(at), at + 3 < bytes.size() ? unit(at + 2) : u'\0'};
    const bool is_pair = units[0] >> 10 == 0x36 && units[1] >> 10 == 0x37;
    try {
      utf8::utf16to8(units.begin(), units.begin() + (is_pair ? 2 : 1), std::back_inserter(text));
    } catch (const utf8::invalid_utf16&) {
      text += not_utf8;
    }
    if (is_pair) at += 2;
  }
  if (bytes.size() % 2 != 0) text += not_utf8;
  return text;
}

}  // namespace

std::size_t utf8_length(std::string_view text) {
  const std::uint8_t lead = as_bytes(text)[0];
  if (lead < 0x80) return 1;
  const std::string_view letter = text.substr(0, std::countl_one(lead));
  return is_utf8(letter) ? letter.size() : 0;
}

bool is_utf8(std::string_view text) {
  const auto* const first =
      std::ranges::find_if(text, [](char byte) { return (byte & 0x80) != 0; });
  return utf8::is_valid(first, text.end());
}

Encoding take_byte_order_mark(ByteSpan& text) {
  const auto take = [&](std::string_view mark) {
    const bool found = starts_with(text, mark);
    if (found) text = text.subspan(mark.size());
    return found;
  };
  if (take("\xFF\xFE")) return Encoding::utf16_little;
  if (take("\xFE\xFF")) return Encoding::utf16_big;
  take("\xEF\xBB\xBF");
  return Encoding::utf8;
}

Bytes to_utf8(ByteSpan text, Encoding encoding) {
  if (encoding == Encoding::utf8) return Bytes(text);
  return Bytes(as_bytes(from_utf16(text, encoding == Encoding::utf16_big)));
}

Bytes with_plain_line_ends(Bytes text) {
  std::size_t kept = std::min(as_text(text).find('\r'), text.size());
  for (std::size_t at = kept; at < text.size(); ++at) {
    if (text[at] != '\r') {
      text[kept++] = text[at];
      continue;
    }
    // Converting a CRLF file to CRLF again gives CR CR LF, which is still one line end.
    const std::string_view next = as_text(text).substr(at + 1, 2);
    if (!next.starts_with('\n') && next != "\r\n") text[kept++] = '\n';
  }
  text.truncate(kept);
  return text;
}

Bytes normalise_text(Bytes saved) {
  ByteSpan text = saved;
  const Encoding encoding = take_byte_order_mark(text);
  if (text.size() < saved.size()) saved = to_utf8(text, encoding);
  return with_plain_line_ends(std::move(saved));
}

}  // namespace tor
