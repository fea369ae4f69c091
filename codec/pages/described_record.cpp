#include "codec/pages/described_record.hpp"

#include <fmt/core.h>

#include <array>

#include "codec/base/text.hpp"

namespace tor {
namespace {

constexpr std::array<std::string_view, 6> layout_columns{"Offset", "Size",  "Type",
                                                         "Name",   "Value", "Rule"};

bool is_layout_column(std::string_view column) {
  return std::ranges::any_of(layout_columns, [&](auto one) { return equal_any_case(one, column); });
}

/// The "u16" of "u16[]". Empty for a type that is not a number.
std::string number_word(std::string_view type) {
  const std::string word = lower(type.substr(0, type.find_first_of("[ ,")));
  return word.find_first_of("uisf") == 0 && parse_number(word.substr(1)) ? word : "";
}

const PageRow* row_describing(const PageTable& driving, const PageRow& row,
                              const PageTable& other) {
  const auto named = std::ranges::find_if(other.rows, [&](const PageRow& one) {
    return equal_any_case(other.cell(one, "Name"), driving.cell(row, "Name"));
  });
  const std::optional<std::uint64_t> offset = parse_number(driving.cell(row, "Offset"));
  const auto found =
      named != other.rows.end() ? named : std::ranges::find_if(other.rows, [&](const PageRow& one) {
        return offset && parse_number(other.cell(one, "Offset")) == offset;
      });
  return found == other.rows.end() ? nullptr : &*found;
}

void require_agreement(const PageTable& driving, const PageRow& row, const PageTable& describing,
                       const PageRow& other) {
  for (const std::string_view column : {"Offset", "Size", "Type"}) {
    const std::string_view own = driving.cell(row, column);
    const std::string_view given = describing.cell(other, column);
    const bool differs =
        column == "Type"
            ? !number_word(own).empty() && !number_word(given).empty() &&
                  number_word(own) != number_word(given)
            : parse_number(own) && parse_number(given) && parse_number(own) != parse_number(given);
    if (!differs) continue;
    describing.fail(other, fmt::format("{}: \"{}\" is read as {}, not {}. To change that, copy the "
                                       "built-in table, with its Value column",
                                       column, driving.cell(row, "Name"), own, given));
  }
}

}  // namespace

PageTable with_evidence_of(const PageTable& driving, const PageTable& describing) {
  PageTable table = describing;
  table.big_endian = driving.big_endian;
  table.padded_to = driving.padded_to;
  table.rows.clear();
  for (const std::string& column : driving.columns) {
    if (!table.has(column)) table.columns.push_back(column);
  }
  for (const PageRow& row : driving.rows) {
    const PageRow* other = row_describing(driving, row, describing);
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

}  // namespace tor
