#include <csv.h>

#include "codec/core/stored_cells.hpp"
#include "harness/store/csv_cells.hpp"
#include "harness/store/csv_rows.hpp"
#include "harness/store/row_notes.hpp"
#include "harness/store/shuffled_rows.hpp"

namespace tor {
namespace {

void append_csv_record(std::string& out, const std::vector<std::string>& cells) {
  for (const std::string& cell : cells) {
    if (&cell != cells.data()) out += ',';
    // LibreOffice splits at semicolons too, unless it is told not to.
    if (cell.find_first_of(",;\"\n ") == cell.npos) {
      out += cell;
      continue;
    }
    const std::size_t start = out.size();
    out.resize(start + csv_write(nullptr, 0, cell.data(), cell.size()));
    csv_write(out.data() + start, out.size() - start, cell.data(), cell.size());
  }
  out += '\n';
}

class CsvWriter {
 public:
  CsvWriter(const Table& table, std::string_view suffix, std::map<std::size_t, std::string> notes,
            CsvCounts& counts)
      : table_(&table),
        suffix_(suffix),
        notes_(std::move(notes)),
        counts_(&counts),
        columns_(stored_columns(table.schema())),
        is_numbered_(!shows_any_sort(table.schema()) && !table.schema().find(csv_order_key)) {}

  ByteSpan operator()() {
    text_.clear();
    if (!std::exchange(has_header_, true)) append_header();
    for (; row_ < table_->size() && text_.size() < piece_size; ++row_) append_row();
    counts_->rows = row_;
    counts_->add_text(text_);
    return as_bytes(text_);
  }

 private:
  void append_header() {
    if (is_numbered_) cells_.emplace_back(csv_order_key);
    for (const std::size_t column : columns_)
      cells_.push_back(csv_text_cell(table_->schema().columns[column].name));
    if (!notes_.empty()) cells_.emplace_back(row_notes_key);
    append_csv_record(text_, cells_);
  }

  void append_row() {
    cells_.clear();
    if (is_numbered_) cells_.push_back(std::to_string(row_));
    for (const std::size_t column : columns_)
      cells_.push_back(csv_cell(*table_, row_, column, suffix_));
    if (!notes_.empty()) cells_.push_back(notes_.contains(row_) ? notes_.at(row_) : "");
    append_csv_record(text_, cells_);
  }

  const Table* table_;
  std::string suffix_;
  std::map<std::size_t, std::string> notes_;
  CsvCounts* counts_;
  std::vector<std::size_t> columns_;
  bool is_numbered_;
  bool has_header_ = false;
  std::size_t row_ = 0;
  std::vector<std::string> cells_;
  std::string text_;
};

}  // namespace

void CsvCounts::add_text(std::string_view text) {
  for (const char letter : text) {
    beyond_ascii += static_cast<unsigned char>(letter) >= 0xC0 ? 1 : 0;
    question_marks += letter == '?' ? 1 : 0;
  }
}

Json CsvCounts::json() const {
  return Json::Object{
      {"rows", rows}, {"beyond_ascii", beyond_ascii}, {"question_marks", question_marks}};
}

CsvCounts CsvCounts::from_json(const Json& json) {
  return {json["rows"].count(), json["beyond_ascii"].count(), json["question_marks"].count()};
}

Pieces write_csv_rows(const Table& table, std::string_view suffix,
                      std::map<std::size_t, std::string> notes, CsvCounts& counts) {
  return CsvWriter(table, suffix, std::move(notes), counts);
}

}  // namespace tor
