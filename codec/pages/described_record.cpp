#include "codec/pages/described_record.hpp"

#include <fmt/format.h>

#include <array>

#include "codec/base/text.hpp"

namespace tor {
namespace {

constexpr std::array<std::string_view, 6> layout_columns{"Offset", "Size",  "Type",
                                                         "Name",   "Value", "Rule"};

bool is_layout_column(std::string_view column) {
  return std::ranges::any_of(layout_columns, [&](auto one) { return equal_any_case(one, column); });
}

/// Null if `table` has no row of that name.
const PageRow* row_named(const PageTable& table, std::string_view name) {
  const auto found = std::ranges::find_if(
      table.rows, [&](const PageRow& row) { return table.cell(row, "Name") == name; });
  return found == table.rows.end() ? nullptr : &*found;
}

/// Words may stand for a number, and `raw[]` for any type of no fixed size.
bool differ(std::string_view column, std::string_view own, std::string_view given) {
  if (column != "Type") {
    return parse_number(given) ? parse_number(own) && parse_number(own) != parse_number(given)
                               : column == "Size" && parse_number(own) && !given.empty();
  }
  return !equal_any_case(own, given) && (given != "raw[]" || own.find(' ') == own.npos);
}

void require_agreement(const PageTable& driving, const PageRow& row, const PageTable& describing,
                       const PageRow& other) {
  for (const std::string_view column : {"Offset", "Size", "Type"}) {
    const std::string_view own = driving.cell(row, column);
    const std::string_view given = describing.cell(other, column);
    if (!differ(column, own, given)) continue;
    describing.fail(other, fmt::format("{}: \"{}\" is read as {}, not {}. To change that, copy the "
                                       "built-in table, with its Value column",
                                       column, driving.cell(row, "Name"), own, given));
  }
}

}  // namespace

PageTable with_evidence_of(const PageTable& driving, const PageTable& describing) {
  for (const PageRow& row : describing.rows) {
    if (row_named(driving, describing.cell(row, "Name")) != nullptr) continue;
    describing.fail(row, fmt::format("Name: the built-in table has no \"{}\". To change that, copy "
                                     "it, with its Value column",
                                     describing.cell(row, "Name")));
  }
  PageTable table = describing;
  table.big_endian = driving.big_endian || describing.big_endian;
  table.rows.clear();
  for (const std::string& column : driving.columns) {
    if (!table.has(column)) table.columns.push_back(column);
  }
  for (const PageRow& row : driving.rows) {
    const PageRow* other = row_named(describing, driving.cell(row, "Name"));
    if (other != nullptr) require_agreement(driving, row, describing, *other);
    PageRow& added =
        table.rows.emplace_back(PageRow{other != nullptr ? other->line : describing.line});
    for (const std::string& column : table.columns) {
      const bool described =
          other != nullptr && !is_layout_column(column) && describing.has(column);
      added.cells.emplace_back(described ? describing.cell(*other, column)
                                         : driving.cell(row, column));
    }
  }
  return table;
}

PageTable with_values_of(const PageTable& built_in, PageTable outside) {
  for (PageRow& row : outside.rows) {
    const PageRow* own = row_named(built_in, outside.cell(row, "Name"));
    row.cells.resize(outside.columns.size());
    row.cells.emplace_back(own != nullptr ? built_in.cell(*own, "Value") : "");
  }
  outside.columns.emplace_back("Value");
  return outside;
}

}  // namespace tor
