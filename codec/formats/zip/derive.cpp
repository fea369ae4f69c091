// What follows when the rows of members have been added, removed or moved.
#include <map>
#include <numeric>

#include "codec/core/members.hpp"
#include "codec/formats/zip/alignment.hpp"
#include "codec/formats/zip/zip.hpp"

namespace tor::zip {
namespace {

Cell number_in(const Table& table, std::size_t row, std::size_t number_column) {
  return static_cast<Cell>(member_number(table, row, number_column).value_or(row));
}

/// Makes `file_order` count from 0 again. The file follows the rows, unless some member has a place
/// that is not its number. A new member's says nothing, as it came with the line that was copied.
void rank_in_file(Table& members) {
  std::map<Cell, std::size_t> uses;
  for (std::size_t row = 0; row < members.size(); ++row) ++uses[members[row][column::file_order]];
  const auto place = [&](std::size_t row) -> Cell { return members[row][column::file_order]; };
  std::vector<std::size_t> order(members.size());
  std::iota(order.begin(), order.end(), 0);
  const bool has_own_order = std::ranges::any_of(order, [&](std::size_t row) {
    const Cell number = number_in(members, row, column::member);
    const bool is_new = number > uses.rbegin()->first || uses[place(row)] > 1;
    return !is_new && place(row) != number;
  });
  if (has_own_order) std::ranges::stable_sort(order, {}, place);
  for (std::size_t rank = 0; rank < order.size(); ++rank)
    members[order[rank]][column::file_order] = static_cast<Cell>(rank);
}

/// The ZIP64 table with a row for each member, in their order. A new member whose extra fields were
/// copied from another's has its ZIP64 values in the same places. Empty if none has any.
Table wide_rows_of(const Table& members, const Table& wide) {
  const auto extras = [&](std::size_t row) {
    return std::pair(members.text(members[row][column::extra]),
                     members.text(members[row][column::central_extra]));
  };
  std::map<Cell, std::size_t> by_number;
  for (std::size_t row = 0; row < wide.size(); ++row)
    by_number[number_in(wide, row, wide_column::member)] = row;
  std::map<std::pair<std::string_view, std::string_view>, std::size_t> by_extras;
  for (std::size_t row = 0; row < members.size(); ++row) {
    const auto own = by_number.find(number_in(members, row, column::member));
    if (own != by_number.end()) by_extras.emplace(extras(row), own->second);
  }
  Table result(wide.schema());
  bool is_needed = false;
  for (std::size_t row = 0; row < members.size(); ++row) {
    const Cell number = number_in(members, row, column::member);
    const auto own = by_number.find(number);
    const auto twin = by_extras.find(extras(row));
    if (own == by_number.end() && twin == by_extras.end()) {
      result.add_row({number, 0, 0, 0});
      continue;
    }
    const ConstRow from = wide[own != by_number.end() ? own->second : twin->second];
    const Cell local = from[wide_column::local_marked];
    const Cell central = from[wide_column::central_marked];
    result.add_row({number, local, from[wide_column::local_blank], central});
    is_needed = is_needed || local != 0 || central != 0;
  }
  if (!is_needed) result = Table(wide.schema());
  return result;
}

}  // namespace

std::vector<std::string> Zip::derive(Content& content, const HadFinding& /*had*/) const {
  Table* const members = content.find(layout_.members.name);
  if (members == nullptr) return {};
  rank_in_file(*members);
  for (std::size_t row = 0; row < members->size(); ++row) {
    // The encoder works out the padding of an alignment field, whatever the row has.
    const ByteSpan extra = members->bytes((*members)[row][column::extra]);
    const std::optional<AlignmentField> field = find_alignment_field(extra);
    if (!field || field->padding == 0 || !all_zero(extra.subspan(field->start, field->padding)))
      continue;
    const Cell cell = members->store(field->with_padding(extra, {}));
    (*members)[row][column::extra] = cell;
  }
  if (Table* const wide = content.find(layout_.wide.name)) {
    *wide = wide_rows_of(*members, *wide);
    std::erase_if(content.tables, [&](const Table& table) {
      return &table.schema() == &layout_.wide && table.empty();
    });
  }
  return {};
}

}  // namespace tor::zip
