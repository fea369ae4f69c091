#include "codec/pages/plain_rows.hpp"

#include <algorithm>

#include "codec/base/text.hpp"

namespace tor {
namespace {

bool is_letter_or_digit(char one) {
  return (one >= '0' && one <= '9') || (one >= 'A' && one <= 'Z') || (one >= 'a' && one <= 'z');
}

/// Whether the sign at `at` surely stands for itself. The row starts and ends with `|`.
bool is_literal_sign(std::string_view row, std::size_t at, bool has_link_labels) {
  switch (row[at]) {
    case '_':
      return is_letter_or_digit(row[at - 1]) && is_letter_or_digit(row[at + 1]);
    case '*':
      return row[at - 1] == ' ' && row[at + 1] == ' ';
    case ']':
      return !has_link_labels && row[at + 1] != '(';
    case '<':
      return row.find('>', at) == row.npos;
    case '&':
      return row.find(';', at) == row.npos;
    default:
      return true;
  }
}

bool is_plain_row(std::string_view row, bool has_link_labels) {
  if (row.size() < 3 || row.back() != '|') return false;
  bool in_code = false;
  for (std::size_t at = 1; at < row.size(); ++at) {
    const char one = row[at];
    if (one < ' ' || one > '~' || one == '\\' || (in_code && one == '|')) return false;
    if (one == '`') {
      in_code = !in_code;
      // Markdown drops spaces at the ends of code.
      if (row[at + 1] == '`' || (in_code && row[at + 1] == ' ')) return false;
    } else if (!in_code && !is_literal_sign(row, at, has_link_labels)) {
      return false;
    }
  }
  // Some versions of the parser end a table at an empty first cell.
  return !trim(row.substr(1, row.find('|', 1) - 1)).empty();
}

}  // namespace

PlainRows::PlainRows(std::string_view source, bool take) {
  const bool has_link_labels = source.find("]:") != source.npos;
  rest_.reserve(source.size());
  // The header, the line under it and the first row stay, as they make the table.
  constexpr std::size_t lines_kept = 3;
  for (std::size_t in_run = 0; !source.empty();) {
    const std::string_view line = take_line(source);
    in_run = line.starts_with('|') ? in_run + 1 : 0;
    if (take && in_run > lines_kept && is_plain_row(line, has_link_labels)) {
      rows_.push_back(line);
    } else {
      rest_.append(line).push_back('\n');
      rows_before_.push_back(rows_.size());
    }
  }
}

std::vector<std::string> PlainRows::cells_of(std::string_view row, std::size_t width) {
  std::vector<std::string> cells(width);
  for (std::string& cell : cells) {
    row.remove_prefix(1);
    if (row.empty()) break;
    const std::string_view text = row.substr(0, row.find('|'));
    row.remove_prefix(text.size());
    cell = trim(text);
    if (cell.find('`') == cell.npos) continue;
    std::erase(cell, '`');
    cell = std::string(trim(cell));
  }
  return cells;
}

}  // namespace tor
