#pragma once

#include "codec/core/limits.hpp"
#include "codec/core/table.hpp"
#include "harness/support/outcome.hpp"
#include "harness/support/pieces.hpp"

namespace tor {

/// JSON numbers are exact only this far in most readers, so larger integers are written as strings.
inline constexpr Cell largest_json_integer = Cell{1} << 53;

/// The rule for text that cannot be read as rows, or rows that cannot be encoded.
inline constexpr Rule rows_rule = "rows.invalid";

enum class RowKeys {
  stored,
  all,  ///< Also those of computed cells, which read_rows() refuses.
};

/// A table as JSON Lines: one object a row. It must outlive the result.
/// Given a `suffix`, a block of numbers or a stored cell too long for its column is written as the
/// name of its file. With none, a block is a line for each number.
Pieces write_rows(const Table& table, std::string_view suffix = {}, RowKeys keys = RowKeys::stored);

/// The file for a block, or for a cell that is too long for its column, from the folder of its rows
/// and without a suffix. Empty for any other cell.
std::string long_cell_file(const Table& table, std::size_t row, std::size_t column);

/// Appends one cell as JSON, just as exports have it.
void append_cell(std::string& out, const Table& table, std::size_t row, std::size_t column);

/// The same for a value that lies in no table: `bytes` if the column is of text or bytes, and
/// otherwise `cell`.
void append_cell(std::string& out, const Column& column, Cell cell, ByteSpan bytes);

/// The line that each row was read from.
class RowLines {
 public:
  void add(std::size_t line);
  std::optional<std::size_t> of(std::size_t row) const;

 private:
  struct Run {
    std::size_t row;
    std::size_t line;
  };

  std::vector<Run> runs_;  ///< The start of each run of rows with no blank line between.
  std::size_t rows_ = 0;
};

struct ReadRows {
  RowLines lines;
  std::vector<std::pair<std::size_t, std::string>> notes;  ///< By row. See row_notes.hpp.
  std::vector<Problem> problems;  ///< The first few. The caller adds the entry and the file.
};

/// Gives the bytes of a file that a cell names, which outlive the table. Throws Json::Error.
using LongCellSource = std::function<ByteSpan(const std::string& file)>;

/// Adds the rows in `text` to `table`, however an editor saved them. Each cell is checked against
/// its column.
ReadRows read_rows(Pieces text, Table& table, const Limits& limits,
                   const LongCellSource& long_cell = {});

/// A column's key as write_rows() writes it, with the brace or comma before it and its colon.
std::string key_text(const Column& column, bool is_first);

}  // namespace tor
