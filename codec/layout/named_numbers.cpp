#include "codec/layout/named_numbers.hpp"

#include <fmt/core.h>

#include "codec/layout/cell_text.hpp"
#include "codec/layout/constants.hpp"

namespace tor::layout {

void read_named_numbers(const PageTable& table, Names& names) {
  names.open = true;
  for (const PageRow& row : table.rows) {
    const std::optional<Int> number = constant_of(plain_cell(table.cell(row, "Number")));
    const std::string name(table.cell(row, "Name"));
    if (!number || *number < std::numeric_limits<Cell>::min() || *number > ~std::uint64_t{0}) {
      table.fail(row, fmt::format("Number: expected one like 3 or 0x10, found \"{}\"",
                                  table.cell(row, "Number")));
    }
    // A number that has no name is written as its digits.
    if (name.find_first_not_of("-0123456789") == name.npos) {
      table.fail(row, fmt::format("Name: expected more than digits, found \"{}\"", name));
    }
    if (!names.add(static_cast<Cell>(*number), name)) {
      table.fail(row, fmt::format("the number {} or the name \"{}\" is repeated", *number, name));
    }
  }
}

Column column_of(const NumberType& number, std::string name, std::shared_ptr<const Names> names) {
  Column column = number.column(std::move(name));
  if (!names) return column;
  if (number.bits == 64) column.min = std::numeric_limits<Cell>::min();
  column.type = Type::name;
  column.names = std::move(names);
  return column;
}

}  // namespace tor::layout
