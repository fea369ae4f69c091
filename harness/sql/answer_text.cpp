#include "harness/sql/answer_text.hpp"

#include "harness/support/escape.hpp"

namespace tor::sql {
namespace {

std::size_t letters_in(std::string_view text) {
  return std::ranges::count_if(text, [](char byte) { return (byte & 0xC0) != 0x80; });
}

}  // namespace

std::string csv_text(const Answer& answer, bool verbatim) {
  std::string text;
  const auto add_line = [&](const Json::Array& values) {
    for (const Json& value : values) {
      if (&value != values.data()) text += ',';
      const std::string field =
          value.is_string() && !verbatim ? escape_formulas(value.string()) : value_text(value);
      // Readers pass over a blank line, so a NULL that is the whole row is quoted too.
      const bool plain =
          value.is_null() ? values.size() > 1
                          : !field.empty() && field.find_first_of(",\"\r\n") == std::string::npos;
      text += plain ? field : quote_name(field);
    }
    text += '\n';
  };
  add_line({answer.columns.begin(), answer.columns.end()});
  for (const Json::Array& row : answer.rows) add_line(row);
  return text;
}

std::string table_text(const Answer& answer) {
  // One long value must not pad every other row.
  constexpr std::size_t widest = 80;
  const auto shown = [](const Json& value) {
    return value.is_null() ? "NULL" : printable(value_text(value));
  };
  const Json::Array header(answer.columns.begin(), answer.columns.end());
  std::vector<std::size_t> widths(header.size());
  std::vector<bool> numeric(header.size(), !answer.rows.empty());
  const auto measure = [&](const Json::Array& row) {
    for (std::size_t at = 0; at < row.size(); ++at) {
      widths[at] = std::clamp(letters_in(shown(row[at])), widths[at], widest);
      if (&row != &header && row[at].is_string()) numeric[at] = false;
    }
  };
  measure(header);
  std::ranges::for_each(answer.rows, measure);

  std::string text;
  const auto add_line = [&](const Json::Array& row) {
    // Spaces are written only before a value, so that none of them ends a line.
    std::size_t spaces = 0;
    for (std::size_t at = 0; at < row.size(); ++at) {
      const std::string value = shown(row[at]);
      const std::size_t padding = widths[at] - std::min(widths[at], letters_in(value));
      if (numeric[at]) spaces += padding;
      if (!value.empty()) text.append(std::exchange(spaces, 0), ' ').append(value);
      spaces += (numeric[at] ? 0 : padding) + 2;
    }
    text += '\n';
  };
  Json::Array rule;
  for (const std::size_t width : widths) rule.emplace_back(std::string(width, '-'));
  add_line(header);
  add_line(rule);
  std::ranges::for_each(answer.rows, add_line);
  return text;
}

}  // namespace tor::sql
