// Checks of the records on the pages of C++ codecs, whose rows may be prose.
#include <fmt/format.h>

#include <set>

#include "codec/base/text.hpp"
#include "codec/layout/parse/described_field.hpp"
#include "codec/layout/record.hpp"
#include "codec/pages/spec.hpp"

namespace tor {
namespace {

/// The bytes of a row. Those of a bit field are its whole word.
struct RowExtent {
  std::size_t offset = 0;
  std::size_t size = 0;
  bool big_endian = false;
  std::size_t first_bit = 0;  ///< From the start of the record, as is `end_bit`.
  std::size_t end_bit = 0;
};

/// Nothing if it varies, or follows a row that does.
std::optional<RowExtent> extent_of(const layout::DescribedField& field,
                                   const std::optional<RowExtent>& above) {
  if (field.offset_varies() || field.size_varies()) return std::nullopt;
  if (field.size && field.type_size && field.size != field.type_size) {
    field.source.fail("Size", fmt::format("{} is {} bytes, not {}", field.type_cell.text,
                                          *field.type_size, *field.size));
  }
  const std::optional<std::size_t> size = field.size ? field.size : field.type_size;
  if (!size || (!field.place.offset && !above)) return std::nullopt;
  const layout::NumberType type = field.type.word();
  const bool is_number = field.type.as<layout::model::Number>() != nullptr;
  const std::size_t offset = field.place.offset    ? *field.place.offset
                             : type.first_bit != 0 ? above->offset
                                                   : above->offset + above->size;
  const std::size_t first_bit = 8 * offset + type.first_bit;
  return RowExtent{offset, *size, type.big_endian, first_bit,
                   first_bit + (is_number ? type.bits : 8 * *size)};
}

void require_adjacent(const layout::DescribedField& field, const RowExtent& above,
                      const RowExtent& own) {
  if (own.first_bit != above.end_bit) {
    field.source.fail(fmt::format(
        "\"{}\" at offset {:#x} {} the row before, which ends at {:#x}{}", field.name, own.offset,
        own.first_bit < above.end_bit ? "overlaps" : "leaves a gap after", above.end_bit / 8,
        above.end_bit % 8 == 0 ? "" : fmt::format(" bit {}", above.end_bit % 8)));
  }
  // Bit fields are read a word at a time, so those that share bytes must name the same word.
  if (own.offset < above.offset + above.size &&
      (own.offset != above.offset || own.size != above.size ||
       own.big_endian != above.big_endian)) {
    field.source.fail(fmt::format("\"{}\" overlaps the word before it", field.name));
  }
}

}  // namespace

void check_record(const PageTable& table) {
  std::set<std::string> names;
  std::optional<RowExtent> above = RowExtent{};
  for (const PageRow& row : table.rows) {
    const layout::DescribedField field = layout::parse_described(table, row);
    // SQL does not tell letter cases apart.
    if (is_identifier(field.name) && !names.insert(lower(field.name)).second) {
      field.source.fail(fmt::format("the name \"{}\" is repeated", field.name));
    }
    const std::optional<RowExtent> own = extent_of(field, above);
    if (own && above) require_adjacent(field, *above, *own);
    above = own;
  }
}

std::string why_no_row_record(const PageTable& table) {
  if (table.rows.empty()) return "it has no rows";
  for (const PageRow& row : table.rows) {
    const layout::DescribedField field = layout::parse_described(table, row);
    if (&row == table.rows.data() && equal_any_case(field.name, "magic")) {
      return "it starts with a magic, and only the table under \"Header\" is read as a header";
    }
    if (!field.offset_varies() && !field.size_varies()) continue;
    return fmt::format("rows are of one size, but the {} at line {} is \"{}\"",
                       field.offset_varies() ? "Offset" : "Size", row.line,
                       (field.offset_varies() ? field.offset_cell : field.size_cell).text);
  }
  return {};
}

std::vector<const PageTable*> row_records(const Spec& spec, std::string_view page) {
  std::vector<const PageTable*> tables = spec.tables(page, "record");
  std::erase_if(tables, [](const PageTable* table) { return !why_no_row_record(*table).empty(); });
  return tables;
}

}  // namespace tor
