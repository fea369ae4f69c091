#include "codec/layout/named_fields.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "codec/layout/parse/described_field.hpp"
#include "codec/layout/parse/type_cell.hpp"

namespace tor::layout {
namespace {

/// Throws PageError unless a cell is as the codec expects.
void require_cell(bool holds, const DescribedField& row, std::string_view column,
                  std::string_view wanted, const Prose& found) {
  if (holds) return;
  row.source.fail(column, fmt::format("the {} codec expects {}, found {}", row.source.table->page,
                                      wanted, found.text.empty() ? "nothing" : found.text));
}

void require_assumed_type(const DescribedField& row, const Assumed& assumed) {
  const bool big_endian = row.source.table->big_endian;
  // Where the row depends on a case, as in `u16, u32`, there are only words to compare.
  bool same = !big_endian && row.type_cell.says(assumed.type);
  if (assumed.type.find(',') == std::string_view::npos) {
    const model::Type type =
        parse_type(assumed.type, assumed.any_order && row.type.word().big_endian).type;
    same = type.form.index() == row.type.form.index() && type.word() == row.type.word() &&
           type.is_text() == row.type.is_text() && same_expr(type.count(), row.type.count());
  }
  require_cell(same, row, "Type",
               fmt::format("{}{}", assumed.type, big_endian ? ", little-endian" : ""),
               row.type_cell);
}

/// `count` is empty for a single number.
void require_unsigned(const DescribedField& row, std::size_t most_bits, std::string_view count) {
  const NumberType number = row.type.word();
  require_cell(
      number.size > 0 && !number.is_signed && !number.is_float && number.fills_word() &&
          number.bits <= most_bits && (row.type.as<model::Array>() == nullptr) == count.empty(),
      row, "Type",
      fmt::format("{} of up to {} bits",
                  count.empty() ? "an unsigned number" : "an array of unsigned numbers", most_bits),
      row.type_cell);
  require_cell(!row.type.count() ||
                   same_expr(row.type.count(), make_expr(Reference{.name = std::string(count)})),
               row, "Type", fmt::format("{} items", count), row.type_cell);
}

std::string constant_in(const DescribedField& row, const Assumed& assumed, std::size_t size) {
  constexpr std::size_t longest = 64;
  require_cell(!assumed.type.empty() || (row.type.as<model::ByteString>() && !row.type.is_text() &&
                                         size > 0 && size <= longest),
               row, "Type", fmt::format("raw[1] to raw[{}]", longest), row.type_cell);
  if (!row.value_error.empty()) row.source.fail("Value", row.value_error);
  const model::Constraint* value = row.value.get();
  require_cell(value != nullptr && value->usually == assumed.usually &&
                   value->numbers.size() + value->bytes.size() == 1,
               row, "Value", assumed.usually ? "\"usually\" and a constant" : "one constant",
               row.value_cell);
  std::string bytes = row.source.in_cell("Value", [&] {
    return value->bytes.empty() ? row.type.word().bytes_of(value->numbers.front())
                                : value->bytes.front().as_bytes(size, row.type.is_text());
  });
  require_cell(assumed.bytes.empty() || bytes == assumed.bytes, row, "Value",
               show_constant(assumed.bytes), row.value_cell);
  return bytes;
}

}  // namespace
}  // namespace tor::layout

namespace tor {

RecordField NamedFields::take(std::string_view name, Assumed assumed, const Form& form) {
  using layout::require_cell;
  if (rows_ == table_->rows.size()) {
    throw PageError(table_->file, rows_ == 0 ? table_->line : table_->rows.back().line,
                    fmt::format("expected a further row, \"{}\", which the {} codec reads", name,
                                table_->page));
  }
  const layout::DescribedField row = layout::parse_described(*table_, table_->rows[rows_++]);
  require_cell(row.name == name, row, "Name", fmt::format("\"{}\" here", name), {row.name});
  require_cell(row.rule.empty(), row, "Rule", "nothing, and names its own rules", {row.rule});
  if (!row.type_error.empty() && assumed.type.find(',') == std::string_view::npos)
    row.source.fail("Type", row.type_error);
  if (!assumed.type.empty()) layout::require_assumed_type(row, assumed);
  if (assumed.type.empty() && !form.is_constant)
    layout::require_unsigned(row, form.most_bits, form.count);

  const auto* leaf = row.type.leaf().as<layout::model::Number>();
  require_cell(leaf == nullptr || !leaf->is_string_offset, row, "Type", "a number", row.type_cell);
  const layout::NumberType number = leaf != nullptr ? leaf->type : layout::NumberType{};
  RecordField made{.column = number.size > 0 ? number.column(row.name) : Column::bytes(row.name),
                   .name = row.name,
                   .size = number.size > 0 ? number.size : row.type_size.value_or(0),
                   .bits = number.bits,
                   .number = number};
  if (!assumed.offset.empty()) {
    require_cell(row.offset_cell.says(assumed.offset), row, "Offset",
                 fmt::format("\"{}\"", assumed.offset), row.offset_cell);
    varies_ = true;
  } else {
    require_cell(row.offset_cell.text.empty() || (!varies_ && row.place.offset == size_), row,
                 "Offset", varies_ ? "\"next\"" : fmt::format("{0} ({0:#x})", size_),
                 row.offset_cell);
  }
  if (!varies_) made.offset = size_;

  // An array is `u32[count]`, or `u32[]` of the Size `4 × count`.
  const std::string size_of_array = fmt::format("{} × {}", made.size, form.count);
  if (!form.count.empty() && (!row.type.count() || !row.size_cell.text.empty()))
    assumed.size = size_of_array;
  if (!assumed.size.empty()) {
    require_cell(row.size_cell.says(assumed.size), row, "Size", fmt::format("\"{}\"", assumed.size),
                 row.size_cell);
  } else if (!row.size_cell.text.empty() && row.size != made.size) {
    row.source.fail("Size", fmt::format("{} is {}, not {}", row.type_cell.text,
                                        counted(made.size, "byte"), row.size_cell.text));
  }
  varies_ = varies_ || !assumed.size.empty() || !form.count.empty();
  if (!varies_) size_ += made.size;

  require_cell(form.is_constant || row.value_cell.text.empty(), row, "Value",
               "none, and works the field out or keeps it as data", row.value_cell);
  if (form.is_constant) made.constant = layout::constant_in(row, assumed, made.size);
  made.in_hex = form.is_constant && row.value->in_hex;
  return made;
}

void NamedFields::require_no_more_rows() const {
  if (rows_ == table_->rows.size()) return;
  const layout::DescribedField row = layout::parse_described(*table_, table_->rows[rows_]);
  row.source.fail(fmt::format("the {} codec reads no further row of this record, found \"{}\"",
                              table_->page, row.name));
}

}  // namespace tor
