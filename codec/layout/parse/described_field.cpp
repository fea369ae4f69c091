#include "codec/layout/parse/described_field.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codec/base/text.hpp"
#include "codec/layout/parse/cell_text.hpp"
#include "codec/layout/parse/expressions.hpp"
#include "codec/layout/parse/type_cell.hpp"
#include "codec/layout/parse/value_cell.hpp"

namespace tor::layout {
namespace {

std::string plain_wording(std::string_view cell) {
  constexpr std::string_view times = "×";
  std::string text = lower(cell);
  std::erase(text, ' ');
  for (std::size_t at = 0; (at = text.find(times)) != text.npos;)
    text.replace(at, times.size(), "*");
  return text;
}

std::optional<std::size_t> whole_number(std::string_view text) {
  const std::optional<Int> number = parse_constant(text);
  if (!number || *number < 0 || *number > model::largest_stated) return std::nullopt;
  return static_cast<std::size_t>(*number);
}

void parse_simple_type(DescribedField& field) {
  const TypeCell cell = parse_type(field.type_cell.text, field.source.table->big_endian);
  if (!cell.type.is_simple() || cell.condition) {
    throw CellError{fmt::format(
        "expected one like u16, i32, f32, u8[4], u16:0..3, raw[6] or char[10], found \"{}\"",
        field.type_cell.text)};
  }
  field.type = cell.type;
  const std::optional<std::size_t> count =
      cell.type.as<model::Number>() ? 1 : stated_number(cell.type.count());
  if (count) field.type_size = *count * std::max<std::size_t>(cell.type.word().size, 1);
}

}  // namespace

bool Prose::says(std::string_view words) const {
  return plain_wording(text) == plain_wording(words);
}

DescribedField parse_described(const PageTable& table, const PageRow& row) {
  const auto cell = [&](std::string_view column) { return Prose{cell_of(table, row, column)}; };
  DescribedField field{{.name = std::string(table.cell(row, "Name")),
                        .rule = cell("Rule").text,
                        .source = {&table, &row}},
                       cell("Offset"),
                       cell("Size"),
                       cell("Type"),
                       cell("Value")};
  if (field.offset_cell.says("next")) field.offset_cell = {};
  field.place.offset = whole_number(field.offset_cell.text);
  field.size = whole_number(field.size_cell.text);
  std::string* error = &field.type_error;
  try {
    parse_simple_type(field);
    error = &field.value_error;
    field.value = parse_value(field.value_cell.text, field.type);
  } catch (const CellError& caught) {
    *error = caught.message;
  }
  return field;
}

}  // namespace tor::layout
