#include "harness/support/escape.hpp"

#include <fmt/core.h>

#include "codec/base/text.hpp"

namespace tor {

std::string printable(std::string_view text) {
  std::string shown;
  while (!text.empty()) {
    const ByteSpan bytes = as_bytes(text);
    std::size_t length = utf8_length(text);
    const bool control =
        bytes[0] < 0x20 || bytes[0] == 0x7F || (length == 2 && bytes[0] == 0xC2 && bytes[1] < 0xA0);
    const bool barred_from_xml =
        text.starts_with("\xEF\xBF\xBE") || text.starts_with("\xEF\xBF\xBF");
    if (length == 0 || control || barred_from_xml) {
      shown += fmt::format("\\x{:02x}", bytes[0]);
      length = 1;
    } else {
      shown += text.substr(0, length);
    }
    text.remove_prefix(length);
  }
  return shown;
}

void append_json_string(std::string& out, std::string_view text) {
  out += '"';
  while (!text.empty()) {
    const std::uint8_t first = as_bytes(text)[0];
    const std::size_t length = utf8_length(text);
    if (length == 0) {
      out += fmt::format("\\\\x{:02x}", first);
    } else if (first == '"' || first == '\\') {
      out += {'\\', text[0]};
    } else if (first == '\n') {
      out += "\\n";
    } else if (first == '\r' || first == '\t') {
      out += first == '\r' ? "\\r" : "\\t";
    } else if (first < 0x20 || first == 0x7F) {
      out += fmt::format("\\u{:04x}", first);
    } else {
      out += text.substr(0, length);
    }
    text.remove_prefix(std::max<std::size_t>(length, 1));
  }
  out += '"';
}

std::string escape_xml(std::string_view text) {
  std::string escaped;
  for (const char letter : printable(text)) {
    switch (letter) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case '"':
        escaped += "&quot;";
        break;
      case '\'':
        escaped += "&#39;";
        break;
      default:
        escaped += letter;
    }
  }
  return escaped;
}

std::string escape_markdown(std::string_view text) {
  return markdown_text(printable(text));
}

}  // namespace tor
