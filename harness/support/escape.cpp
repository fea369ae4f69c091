#include "harness/support/escape.hpp"

#include <fmt/format.h>

#include <cctype>
#include <utility>

#include "codec/base/text.hpp"

namespace tor {
namespace {

/// A byte that is not UTF-8 counts as U+FFFF, which is no character either.
struct Letter {
  char32_t code = 0xFFFF;
  std::string_view bytes;
};

Letter first_letter(std::string_view text) {
  const ByteSpan bytes = as_bytes(text);
  if (bytes[0] < 0x80) return {bytes[0], text.substr(0, 1)};
  const std::size_t length = utf8_length(text);
  if (length == 0) return {.bytes = text.substr(0, 1)};
  char32_t code = bytes[0] & (0x7FU >> length);
  for (std::size_t at = 1; at < length; ++at) code = code << 6 | (bytes[at] & 0x3FU);
  return {code, text.substr(0, length)};
}

/// U+FFFE and U+FFFF are barred from XML.
bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7F && code < 0xA0) || code == 0xFFFE || code == 0xFFFF;
}

/// With Unicode's Bidi_Control characters, and its line and paragraph separators.
bool is_unprintable(char32_t code) {
  return is_control(code) || code == 0x61C || code == 0x200E || code == 0x200F ||
         (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

bool is_blank(char32_t code) {
  return code == ' ' || code == '\t' || code == 0xA0 || code == 0x1680 ||
         (code >= 0x2000 && code <= 0x200B) || code == 0x202F || code == 0x205F || code == 0x3000 ||
         code == 0xFEFF;
}

/// Whether a `[` after this text would open a command, as in GitHub's `##[`, Azure's `##vso[` and
/// TeamCity's `##teamcity[`. They are obeyed anywhere in a line.
bool ends_with_command_mark(std::string_view text) {
  while (!text.empty() && std::isalpha(as_bytes(text).back()) != 0) text.remove_suffix(1);
  return text.ends_with("##");
}

void append_escaped(std::string& out, std::string_view bytes) {
  for (const std::uint8_t byte : as_bytes(bytes)) out += fmt::format("\\x{:02x}", byte);
}

/// Escapes each letter for which `must_escape(code, text before it, text from it on)` holds.
template <class Test>
std::string escape_where(std::string_view text, Test must_escape) {
  std::string shown;
  shown.reserve(text.size());
  for (std::size_t at = 0; at < text.size();) {
    const Letter letter = first_letter(text.substr(at));
    if (must_escape(letter.code, text.substr(0, at), text.substr(at))) {
      append_escaped(shown, letter.bytes);
    } else {
      shown += letter.bytes;
    }
    at += letter.bytes.size();
  }
  return shown;
}

/// Spreadsheets also take the full-width forms.
bool starts_formula(char32_t code) {
  constexpr char32_t full_width = U'＝' - U'=';
  if (code > full_width) code -= full_width;
  return code == '=' || code == '+' || code == '-' || code == '@';
}

}  // namespace

std::string escape_controls(std::string_view text) {
  return escape_where(text, [](char32_t code, auto...) { return is_control(code); });
}

std::string printable(std::string_view text) {
  return escape_where(text, [](char32_t code, auto...) { return is_unprintable(code); });
}

std::string inert_line(std::string_view line) {
  return inert_lines(printable(line));
}

std::string inert_lines(std::string_view text) {
  // GitHub trims a line's blanks before it looks for `::`.
  bool only_blanks = true;
  return escape_where(text, [&](char32_t code, std::string_view before, std::string_view rest) {
    const bool first = std::exchange(only_blanks, code == '\n' || (only_blanks && is_blank(code)));
    if (code == ':') return first && rest.starts_with("::");
    if (code == '[') return ends_with_command_mark(before);
    return code != '\n' && code != '\t' && is_unprintable(code);
  });
}

std::string inert_json(std::string_view json) {
  std::string shown;
  shown.reserve(json.size());
  for (std::size_t at = 0; at < json.size();) {
    const auto [code, bytes] = first_letter(json.substr(at));
    // Both can only lie inside a string.
    if ((code >= 0x7F && is_unprintable(code)) ||
        (code == '[' && ends_with_command_mark(json.substr(0, at)))) {
      shown += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(code));
    } else {
      shown += bytes;
    }
    at += bytes.size();
  }
  return shown;
}

std::string escape_formulas(std::string_view field) {
  const bool is_number =
      field.starts_with('-') && field.size() > 1 &&
      (field == "-inf" || field.find_first_not_of("0123456789.", 1) == field.npos);
  // The name of a comparison has nothing to calculate with.
  if (is_number || field == "==") return std::string(field);
  // Some spreadsheets drop these two, and then look again.
  std::string safe = field.starts_with('\t') || field.starts_with('\r') ? "'" : "";
  bool starts_cell = true;
  while (!field.empty()) {
    const auto [code, bytes] = first_letter(field);
    if (starts_cell && starts_formula(code)) safe += '\'';
    // A spreadsheet that splits at semicolons or tabs does not see the quotes around the field.
    starts_cell = code == ';' || code == '\t' || code == '\n' ||
                  (starts_cell && (is_blank(code) || code == '"'));
    safe += bytes;
    field.remove_prefix(bytes.size());
  }
  return safe;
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

std::string shell_word(const std::string& word) {
  const bool plain = !word.empty() && std::ranges::all_of(word, [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_-./=:,+@").find(static_cast<char>(letter)) != std::string_view::npos;
  });
  if (plain) return word;
  std::string quoted = "'";
  for (const char letter : word) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + '\'';
}

std::string escape_markdown(std::string_view text) {
  return markdown_text(printable(text));
}

}  // namespace tor
