#pragma once

#include "codec/core/table.hpp"

/// One cell of a CSV export, spelt so that a spreadsheet saves it as it was. docs/spreadsheets.md
/// has the rules.
///
/// An apostrophe keeps a spreadsheet from converting a cell. Some drop it when they save, so it is
/// used only where the cell means the same without it. Any other is written as {"text":"..."}.
namespace tor {

std::string csv_text_cell(std::string_view text);

/// `suffix` is as for write_rows().
std::string csv_cell(const Table& table, std::size_t row, std::size_t column,
                     std::string_view suffix);

/// The text that a cell stands for. Throws Json::Error.
std::string text_in_csv_cell(std::string_view cell);

/// Appends a cell as the JSON that read_rows() takes. The file's `separator` says how to read 1,234
/// and 1.234. Throws Json::Error for a cell that was damaged or is ambiguous.
void append_csv_cell_as_json(std::string& out, const Column& column, std::string_view cell,
                             char separator);

}  // namespace tor
