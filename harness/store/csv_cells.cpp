#include "harness/store/csv_cells.hpp"

#include <fmt/format.h>

#include <charconv>
#include <cmath>

#include "codec/core/cell_text.hpp"
#include "codec/core/floats.hpp"
#include "harness/store/rows_text.hpp"
#include "harness/support/escape.hpp"

namespace tor {
namespace {

constexpr std::string_view decimal_digits = "0123456789";
constexpr std::string_view formula_starts = "=+-@";

bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of(decimal_digits) == text.npos;
}

/// "9-a" for "12-Jan": each run of digits or of ASCII letters becomes one character.
std::string outline_of(std::string_view text) {
  std::string outline;
  for (const char letter : lower(text)) {
    const char kind = letter >= '0' && letter <= '9'   ? '9'
                      : letter >= 'a' && letter <= 'z' ? 'a'
                                                       : letter;
    if ((kind != '9' && kind != 'a') || !outline.ends_with(kind)) outline += kind;
  }
  return outline;
}

bool is_among(std::string_view text, std::initializer_list<std::string_view> list) {
  return std::ranges::find(list, text) != list.end();
}

/// In English, German, French, Spanish, Italian or Portuguese.
bool starts_like_month(std::string_view text) {
  const std::string start = lower(text.substr(0, 4));
  return is_among(start, {"mär", "fév", "aoû", "déc"}) ||
         is_among(start.substr(0, 3),
                  {"jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct",
                   "nov", "dec", "mrz", "mai", "okt", "dez", "avr", "jui", "ene", "abr",
                   "ago", "dic", "gen", "mag", "giu", "lug", "set", "ott", "fev", "out"});
}

/// Whether a spreadsheet could take it for a formula, a number, a date or a truth value.
bool invites_conversion(std::string_view text) {
  constexpr std::size_t longest_date = 40;
  if (text.empty()) return false;
  if (text.find_first_of("=+-@' \n0123456789") == 0) return true;
  // Full-width signs and digits count as the ASCII ones.
  if (const std::string_view first = text.substr(0, 3); first >= "＋" && first <= "＠") return true;
  if (text.size() > longest_date || text.find_first_of("_{") != text.npos) return false;
  if (text.find_first_of(decimal_digits) == text.npos) {
    return is_among(lower(trim(text)), {"true", "false", "wahr", "falsch", "vrai", "faux",
                                        "verdadero", "verdadeiro", "vero", "falso"});
  }
  return std::ranges::any_of(split(text, ' '), starts_like_month) ||
         text.find_first_of(".,($") == 0 || outline_of(text).find('a') == std::string::npos;
}

/// UTF-8 that was read as Windows-1252 and saved again: "Ã©" for "é", "â€™" for a quote, "ãƒ" in
/// kana.
bool is_encoded_twice(std::string_view text) {
  for (std::size_t at = text.find('\xC3'); at != text.npos; at = text.find('\xC3', at + 1)) {
    for (const std::string_view start :
         {"Ã\xC2", "ÃŸ", "Ã‰", "Ãœ", "â€", "ãƒ", "ã‚", "ã\xC2\x81", "â\xC2\x80", "Ð°", "Ð¾"}) {
      if (text.substr(at).starts_with(start)) return true;
    }
  }
  return false;
}

/// What a spreadsheet has made of a text, if this looks like its work. Otherwise empty.
std::string_view damage_in(std::string_view text) {
  constexpr std::size_t longest_value = 20;
  if (text.find("\xEF\xBF\xBD") != text.npos || is_encoded_twice(text))
    return "text that was opened in another encoding than UTF-8";
  if (text.size() > longest_value) return {};
  const std::string outline = outline_of(text);
  if (is_among(text, {"#NAME?", "#VALUE!", "#REF!", "#DIV/0!", "#NUM!", "#NULL!", "#N/A", "#ERROR!",
                      "#SPILL!", "#WERT!", "#NOM?", "#¿NOMBRE?", "#NOME?"}) ||
      (text.starts_with("Err:5") && outline == "a:9")) {
    return "the error of a formula";
  }
  if (is_among(outline, {"9/9/9", "9-9-9"}) || (outline == "9.9.9" && text.find('.') == 2) ||
      (is_among(outline, {"9-a", "9-a-9", "9. a"}) &&
       starts_like_month(text.substr(text.find_first_not_of("0123456789-. "))))) {
    return "a date, which a spreadsheet makes of text such as 1-2";
  }
  if (is_among(outline, {"9.9a+9", "9,9a+9"}) && text.find("E+") != text.npos)
    return "a number that a spreadsheet has rounded";
  return {};
}

bool is_json_cell(std::string_view cell) {
  return cell.starts_with("{\"") || cell.starts_with("{“");
}

bool has_apostrophe_mark(std::string_view cell) {
  return cell.starts_with('\'') && (invites_conversion(cell.substr(1)) ||
                                    !damage_in(cell.substr(1)).empty() || cell == "'null");
}

Json parse_json_cell(std::string_view cell) {
  try {
    return Json::parse(cell);
  } catch (const Json::Error&) {
    throw Json::Error{fmt::format(
        "expected a whole JSON object with straight quotes, found {:.60}{}", cell,
        cell.ends_with('}') ? "" : "; a spreadsheet cuts off a cell that is too long for it")};
  }
}

/// A formula could start after a semicolon, if the file is opened with that as its separator.
std::size_t formula_inside(std::string_view text) {
  for (std::size_t at = text.find(';'); at != text.npos; at = text.find(';', at + 1)) {
    if (text.substr(at + 1, 1).find_first_of(formula_starts) == 0) return at + 1;
  }
  return text.npos;
}

std::string as_json_cell(std::string_view text) {
  std::string json;
  append_json_string(json, text);
  std::string cell = "{\"text\":";
  std::string_view rest = json;
  for (std::size_t at = formula_inside(rest); at != rest.npos; at = formula_inside(rest)) {
    cell.append(rest.substr(0, at)).append(fmt::format("\\u{:04x}", int{rest[at]}));
    rest.remove_prefix(at + 1);
  }
  return cell.append(rest) + '}';
}

/// A spreadsheet keeps 15 digits of a number, and writes zeros for the rest.
bool looks_rounded(std::string_view number) {
  constexpr std::size_t kept_digits = 15;
  if (number.starts_with('-')) number.remove_prefix(1);
  return number.size() > kept_digits && number.find_first_not_of('0', kept_digits) == number.npos;
}

/// Whether its one point or comma could as well separate thousands, as in 1.234.
bool could_be_thousands(std::string_view number) {
  if (number.starts_with('-')) number.remove_prefix(1);
  const std::size_t mark = number.find_first_of(".,");
  return mark <= 3 && number.size() == mark + 4 && number[0] != '0' &&
         is_digits(number.substr(0, mark)) && is_digits(number.substr(mark + 1));
}

std::string csv_number_cell(const Column& column, const std::string& number) {
  // Excel shows 11 characters of a number, and saves what it shows.
  constexpr std::size_t most_shown = 11;
  if (!is_float(column.type)) {
    if (number.size() <= most_shown) return number;
    return looks_rounded(number) ? as_json_cell(number) : '\'' + number;
  }
  const bool is_safe = number.size() < most_shown && number.find_first_of("en") == number.npos &&
                       number != "-0.0" && !could_be_thousands(number);
  return is_safe ? number : '\'' + number;
}

[[noreturn]] void refuse_cell(std::string_view expected, std::string_view cell,
                              std::string_view cause) {
  throw Json::Error{fmt::format("expected {}, found \"{:.60}\"{}{}", expected, cell,
                                cause.empty() ? "" : ", ", cause)};
}

[[noreturn]] void refuse_number(std::string_view expected, std::string_view cell) {
  const std::string outline = outline_of(cell.substr(cell.starts_with('-') ? 1 : 0));
  std::string_view cause = damage_in(cell);
  if (cell.starts_with("##")) cause = "which a column that is too narrow shows; widen it";
  if (cell.starts_with('=')) cause = "a formula; save its value";
  if (cause.empty() && outline.size() > 2 && outline.find_first_not_of("9.,' ") == outline.npos)
    cause = "which has a fraction, or a separator between thousands";
  refuse_cell(expected, cell, cause);
}

std::string whole_number_json(std::string_view cell, bool is_marked) {
  constexpr std::string_view expected = "a whole number";
  const bool is_negative = cell.starts_with('-');
  std::string_view digits = cell.substr(is_negative || cell.starts_with('+') ? 1 : 0);
  // A column that is formatted with decimals gives 5.00.
  const std::size_t mark = digits.find_first_of(".,");
  if (mark != digits.npos && digits.find_first_not_of('0', mark + 1) == digits.npos &&
      !could_be_thousands(digits)) {
    digits = digits.substr(0, mark);
  }
  const bool has_exponent =
      lower(digits).find("e+") != std::string::npos && is_digits(digits.substr(0, 1));
  if (has_exponent || (!is_marked && is_digits(digits) && looks_rounded(digits))) {
    refuse_cell(expected, cell,
                "which a spreadsheet may have rounded; write all its digits after an apostrophe");
  }
  const std::optional<std::uint64_t> value = parse_number(digits);
  if (!value && is_digits(digits)) refuse_cell(expected, cell, "which is out of range");
  if (!value) refuse_number(expected, cell);
  return (is_negative && *value != 0 ? "-" : "") + std::to_string(*value);
}

std::string float_json(std::string_view cell, bool is_marked, char separator) {
  constexpr std::string_view expected = "a number";
  std::string number(cell.substr(cell.starts_with('+') ? 1 : 0));
  if (is_among(number, {"inf", "-inf", "nan"}) || number.starts_with("nan:"))
    return Json(number).dump();
  // Semicolons are what a spreadsheet writes where the comma is the decimal mark.
  const bool has_comma = number.find(',') != number.npos;
  if (could_be_thousands(number) && has_comma != (separator == ';') && (has_comma || !is_marked)) {
    refuse_cell(expected, cell,
                "which may have decimals or thousands; remove the mark, or write a fourth decimal");
  }
  std::ranges::replace(number, ',', '.');
  double value = 0;
  const auto [end, error] = std::from_chars(number.data(), number.data() + number.size(), value);
  if (error != std::errc() || end != number.data() + number.size() || !std::isfinite(value))
    refuse_number(expected, cell);
  return fmt::format("{}", value);
}

}  // namespace

std::string csv_text_cell(std::string_view text) {
  // Excel cuts a cell off after 32,767 characters, which the lack of a closing brace then shows.
  constexpr std::size_t longest_plain = 32000;
  const bool has_controls = std::ranges::any_of(
      text, [](char letter) { return static_cast<unsigned char>(letter) < ' ' && letter != '\n'; });
  // LibreOffice drops the line breaks at a cell's start, and cells of spaces pass for empty.
  const bool is_plain = !has_controls && text.size() <= longest_plain && text != "null" &&
                        !text.starts_with('\n') && (text.empty() || !trim(text).empty()) &&
                        !is_json_cell(text) && !has_apostrophe_mark(text) &&
                        damage_in(text).empty() && formula_inside(text) == text.npos;
  if (!is_plain) return as_json_cell(text);
  return (invites_conversion(text) ? "'" : "") + std::string(text);
}

std::string csv_cell(const Table& table, std::size_t row, std::size_t column,
                     std::string_view suffix) {
  const Column& rules = table.schema().columns[column];
  const std::optional<Cell> cell = table[row].get(column);
  if (const std::string file = long_cell_file(table, row, column); !file.empty())
    return Json(Json::Object{{"file", file + std::string(suffix)}}).dump();
  if (!cell) return rules.in_heap() ? "null" : "";
  if (rules.type == Type::bytes) return csv_text_cell(to_hex(table.bytes(*cell)));
  std::string json;
  if (rules.type == Type::text) {
    if (const auto text = readable_text(rules, table.bytes(*cell), json))
      return csv_text_cell(*text);
    return Json(Json::Object{{"hex", to_hex(table.bytes(*cell))}}).dump();
  }
  if (const std::string* name = rules.names ? rules.names->name_of(*cell) : nullptr)
    return csv_text_cell(*name);
  append_cell(json, rules, *cell, {});
  std::erase(json, '"');
  return csv_number_cell(rules, json);
}

std::string text_in_csv_cell(std::string_view cell) {
  if (is_json_cell(cell)) return parse_json_cell(cell)["text"].string();
  if (has_apostrophe_mark(cell)) return std::string(cell.substr(1));
  if (const std::string_view damage = damage_in(cell); !damage.empty()) {
    refuse_cell("text", cell,
                fmt::format("{}; restore it, or if it is meant, start the cell with an apostrophe",
                            damage));
  }
  return std::string(cell);
}

void append_csv_cell_as_json(std::string& out, const Column& column, std::string_view cell,
                             char separator) {
  if (column.type != Type::text) cell = trim(cell);
  if (cell == "null" || (cell.empty() && !column.in_heap())) {
    if (!column.nullable)
      throw Json::Error{
          fmt::format("expected a value, found {}", cell.empty() ? "an empty cell" : cell)};
    out += "null";
    return;
  }
  if (is_json_cell(cell)) {
    if (const Json json = parse_json_cell(cell); !json.find("text") || json.object().size() > 1) {
      out += json.dump();
      return;
    }
  }
  if (column.in_heap() || column.type == Type::name)
    return append_json_string(out, text_in_csv_cell(cell));
  const bool is_marked = cell.starts_with('\'') || is_json_cell(cell);
  const std::string number =
      is_json_cell(cell) ? text_in_csv_cell(cell) : std::string(cell.substr(is_marked ? 1 : 0));
  out += is_float(column.type) ? float_json(number, is_marked, separator)
                               : whole_number_json(number, is_marked);
}

}  // namespace tor
