#include <csv.h>
#include <fmt/format.h>

#include <unordered_map>

#include "codec/base/text.hpp"
#include "codec/core/stored_cells.hpp"
#include "harness/store/csv_cells.hpp"
#include "harness/store/csv_rows.hpp"
#include "harness/store/guards.hpp"
#include "harness/store/row_notes.hpp"
#include "harness/support/lines.hpp"
#include "harness/support/not_json.hpp"

namespace tor {
namespace {

/// Splits a text into records. Throws Problem where it is not CSV.
class CsvRecords {
 public:
  CsvRecords(Pieces saved, const Limits& limits)
      : limits_(limits), lines_(std::move(saved), limits.line_length) {
    csv_init(&parser_, CSV_STRICT);
    // Spaces around a cell are part of its text.
    csv_set_space_func(&parser_, [](unsigned char) { return 0; });
    csv_set_blk_size(&parser_, piece_size);
  }
  CsvRecords(const CsvRecords&) = delete;
  CsvRecords& operator=(const CsvRecords&) = delete;
  ~CsvRecords() { csv_free(&parser_); }

  /// Reads the next record that is not an empty row. False at the end.
  bool next() {
    const auto is_blank = [](const std::string& text) { return trim(text).empty(); };
    while (read_record()) {
      if (!std::ranges::all_of(cells, is_blank)) return true;
    }
    return false;
  }

  /// Empty past the end of the record.
  std::string_view cell(std::size_t at) const {
    return at < cells.size() ? std::string_view(cells[at]) : "";
  }

  /// About the record that was read last.
  Problem problem(std::string field, std::string message, Rule rule = rows_rule) const {
    if (sheet_row_ != line) message += fmt::format(" (row {} of the sheet)", sheet_row_);
    return {.verdict = verdict::refused,
            .message = std::move(message),
            .rule = std::string(rule),
            .field = std::move(field),
            .line = line};
  }

  std::vector<std::string> cells;
  std::size_t line = 0;  ///< Where the record starts.
  char separator = 0;

 private:
  /// An empty cell takes 32 times its room in the file.
  static constexpr std::size_t most_cells = 1 << 20;

  bool read_record() {
    cells.clear();
    line = lines_read_ + 1;
    ++sheet_row_;
    is_complete_ = false;
    for (std::uint64_t length = 0; !is_complete_;) {
      const std::optional<std::string_view> text = lines_.next();
      if (!text && length == 0) return false;
      if (!text) throw problem("", "a quote opens a cell, and none closes it");
      ++lines_read_;
      if (length == 0 && (trim(*text).empty() || names_separator(*text))) return true;
      length += text->size() + 1;
      if (length - 1 > limits_.line_length) {
        throw problem("", limit::line_length.refusal(limits_, "more").message,
                      limit::line_length.rule);
      }
      require_text(*text);
      parse(*text);
      parse("\n");
      if (cells.size() > most_cells)
        throw problem("",
                      fmt::format("expected at most {} cells in a row, found more", most_cells));
    }
    return true;
  }

  /// The header's first separator is the file's, unless Excel's "sep=;" comes before it.
  bool names_separator(std::string_view text) {
    if (separator != 0) return false;
    const std::size_t at = text.find_first_of(",;\t");
    separator = at == text.npos ? ',' : text[at];
    csv_set_delim(&parser_, static_cast<unsigned char>(separator));
    return text.starts_with("sep=") && at == 4;
  }

  void require_text(std::string_view text) const {
    std::string_view found;
    if (!is_utf8(text) || text.find('\0') != text.npos) found = "another encoding";
    if (line == 1 && text.starts_with("PK\3\4")) found = "a workbook";
    if (!found.empty())
      throw problem("", fmt::format("expected CSV in UTF-8, found {}; save it as that", found));
    if (cells.empty() && (text.starts_with("<<<<<<< ") || is_lfs_pointer(text)))
      throw problem("", fmt::format("expected CSV, found {}", non_json_kind(text)));
  }

  void parse(std::string_view text) {
    const auto add_cell = [](void* start, std::size_t size, void* self) {
      std::vector<std::string>& read = static_cast<CsvRecords*>(self)->cells;
      if (read.size() <= most_cells) read.emplace_back(static_cast<const char*>(start), size);
    };
    const auto end_record = [](int, void* self) {
      static_cast<CsvRecords*>(self)->is_complete_ = true;
    };
    if (csv_parse(&parser_, text.data(), text.size(), add_cell, end_record, this) == text.size())
      return;
    if (csv_error(&parser_) != CSV_EPARSE) throw std::bad_alloc();
    throw problem("", fmt::format("cell {} has a stray quote; a cell that holds quotes must be in "
                                  "quotes itself, with its own doubled",
                                  cells.size() + 1));
  }

  const Limits& limits_;
  Lines lines_;
  csv_parser parser_{};
  std::size_t lines_read_ = 0;
  std::size_t sheet_row_ = 0;
  bool is_complete_ = false;
};

/// Gives the records as JSON Lines, each on the line where it starts.
class CsvAsJsonLines {
 public:
  CsvAsJsonLines(Pieces saved, const Schema& schema, const Limits& limits)
      : records_(watched(std::move(saved)), limits), schema_(schema) {}

  ByteSpan next_piece() {
    constexpr std::size_t most_problems = 10;
    text_.clear();
    try {
      while (!has_ended_ && text_.size() < piece_size) {
        has_ended_ = problems.size() >= most_problems || !records_.next();
        if (has_ended_) break;
        if (names_.empty()) {
          read_header();
        } else {
          read_row();
        }
      }
      // Excel leaves out the empty cells at the end of some rows, but it ends its last line.
      if (has_ended_ && problems.empty() && is_short_ && !ends_with_line_end_) {
        problems.push_back({.verdict = verdict::refused,
                            .message = "the file ends in the middle of a row",
                            .rule = std::string(rows_rule),
                            .line = line_});
      }
    } catch (Problem& problem) {
      problems.push_back(std::move(problem));
      has_ended_ = true;
    }
    return as_bytes(text_);
  }

  /// As for a table's own numbers, one that repeats is of a copied row, and may stand anywhere.
  std::optional<Problem> sorted_rows(std::uint64_t exported) const {
    std::unordered_map<std::uint64_t, std::size_t> uses;
    for (const auto& [number, line] : order_) ++uses[number];
    std::uint64_t last = 0;
    for (const auto& [number, line] : order_) {
      if (number >= exported || uses[number] > 1) continue;
      if (number < last) {
        return guard::sorted_rows.raise_in(
            "", line, "",
            fmt::format(
                "{0} {1} comes after {0} {2}, as if the sheet was sorted, which changes its "
                "meaning. Sort it by {0}, or clear that cell in a row that you moved",
                csv_order_key, number, last));
      }
      last = number;
    }
    return std::nullopt;
  }

  std::vector<Problem> problems;
  CsvCounts counts;
  std::size_t first_question = 0;  ///< The first line that has a question mark.

 private:
  Pieces watched(Pieces saved) {
    return [this, pieces = std::move(saved)] {
      const ByteSpan piece = pieces();
      counts.add_text(as_text(piece));
      // In UTF-16, a NUL can follow the line end.
      if (!piece.empty()) ends_with_line_end_ = piece.back() < ' ' && piece.back() != '\t';
      return piece;
    };
  }

  /// As the table spells it. One that starts with # is the user's own.
  std::string column_name(std::string_view cell) const {
    if (cell.starts_with("ï»¿")) {
      throw records_.problem(
          "", "the file was opened in another encoding than UTF-8, which garbles its text");
    }
    if (cell.starts_with(' ') && !trim(cell).empty()) {
      throw records_.problem(
          "", "a space follows a separator, and would become part of each text; remove them all");
    }
    std::string name(trim(cell));
    if (name.starts_with('\'')) name.erase(0, 1);
    const auto alike = std::ranges::find_if(
        schema_.columns, [&](const Column& column) { return equal_any_case(column.name, name); });
    return schema_.find(name) || alike == schema_.columns.end() ? name : alike->name;
  }

  void read_header() {
    std::vector<std::string> known;
    const std::vector<std::size_t> stored = stored_columns(schema_);
    known.reserve(stored.size());
    for (const std::size_t column : stored) known.push_back(schema_.columns[column].name);
    for (const std::string& cell : records_.cells) {
      const std::string& name = names_.emplace_back(column_name(cell));
      if (name.empty() || name.starts_with('#')) continue;
      if (!places_.emplace(name, names_.size() - 1).second)
        throw records_.problem(name, "the column is repeated");
      if (name == csv_order_key || name == row_notes_key || std::ranges::count(known, name) > 0)
        continue;
      std::string message =
          "unknown column (the first row is the header, and a column of remarks starts with #)" +
          suggestion(name, known);
      if (schema_.find(name)) message = "this field is computed from others; remove the column";
      if (name.find(',') != name.npos)
        message = "the columns have become one; open the file with the comma as its separator";
      throw records_.problem(fmt::format("{:.60}", name), message);
    }
    for (const std::size_t column : stored) {
      const Column& rules = schema_.columns[column];
      const auto place = places_.find(rules.name);
      if (place == places_.end())
        throw records_.problem(rules.name, "the header lacks this column");
      keys_.push_back({&rules, place->second, key_text(rules, keys_.empty())});
      places_.erase(place);
    }
  }

  /// Of a column that is not the table's own. Empty if there is none.
  std::string_view extra_cell(std::string_view name) const {
    const auto place = places_.find(name);
    return place == places_.end() ? "" : trim(records_.cell(place->second));
  }

  void read_row() {
    const std::vector<std::string>& cells = records_.cells;
    text_.append(records_.line - std::exchange(line_, records_.line), '\n');
    ++counts.rows;
    is_short_ = cells.size() < names_.size();
    const std::size_t start = text_.size();
    std::string_view field;
    try {
      for (std::size_t at = 0; at < cells.size(); ++at) {
        if (first_question == 0 && cells[at].find('?') != std::string::npos) first_question = line_;
        if ((at < names_.size() && !names_[at].empty()) || trim(cells[at]).empty()) continue;
        throw Json::Error{fmt::format(
            "cell {} holds \"{:.60}\", but the header names no column there", at + 1, cells[at])};
      }
      field = csv_order_key;
      note_order(extra_cell(field));
      if (keys_.empty()) text_ += '{';
      for (const Key& key : keys_) {
        field = key.column->name;
        append_csv_cell_as_json(text_ += key.text, *key.column, records_.cell(key.place),
                                records_.separator);
      }
      field = row_notes_key;
      if (const std::string_view notes = extra_cell(field); !notes.empty())
        text_ +=
            fmt::format("{}\"{}\":{}", keys_.empty() ? "" : ",", field, Json::parse(notes).dump());
      text_ += '}';
    } catch (const Json::Error& error) {
      text_.resize(start);
      problems.push_back(records_.problem(std::string(field), error.message));
    }
  }

  void note_order(std::string_view cell) {
    static const Column column = Column::position(std::string(csv_order_key)).or_null();
    std::string digits;
    append_csv_cell_as_json(digits, column, cell, records_.separator);
    if (const auto number = parse_number(digits)) order_.emplace_back(*number, line_);
  }

  struct Key {
    const Column* column;
    std::size_t place;  ///< Among the cells of a record.
    std::string text;
  };

  CsvRecords records_;
  const Schema& schema_;
  std::vector<std::string> names_;  ///< The header.
  std::map<std::string, std::size_t, std::less<>> places_;
  std::vector<Key> keys_;
  std::vector<std::pair<std::uint64_t, std::size_t>> order_;  ///< Each number, and its line.
  std::string text_;
  std::size_t line_ = 1;
  bool has_ended_ = false;
  bool is_short_ = false;
  bool ends_with_line_end_ = false;
};

}  // namespace

ReadRows read_csv_rows(Pieces saved, Table& table, const CsvCounts& exported, const Limits& limits,
                       const LongCellSource& long_cell, std::vector<Problem>& guards) {
  CsvAsJsonLines lines(std::move(saved), table.schema(), limits);
  ReadRows read = read_rows([&] { return lines.next_piece(); }, table, limits, long_cell);
  for (Problem& problem : read.problems) {
    // Quotes are a matter of JSON, and mean nothing in a sheet.
    constexpr std::string_view quotes = " in quotes, found";
    if (const std::size_t at = problem.message.find(quotes); at != std::string::npos)
      problem.message.replace(at, quotes.size(), ", found");
  }
  append(read.problems, std::move(lines.problems));
  std::ranges::stable_sort(read.problems, {}, &Problem::line);
  if (!read.problems.empty()) return read;

  if (std::optional<Problem> sorted = lines.sorted_rows(exported.rows))
    guards.push_back(std::move(*sorted));
  const CsvCounts& found = lines.counts;
  // An edit may have removed some of the characters that would have become question marks.
  if (exported.beyond_ascii > 0 && found.beyond_ascii == 0 &&
      found.question_marks >= exported.question_marks + (exported.beyond_ascii + 1) / 2) {
    guards.push_back(guard::lost_in_sheet.raise_in(
        "", lines.first_question, "",
        "every character beyond ASCII is gone and there are more question marks, as when a sheet "
        "is saved in another encoding than UTF-8"));
  }
  constexpr std::uint64_t rows_of_sheet = (1 << 20) - 1;
  if (exported.rows > rows_of_sheet && found.rows == rows_of_sheet) {
    guards.push_back(guard::lost_in_sheet.raise_in(
        "", read.lines.of(rows_of_sheet - 1).value_or(0), "",
        fmt::format("it ends at the last row that a spreadsheet holds, but was exported with {}",
                    counted(exported.rows, "row"))));
  }
  return read;
}

}  // namespace tor
