#include "codec/layout/parse/cell_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "codec/base/text.hpp"

namespace tor::layout {
namespace {

/// The first place outside quotes and brackets for which `wanted` holds.
template <class Wanted>
std::size_t find_outside(std::string_view text, const Wanted& wanted) {
  std::size_t depth = 0;
  bool quoted = false;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (quoted) {
      if (letter == '\\') ++at;
      quoted = letter != '"';
      continue;
    }
    if ((letter == ')' || letter == ']') && depth > 0) --depth;
    if (depth == 0 && wanted(at)) return at;
    if (letter == '(' || letter == '[') ++depth;
    quoted = letter == '"';
  }
  return text.npos;
}

bool stands_at(std::string_view text, std::size_t at, std::string_view word) {
  const std::size_t end = at + word.size();
  return equal_any_case(text.substr(at, word.size()), word) &&
         (at == 0 || !is_name_letter(text[at - 1])) &&
         (end == text.size() || !is_name_letter(text[end]));
}

std::vector<std::string_view> split_list(std::string_view text, bool also_at_or) {
  std::vector<std::string_view> items;
  while (true) {
    const std::size_t end = find_outside(text, [&](std::size_t at) {
      return text[at] == ',' || (also_at_or && stands_at(text, at, "or"));
    });
    if (const std::string_view item = trim(text.substr(0, end)); !item.empty()) {
      items.push_back(item);
    }
    if (end == text.npos) return items;
    text.remove_prefix(end + (text[end] == ',' ? 1 : 2));
  }
}

}  // namespace

bool is_name_letter(char letter) {
  return (letter >= 'A' && letter <= 'Z') || (letter >= 'a' && letter <= 'z') ||
         (letter >= '0' && letter <= '9') || letter == '_';
}

std::string plain_cell(std::string_view cell) {
  constexpr std::array<std::array<std::string_view, 2>, 9> plainer{{{"“", "\""},
                                                                    {"”", "\""},
                                                                    {"−", "-"},
                                                                    {"–", "-"},
                                                                    {"—", "-"},
                                                                    {"≠", "!="},
                                                                    {"≤", "<="},
                                                                    {"≥", ">="},
                                                                    {"\t", " "}}};
  const auto is_kept = [](char letter) { return letter != '\t' && (letter & 0x80) == 0; };
  std::string plain;
  if (std::ranges::all_of(cell, is_kept)) plain = std::exchange(cell, {});
  bool quoted = false;
  while (!cell.empty()) {
    const auto* const found = std::ranges::find_if(
        plainer, [&](const auto& pair) { return !quoted && cell.starts_with(pair[0]); });
    const std::size_t length = found != plainer.end()      ? (*found)[0].size()
                               : quoted && cell[0] == '\\' ? std::min<std::size_t>(2, cell.size())
                                                           : 1;
    quoted = quoted != (cell[0] == '"');
    plain += found != plainer.end() ? (*found)[1] : cell.substr(0, length);
    cell.remove_prefix(length);
  }
  return trim(plain) == "-" ? "" : std::string(trim(plain));
}

std::string cell_of(const PageTable& table, const PageRow& row, std::string_view column) {
  return plain_cell(table.cell(row, column));
}

std::size_t find_word(std::string_view text, std::string_view word) {
  return find_outside(text, [&](std::size_t at) { return stands_at(text, at, word); });
}

std::size_t find_clause(std::string_view text, std::string_view word) {
  return find_outside(text, [&](std::size_t at) {
    const std::string_view before = trim(text.substr(0, at));
    const auto ends_in = [&](std::string_view last) {
      return before.size() >= last.size() && stands_at(before, before.size() - last.size(), last);
    };
    return stands_at(text, at, word) && !before.empty() &&
           (is_name_letter(before.back()) || before.ends_with(')') || before.ends_with(']') ||
            before.ends_with('"')) &&
           !ends_in("and") && !ends_in("or") && !ends_in("not");
  });
}

bool take_word(std::string_view& text, std::string_view word) {
  text = trim(text);
  if (text.empty() || !stands_at(text, 0, word)) return false;
  text = trim(text.substr(word.size()));
  return true;
}

std::string take_quoted(std::string_view& text) {
  constexpr std::string_view escapes = "0nrt\\\"";
  constexpr std::string_view meanings("\0\n\r\t\\\"", 6);
  std::string bytes;
  for (std::size_t at = 1; at < text.size(); ++at) {
    if (text[at] == '"') {
      text.remove_prefix(at + 1);
      return bytes;
    }
    if (text[at] != '\\') {
      bytes += text[at];
    } else if (const std::size_t known = escapes.find(text.substr(++at, 1));
               at < text.size() && known != escapes.npos) {
      bytes += meanings[known];
    } else {
      const auto byte = text.substr(at, 1) == "x" ? from_hex(text.substr(at + 1, 2)) : std::nullopt;
      if (!byte || byte->size() != 1) {
        throw CellError{fmt::format(R"(expected \0, \n, \r, \t, \\, \" or \xFF, found {})",
                                    text.substr(at - 1))};
      }
      bytes += as_text(*byte);
      at += 2;
    }
  }
  throw CellError{fmt::format("expected a closing quote after {}", text)};
}

std::string_view take_bracketed(std::string_view& text) {
  const char closer = text.front() == '(' ? ')' : ']';
  const std::size_t end = find_outside(text, [&](std::size_t at) { return at > 0; });
  if (end == text.npos || text[end] != closer) {
    throw CellError{fmt::format("expected a \"{}\" to close \"{}\"", closer, text)};
  }
  const std::string_view inside = trim(text.substr(1, end - 1));
  text = trim(text.substr(end + 1));
  return inside;
}

std::vector<std::string_view> alternatives(std::string_view text) {
  return split_list(text, /*also_at_or=*/true);
}

std::vector<std::string_view> comma_list(std::string_view text) {
  return split_list(text, /*also_at_or=*/false);
}

std::optional<std::pair<std::string_view, std::string_view>> split_range(std::string_view text) {
  const std::size_t dots =
      find_outside(text, [&](std::size_t at) { return text.substr(at, 2) == ".."; });
  if (dots == text.npos) return std::nullopt;
  return std::pair(trim(text.substr(0, dots)), trim(text.substr(dots + 2)));
}

std::optional<std::string> constant_bytes(std::string_view text) {
  if (text.starts_with('"')) {
    std::string bytes = take_quoted(text);
    return trim(text).empty() ? std::optional(std::move(bytes)) : std::nullopt;
  }
  const std::vector<std::string_view> pairs = split(text, ' ');
  const std::optional<Bytes> bytes = from_hex(text);
  if (pairs.empty() || !bytes || bytes->size() != pairs.size()) return std::nullopt;
  return std::string(as_text(*bytes));
}

}  // namespace tor::layout
