#pragma once

#include "harness/store/rows_text.hpp"

/// CSV, a second spelling of the rows of rows_text.hpp. It is read by turning each record into
/// JSON on the same line, so that both spellings pass the same checks.
namespace tor {

inline constexpr std::string_view csv_suffix = ".csv";

/// Without it, Excel takes a file to be in the system's code page. No hash includes it.
inline constexpr std::string_view csv_byte_order_mark = "\xEF\xBB\xBF";

/// Numbers the rows of a table whose own columns would not show that a sheet was sorted.
inline constexpr std::string_view csv_order_key = "_order";

/// What a manifest keeps of a CSV file, to notice what a spreadsheet loses without a trace.
struct CsvCounts {
  std::uint64_t rows = 0;
  std::uint64_t beyond_ascii = 0;  ///< Characters.
  std::uint64_t question_marks = 0;

  void add_text(std::string_view text);
  Json json() const;
  static CsvCounts from_json(const Json& json);
};

/// A header, and a record for each row. `suffix` is as for write_rows(), and `notes` are from
/// notes_by_row(). `counts` is complete after the last piece. It and `table` must outlive the
/// result.
Pieces write_csv_rows(const Table& table, std::string_view suffix,
                      std::map<std::size_t, std::string> notes, CsvCounts& counts);

/// read_rows(), for a file as a spreadsheet saves it. The caller adds the entry and the file to
/// what this adds to `guards`.
ReadRows read_csv_rows(Pieces saved, Table& table, const CsvCounts& exported, const Limits& limits,
                       const LongCellSource& long_cell, std::vector<Problem>& guards);

}  // namespace tor
