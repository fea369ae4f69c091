#include "codec/pages/page_table.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"

namespace tor {

bool PageTable::has(std::string_view column) const {
  return std::ranges::any_of(columns, [&](auto& name) { return equal_any_case(name, column); });
}

std::string_view PageTable::cell(const PageRow& row, std::string_view column) const {
  for (std::size_t at = 0; at < columns.size() && at < row.cells.size(); ++at) {
    if (columns[at].size() != column.size() || !equal_any_case(columns[at], column)) continue;
    if (!is_utf8(row.cells[at])) {
      fail(row, fmt::format("{}: expected UTF-8; save the page in that encoding", column));
    }
    return row.cells[at];
  }
  return {};
}

std::uint64_t PageTable::number(const PageRow& row, std::string_view column,
                                std::uint64_t most) const {
  const std::optional<std::uint64_t> value = parse_number(cell(row, column));
  if (!value || *value > most) {
    fail(row, fmt::format("{}: expected a number from 0 to {}, found \"{}\"", column, most,
                          cell(row, column)));
  }
  return *value;
}

std::string PageTable::identifier(const PageRow& row, std::string_view column) const {
  const std::string_view name = cell(row, column);
  if (!is_identifier(name)) {
    fail(row, fmt::format("{}: expected a name of letters, digits and underscores, found \"{}\"",
                          column, name));
  }
  return std::string(name);
}

bool is_layout_table(const PageTable& table) {
  return table.kind.name == "record" || table.kind.name == "cases" || table.kind.name == "names" ||
         table.kind.name == "alphabet";
}

bool is_short_record(const PageTable& table) {
  const std::string first = table.columns.empty() ? "" : lower(table.columns.front());
  return (first == "offset" || first == "size" || first == "type") && table.has("Type") &&
         table.has("Name") && !(table.has("Offset") && table.has("Size"));
}

void PageTable::fail(const PageRow& row, const std::string& message) const {
  throw PageError(file, row.line, message);
}

}  // namespace tor
