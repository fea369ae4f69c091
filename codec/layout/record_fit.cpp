#include "codec/layout/record_fit.hpp"

#include "codec/base/text.hpp"
#include "codec/layout/record.hpp"

namespace tor {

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
