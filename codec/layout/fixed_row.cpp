#include "codec/layout/fixed_row.hpp"

#include <fmt/core.h>

#include "codec/base/text.hpp"
#include "codec/layout/constants.hpp"

namespace tor::layout {

std::string cell_of(const PageTable& table, const PageRow& row, std::string_view column) {
  return plain_cell(table.cell(row, column));
}

std::optional<std::uint64_t> fixed_number(std::string_view text) {
  if (const std::optional<std::uint64_t> plain = parse_number(text)) return plain;
  const std::optional<Int> value = follows(text) ? std::nullopt : constant_of(text);
  if (!value || *value < 0 || *value > ~std::uint64_t{0}) return std::nullopt;
  return static_cast<std::uint64_t>(*value);
}

bool follows(std::string_view offset) {
  return offset.empty() || equal_any_case(offset, "next");
}

FlatType::FlatType(std::string_view cell, bool big_endian, const std::vector<std::string>& headings)
    : TypeSyntax(parse_type(cell, big_endian, headings)) {
  if ((base != Base::number && base != Base::string_offset && !is_bytes()) || counts.size() > 1 ||
      !until.empty() || !condition.empty()) {
    throw SyntaxError{fmt::format(
        "expected one of fixed size, like u16, i32, f32, u8[4], u16:0..3, raw[6], char[10] or "
        "str64, found \"{}\"",
        cell)};
  }
}

std::optional<std::uint64_t> FlatType::count() const {
  if (!is_array()) return 1;
  return counts.empty() ? std::nullopt : fixed_number(counts.front());
}

std::optional<std::uint64_t> FlatType::count_in(std::optional<std::uint64_t> size) const {
  const bool fills = is_array() && (counts.empty() || counts.front().empty());
  return fills && size ? *size / item_size() : count();
}

void reject_rule(const PageTable& table, const PageRow& row) {
  if (const std::string rule = cell_of(table, row, "Rule"); !rule.empty()) {
    table.fail(row, fmt::format("Rule: expected nothing, as the {} codec names its own rules, "
                                "found \"{}\"",
                                table.page, rule));
  }
}

}  // namespace tor::layout
