#include <fmt/format.h>
#include <simdjson.h>

#include <charconv>
#include <cmath>

#include "codec/base/text.hpp"
#include "codec/core/cell_text.hpp"
#include "codec/core/floats.hpp"
#include "codec/core/number_block.hpp"
#include "codec/core/stored_cells.hpp"
#include "harness/store/plain_row.hpp"
#include "harness/store/row_notes.hpp"
#include "harness/store/row_syntax.hpp"
#include "harness/store/rows_text.hpp"
#include "harness/support/lines.hpp"

namespace tor {
namespace {

using simdjson::dom::element;

struct BadCell {
  std::string field;
  std::string message;
  std::size_t lines_before = 0;  ///< In a row that spans lines.
};

template <class Number>
std::optional<Number> parse_whole(std::string_view text) {
  Number value{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return value;
}

/// Also takes 5.0, which is how data frames write a column that has nulls.
std::optional<Cell> whole_number(element value) {
  if (value.is_int64()) return value.get_int64().value_unsafe();
  if (value.type() != simdjson::dom::element_type::DOUBLE) return std::nullopt;
  const double real = value.get_double().value_unsafe();
  // From 2^53 up, the text may have been rounded to this.
  if (real != std::trunc(real) || std::abs(real) >= static_cast<double>(largest_json_integer)) {
    return std::nullopt;
  }
  return static_cast<Cell>(real);
}

std::optional<Cell> float_cell(Type type, element value) {
  double real = 0;
  std::string_view text;
  if (value.get(text) == simdjson::SUCCESS) {
    if (text.starts_with("nan:")) {
      const std::optional<std::uint64_t> bits = parse_number(text.substr(4));
      const bool fits = bits && (type == Type::f64 || *bits >> (type == Type::f16 ? 16 : 32) == 0);
      if (!fits || !std::isnan(float_value(type, static_cast<Cell>(*bits)))) return {};
      return static_cast<Cell>(*bits);
    }
    if (text != "inf" && text != "-inf" && text != "nan") return std::nullopt;
    real = *parse_whole<double>(text);
  } else if (value.get(real) != simdjson::SUCCESS) {
    return std::nullopt;
  }
  return float_bits(type, real);
}

/// Integers too wide for JSON are the exception: they are written in quotes.
bool is_quoted_number(const Column& column, element value) {
  const bool takes_quotes = column.in_heap() || column.type == Type::u64 ||
                            (column.type == Type::integer && column.max > largest_json_integer);
  std::string_view text;
  return !takes_quotes && value.get(text) == simdjson::SUCCESS &&
         std::isfinite(parse_whole<double>(trim(text)).value_or(HUGE_VAL));
}

class RowReader {
 public:
  RowReader(Table& table, const LongCellSource& long_cell)
      : table_(table),
        columns_(table.schema().columns),
        plain_(table.schema()),
        long_cell_(long_cell),
        has_floats_(std::ranges::any_of(columns_, is_float, &Column::type)) {}

  /// `line` must be followed by the padding of Lines. Returns the JSON of its notes, if any.
  std::string read(std::string_view line) {
    static_assert(Lines::padding >= std::max(simdjson::SIMDJSON_PADDING, PlainRowReader::padding));
    const MutableRow row = table_.add_row();
    if (plain_.read(line, row)) return {};
    if (has_floats_ && mark_floats(line, marked_)) {
      const std::size_t size = marked_.size();
      line = std::string_view(marked_.append(Lines::padding, ' ')).substr(0, size);
    }
    simdjson::dom::object object;
    if (const auto error = parser_.parse(line.data(), line.size(), false).get(object)) {
      const NotARow found = recognise_non_row(line);
      if (found.kind.empty()) throw BadCell{"", syntax_message(error)};
      throw BadCell{"", fmt::format("expected one whole JSON object, found {}", found.kind),
                    found.lines_before};
    }
    seen_.assign(columns_.size(), 0);
    std::size_t at = 0;
    std::string notes;
    for (const auto [key, value] : object) {
      if (key == row_notes_key && has_row_notes(table_.schema())) {
        if (!notes.empty()) throw BadCell{std::string(key), "the key is repeated"};
        // A data frame gives every row the keys of all.
        if (!value.is_null()) notes = simdjson::minify(value);
        continue;
      }
      if (at == columns_.size() || columns_[at].name != key) at = column_named(key);
      if (!is_stored(columns_[at])) {
        throw BadCell{columns_[at].name,
                      "this field is computed from others, so it cannot be set; remove the key"};
      }
      if (seen_[at] != 0) throw BadCell{columns_[at].name, "the key is repeated"};
      seen_[at] = value.is_null() ? 1 : 2;
      if (!read_block(at, value)) row[at] = value.is_null() ? std::nullopt : cell(at, value);
      ++at;
    }
    for (at = 0; at < columns_.size(); ++at) {
      if (seen_[at] != 2 && !columns_[at].nullable && is_stored(columns_[at])) {
        throw BadCell{columns_[at].name, "missing: expected " + expectation(columns_[at])};
      }
    }
    return notes;
  }

 private:
  static std::string syntax_message(simdjson::error_code error) {
    if (error == simdjson::UTF8_ERROR) return "expected UTF-8; save the file in that encoding";
    if (error == simdjson::NUMBER_ERROR) return "a number is malformed or out of range";
    return "expected one whole JSON object on this line; check its quotes, commas and braces";
  }

  static std::string expectation(const Column& column) {
    if (column.role == Role::step) return "a number, 0 in the first row of a child";
    switch (column.type) {
      case Type::name:
        return "a name in quotes";
      case Type::text:
        return "text in quotes";
      case Type::bytes:
        return "pairs of hex digits in quotes";
      case Type::u64:
        return "a whole number from 0 to 18446744073709551615";
      case Type::integer:
        return "a whole number in range";
      default:
        return "a number that fits the field, \"inf\", \"-inf\" or \"nan\"";
    }
  }

  std::size_t column_named(std::string_view key) const {
    if (const auto found = table_.schema().find(key)) return *found;
    std::vector<std::string> keys;
    keys.reserve(columns_.size());
    for (const std::size_t at : stored_columns(table_.schema())) keys.push_back(columns_[at].name);
    throw BadCell{fmt::format("{:.60}", key), "unknown key" + suggestion(key, keys)};
  }

  /// The bytes of the file that `{"file":...}` names. Nothing for any other value.
  std::optional<ByteSpan> named_file(const Column& column, element value) const {
    std::string_view name;
    if (!long_cell_ || value["file"].get(name) != simdjson::SUCCESS ||
        value.get_object().value_unsafe().size() != 1)
      return std::nullopt;
    try {
      return long_cell_(std::string(name));
    } catch (const Json::Error& error) {
      throw BadCell{column.name, error.message};
    }
  }

  /// False unless the value names a file of numbers, and the column takes one.
  bool read_block(std::size_t at, element value) {
    const std::optional<BlockType>& type = table_.schema().block_type;
    const auto bytes = type && at == block_column ? named_file(columns_[at], value) : std::nullopt;
    if (!bytes) return false;
    const std::string suffix = fmt::format(".{}.bin", block_type_name(table_.schema()));
    if (const std::string_view name = value["file"].get_string().value_unsafe();
        !name.ends_with(suffix)) {
      throw BadCell{columns_[at].name,
                    fmt::format("expected a file whose name ends in {}, as the numbers must be of "
                                "that type; found \"{:.255}\"",
                                suffix, name)};
    }
    if (bytes->size() % type->size != 0) {
      throw BadCell{columns_[at].name,
                    fmt::format("expected a file of whole {} numbers, found {} with {} left over",
                                block_type_name(table_.schema()), counted(bytes->size(), "byte"),
                                bytes->size() % type->size)};
    }
    table_.set_block(table_.size() - 1, NumberBlock(*type, *bytes));
    return true;
  }

  std::optional<Cell> cell(std::size_t at, element value) {
    const Column& column = columns_[at];
    if (column.role == Role::position) {
      std::string_view digits;
      if (column.type == Type::integer) {
        return value.get(digits) == simdjson::SUCCESS ? parse_whole<Cell>(digits)
                                                      : whole_number(value);
      }
      return column.in_heap() ? heap_cell(column, value) : std::nullopt;
    }
    const std::optional<Cell> found = convert(at, value);
    if (!found) {
      throw BadCell{
          column.name,
          fmt::format(
              "expected {}, found {:.60}{}", expectation(column), simdjson::minify(value),
              is_quoted_number(column, value) ? ", a number in quotes; remove the quotes" : "")};
    }
    const bool plainly_fits = !column.in_heap() && *found >= column.min && *found <= column.max;
    if (!plainly_fits) {
      if (std::string misfit = table_.misfit(at, *found); !misfit.empty()) {
        throw BadCell{column.name, std::move(misfit)};
      }
    }
    return found;
  }

  std::optional<Cell> convert(std::size_t at, element value) {
    const Column& column = columns_[at];
    std::string_view text;
    const bool is_text = value.get(text) == simdjson::SUCCESS;
    switch (column.type) {
      case Type::integer:
        if (column.role == Role::step && value.is_number()) {
          return whole_number(value).value_or(1);
        }
        if (is_text && column.max > largest_json_integer) return parse_whole<Cell>(text);
        return whole_number(value);
      case Type::u64:
        if (is_text) return parse_number(text);
        if (value.is_uint64()) return value.get_uint64().value_unsafe();
        return whole_number(value) >= 0 ? whole_number(value) : std::nullopt;
      case Type::name:
        if (is_text) return named_cell(at, text);
        return column.names->open ? whole_number(value) : std::nullopt;
      case Type::f16:
      case Type::f32:
      case Type::f64:
        return float_cell(column.type, value);
      default:
        return heap_cell(column, value);
    }
  }

  Cell named_cell(std::size_t at, std::string_view name) const {
    const Names& names = *columns_[at].names;
    if (const auto number = names.number_of(name)) return *number;
    if (const auto number = parse_whole<Cell>(name); number && names.open) return *number;
    if (const auto wide = parse_whole<std::uint64_t>(name); wide && columns_[at].names_u64)
      return static_cast<Cell>(*wide);
    throw BadCell{columns_[at].name,
                  fmt::format("unknown name \"{:.60}\"{}", name, suggestion(name, names.list()))};
  }

  Cell text_cell(const Column& column, std::string_view text) {
    try {
      return table_.store(stored_text(column, text, encoded_));
    } catch (const TextEncoding::Error& error) {
      throw BadCell{column.name, error.message};
    }
  }

  std::optional<Cell> heap_cell(const Column& column, element value) {
    std::string_view text;
    if (value.get(text) == simdjson::SUCCESS) {
      if (column.type == Type::text) return text_cell(column, text);
    } else if (const auto named =
                   column.longest_inline > 0 ? named_file(column, value) : std::nullopt) {
      return table_.borrow(*named);
    } else if (value["hex"].get(text) != simdjson::SUCCESS ||
               value.get_object().value_unsafe().size() != 1) {
      return std::nullopt;
    }
    const std::optional<Bytes> bytes = from_hex(text);
    if (!bytes) return std::nullopt;
    return table_.store(*bytes);
  }

  Table& table_;
  const std::vector<Column>& columns_;
  PlainRowReader plain_;
  const LongCellSource& long_cell_;
  bool has_floats_;
  std::string marked_;
  std::string encoded_;
  std::vector<std::uint8_t> seen_;  ///< For each key of this row: 0 absent, 1 null, 2 a value.
  simdjson::dom::parser parser_;
};

}  // namespace

void RowLines::add(std::size_t line) {
  if (runs_.empty() || line - runs_.back().line != rows_ - runs_.back().row) {
    runs_.push_back({rows_, line});
  }
  ++rows_;
}

std::optional<std::size_t> RowLines::of(std::size_t row) const {
  if (row >= rows_) return std::nullopt;
  const Run& run = *std::prev(std::ranges::upper_bound(runs_, row, {}, &Run::row));
  return run.line + (row - run.row);
}

ReadRows read_rows(Pieces text, Table& table, const Limits& limits,
                   const LongCellSource& long_cell) {
  constexpr std::size_t most_problems = 10;
  Lines lines(std::move(text), limits.line_length);
  ReadRows result;
  RowReader reader(table, long_cell);
  for (std::size_t number = 1; result.problems.size() < most_problems; ++number) {
    std::optional<std::string_view> line = table.schema().single ? lines.rest() : lines.next();
    if (!line) break;
    const auto refuse = [&](Rule rule, std::string field, std::string message) {
      result.problems.push_back({.verdict = verdict::refused,
                                 .message = std::move(message),
                                 .rule = std::string(rule),
                                 .field = std::move(field),
                                 .line = number});
    };
    if (line->size() > limits.line_length) {
      refuse(limit::line_length.rule, "", limit::line_length.refusal(limits, "more").message);
      break;
    }
    // Joining files that each start with a byte order mark leaves one inside.
    if (line->starts_with("\xEF\xBB\xBF")) line->remove_prefix(3);
    if (!line->starts_with('{') && trim(*line).empty()) continue;
    try {
      if (std::string notes = reader.read(*line); !notes.empty())
        result.notes.emplace_back(table.size() - 1, std::move(notes));
      result.lines.add(number);
    } catch (BadCell& bad) {
      refuse(rows_rule, std::move(bad.field), std::move(bad.message));
      result.problems.back().line += bad.lines_before;
    } catch (const TableFull&) {
      refuse(limit::row_memory.rule, "", limit::row_memory.refusal(limits, "more").message);
      break;
    }
  }
  return result;
}

}  // namespace tor
