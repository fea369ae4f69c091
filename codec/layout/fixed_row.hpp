#pragma once

#include "codec/layout/type_syntax.hpp"
#include "codec/pages/page_table.hpp"

/// The cells of one row of a record that a C++ codec reads.
namespace tor::layout {

/// The cell, as plain_cell() gives it.
std::string cell_of(const PageTable& table, const PageRow& row, std::string_view column);

/// `16`, `0x10` or `2 × 8`. Nothing for any other text.
std::optional<std::uint64_t> fixed_number(std::string_view text);

/// Whether an Offset cell puts its row after the one above.
bool follows(std::string_view offset);

/// A Type that is a number, a string offset, bytes or characters, or one array of these.
struct FlatType : TypeSyntax {
  /// Throws SyntaxError for any other.
  FlatType(std::string_view cell, bool big_endian, const std::vector<std::string>& headings = {});

  bool is_array() const { return is_bytes() || !counts.empty(); }
  std::size_t item_size() const { return is_bytes() ? 1 : number.size; }

  /// The number of items, if the cell gives it as a constant.
  std::optional<std::uint64_t> count() const;

  /// The same, or else as many as fill `size` bytes if the cell has no count at all.
  std::optional<std::uint64_t> count_in(std::optional<std::uint64_t> size) const;
};

/// Throws PageError if the row has a Rule, which only a format with no C++ codec can take.
void reject_rule(const PageTable& table, const PageRow& row);

}  // namespace tor::layout
