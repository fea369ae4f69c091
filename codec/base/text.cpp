#include "codec/base/text.hpp"

#include <fmt/core.h>

#include <cctype>
#include <charconv>
#include <numeric>

namespace tor {
namespace {

char lower_letter(char letter) {
  return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

void append_utf8(std::string& text, char32_t code) {
  const int tail = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  const char32_t lead = tail == 0 ? 0 : 0xFF80U >> tail;
  text += static_cast<char>(lead | code >> (6 * tail));
  for (int rest = tail - 1; rest >= 0; --rest) {
    text += static_cast<char>(0x80 | (code >> (6 * rest) & 0x3F));
  }
}

std::string from_utf16(ByteSpan bytes, bool big_endian) {
  const auto unit = [&](std::size_t at) {
    return static_cast<char32_t>(bytes[at + (big_endian ? 0 : 1)] << 8 |
                                 bytes[at + (big_endian ? 1 : 0)]);
  };
  std::string text;
  for (std::size_t at = 0; at + 1 < bytes.size(); at += 2) {
    char32_t code = unit(at);
    if (code >> 10 == 0x36 && at + 3 < bytes.size() && unit(at + 2) >> 10 == 0x37) {
      at += 2;
      code = 0x10000 + ((code & 0x3FF) << 10 | (unit(at) & 0x3FF));
    }
    append_utf8(text, code);
  }
  // Half a character must not vanish: leave something that no reader accepts.
  if (bytes.size() % 2 != 0) text += '\xFF';
  return text;
}

std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t change = lower_letter(letter) == lower_letter(b[at - 1]) ? 0 : 1;
      const std::size_t best = std::min({row[at] + 1, row[at - 1] + 1, diagonal + change});
      diagonal = std::exchange(row[at], best);
    }
  }
  return row.back();
}

bool name_matches(std::string_view name, std::string_view pattern) {
  std::size_t at = 0;
  std::size_t next = 0;
  std::optional<std::pair<std::size_t, std::size_t>> retry;
  while (at < name.size()) {
    if (next < pattern.size() && pattern[next] == '*') {
      retry = {at, ++next};
    } else if (next < pattern.size() && lower_letter(pattern[next]) == lower_letter(name[at])) {
      ++at;
      ++next;
    } else if (retry) {
      at = ++retry->first;
      next = retry->second;
    } else {
      return false;
    }
  }
  return pattern.find_first_not_of('*', next) == std::string_view::npos;
}

}  // namespace

std::string lower(std::string_view text) {
  std::string lowered(text);
  for (char& letter : lowered) letter = lower_letter(letter);
  return lowered;
}

bool equal_any_case(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, lower_letter, lower_letter);
}

std::string_view trim(std::string_view text) {
  constexpr std::string_view blank = " \t\r\n";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(blank)));
  return text.substr(0, text.find_last_not_of(blank) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  while (!text.empty()) {
    const std::size_t end = std::min(text.size(), text.find(separator));
    if (const auto piece = trim(text.substr(0, end)); !piece.empty()) pieces.push_back(piece);
    text.remove_prefix(std::min(text.size(), end + 1));
  }
  return pieces;
}

std::string join(const std::vector<std::string>& pieces, std::string_view separator) {
  std::string text;
  for (const std::string& piece : pieces) {
    if (&piece != pieces.data()) text += separator;
    text += piece;
  }
  return text;
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = text.substr(0, text.find('\n'));
  text.remove_prefix(std::min(text.size(), line.size() + 1));
  return line;
}

std::optional<std::uint64_t> parse_number(std::string_view text) {
  const bool hex = text.starts_with("0x") || text.starts_with("0X");
  if (hex) text.remove_prefix(2);
  std::uint64_t value = 0;
  const char* const end = text.data() + text.size();
  const auto result = std::from_chars(end - text.size(), end, value, hex ? 16 : 10);
  if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
  return value;
}

bool is_identifier(std::string_view text) {
  return !text.empty() && (text[0] < '0' || text[0] > '9') &&
         lower(text).find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == text.npos;
}

std::size_t utf8_length(std::string_view text) {
  const ByteSpan bytes = as_bytes(text);
  if (bytes[0] < 0x80) return 1;
  const auto length = static_cast<std::size_t>(std::countl_one(bytes[0]));
  if (length < 2 || length > 4 || length > bytes.size()) return 0;
  char32_t code = bytes[0] & (0x7FU >> length);
  for (const std::uint8_t byte : bytes.subspan(1, length - 1)) {
    if (byte >> 6 != 2) return 0;
    code = code << 6 | (byte & 0x3FU);
  }
  const char32_t least = length == 2 ? 0x80 : length == 3 ? 0x800 : 0x10000;
  const bool surrogate = code >> 11 == 0x1B;
  return code >= least && code <= 0x10FFFF && !surrogate ? length : 0;
}

bool is_utf8(std::string_view text) {
  while (!text.empty()) {
    const std::size_t length = utf8_length(text);
    if (length == 0) return false;
    text.remove_prefix(length);
  }
  return true;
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

std::string utf8_or_windows_1252(std::string_view text) {
  if (is_utf8(text)) return std::string(text);
  constexpr std::u16string_view high = u"€?‚ƒ„…†‡ˆ‰Š‹Œ?Ž??‘’“”•–—˜™š›œ?žŸ";
  std::string converted;
  for (const std::uint8_t byte : as_bytes(text)) {
    append_utf8(converted, byte >= 0x80 && byte < 0xA0 ? high[byte - 0x80] : byte);
  }
  return converted;
}

std::string markdown_text(std::string_view text) {
  const auto in_word = [&](std::size_t at) {
    return at < text.size() && std::isalnum(static_cast<unsigned char>(text[at])) != 0;
  };
  std::string escaped;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool special = std::string_view("\\`*[]<>&|~$").find(text[at]) != text.npos ||
                         (text[at] == '_' && !(in_word(at - 1) && in_word(at + 1))) ||
                         (text[at] == '#' && !in_word(at + 1));
    if (special) escaped += '\\';
    escaped += text[at] == '\n' ? ' ' : text[at];
  }
  return escaped;
}

std::string suggestion(std::string_view misspelt, const std::vector<std::string>& names) {
  constexpr std::size_t longest = 100;
  if (misspelt.size() > longest) return {};
  const std::string* nearest = nullptr;
  std::size_t best = misspelt.size() / 2 + 2;
  for (const std::string& name : names) {
    if (const std::size_t distance = edit_distance(misspelt, name); distance < best) {
      best = distance;
      nearest = &name;
    }
  }
  return nearest == nullptr ? "" : fmt::format("; did you mean \"{}\"?", *nearest);
}

std::string counted(std::uint64_t count, std::string_view one, std::string_view several) {
  if (count == 1) return fmt::format("1 {}", one);
  return several.empty() ? fmt::format("{} {}s", count, one) : fmt::format("{} {}", count, several);
}

bool path_ends_with(std::string_view path, std::string_view pattern) {
  while (true) {
    const std::size_t path_name = path.rfind('/') + 1;
    const std::size_t pattern_name = pattern.rfind('/') + 1;
    if (!name_matches(path.substr(path_name), pattern.substr(pattern_name))) return false;
    if (pattern_name == 0) return true;
    if (path_name == 0) return false;
    path = path.substr(0, path_name - 1);
    pattern = pattern.substr(0, pattern_name - 1);
  }
}

}  // namespace tor
