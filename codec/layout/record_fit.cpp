#include "codec/layout/record_fit.hpp"

#include "codec/base/text.hpp"
#include "codec/layout/parse/described_field.hpp"

namespace tor {
namespace {

/// Empty if it can describe rows.
std::string why_no_row_record(const PageTable& table) {
  if (table.rows.empty()) return "it has no rows";
  for (const PageRow& row : table.rows) {
    const layout::DescribedField field = layout::parse_described(table, row);
    if (&row == table.rows.data() && equal_any_case(field.name, "magic")) {
      return "it starts with a magic, and only the table under \"Header\" is read as a header";
    }
    if (!field.offset_varies() && !field.size_varies()) continue;
    return fmt::format("rows are of one size, but the {} at line {} is \"{}\"",
                       field.offset_varies() ? "Offset" : "Size", row.line,
                       (field.offset_varies() ? field.offset_cell : field.size_cell).text);
  }
  return {};
}

}  // namespace

std::vector<const PageTable*> row_records(const Spec& spec, std::string_view page) {
  std::vector<const PageTable*> tables = spec.tables(page, "record");
  std::erase_if(tables, [](const PageTable* table) { return !why_no_row_record(*table).empty(); });
  return tables;
}

std::vector<const PageTable*> outside_records(const Spec& spec, std::string_view page) {
  const auto is_news = [](const PageTable* table) { return table->outside && !table->restated; };
  const std::vector<const PageTable*> places = spec.tables(page, "sheets");
  std::vector<const PageTable*> records = spec.tables(page, "record");
  std::erase_if(records, [&](const PageTable* record) {
    const bool placed = std::ranges::any_of(places, [&](const PageTable* place) {
      return is_news(place) && std::ranges::any_of(place->rows, [&](const PageRow& row) {
               return equal_any_case(place->cell(row, "Sheet"), record->heading);
             });
    });
    return equal_any_case(record->heading, "Header") || !(is_news(record) || placed);
  });
  return records;
}

Fit fit_of_rows(const Candidate& entry, const PageTable& table, std::size_t size,
                std::size_t row_size, const PageTable* chosen) {
  if (chosen == &table) return {Fit::applied};
  if (size == 0) return {1, why_no_row_record(table)};
  const std::string where = fmt::format("{}{}", entry.name, entry.entry());
  if (size != row_size || chosen == nullptr) {
    return {1, fmt::format("the record is {}, the rows are {} in {}", counted(size, "byte"),
                           row_size, where)};
  }
  return {2,
          fmt::format("\"{}\" has the same size, and is preferred for {}", chosen->heading, where)};
}

}  // namespace tor
