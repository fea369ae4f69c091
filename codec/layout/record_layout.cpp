#include <set>

#include "codec/base/text.hpp"
#include "codec/layout/record.hpp"
#include "codec/pages/spec.hpp"

namespace tor {
namespace {

constexpr std::uint64_t largest_record = 1 << 20;
constexpr std::uint64_t longest_array = 1000;

std::optional<RecordField> scalar_field(std::string_view type, const std::string& name) {
  RecordField field{.claim = name, .is_string = type == "str32" || type == "str64"};
  if (type.empty()) return std::nullopt;
  field.bits = parse_number(type.substr(field.is_string ? 3 : 1)).value_or(0);
  field.size = field.bits / 8;
  const std::size_t bits = field.bits;
  if (bits != 8 && bits != 16 && bits != 24 && bits != 32 && bits != 64) return std::nullopt;
  if (field.is_string) {
    field.column = Column::text(name).or_null();
    field.use = Use::derived;
  } else if (type[0] == 'u') {
    field.column = Column::unsigned_bits(name, bits);
  } else if (type[0] == 'i' || type[0] == 's') {
    field.column = Column::signed_bits(name, bits);
  } else if (type == "f32" || type == "f64") {
    field.column = {name, bits == 32 ? Type::f32 : Type::f64};
  } else {
    return std::nullopt;
  }
  return field;
}

std::vector<RecordField> bit_field(std::string_view word, std::string_view range,
                                   const std::string& name) {
  std::optional<RecordField> field = scalar_field(word, name);
  const std::size_t dots = range.find("..");
  const auto first = parse_number(range.substr(0, dots));
  const auto last = dots == range.npos ? first : parse_number(range.substr(dots + 2));
  if (!field || word[0] != 'u' || !first || !last || *first > *last || *last >= field->bits) {
    return {};
  }
  field->first_bit = *first;
  field->bits = *last - *first + 1;
  field->column = Column::unsigned_bits(name, field->bits);
  return {*field};
}

/// The fields of one row, at offsets from its start. Empty if the type is not known.
std::vector<RecordField> fields_of(std::string_view type, const std::string& name,
                                   std::uint64_t size) {
  if (const std::size_t colon = type.find(':'); colon != type.npos) {
    return bit_field(type.substr(0, colon), type.substr(colon + 1), name);
  }
  const std::size_t bracket = type.find('[');
  const std::string_view base = type.substr(0, bracket);
  std::optional<std::uint64_t> count;
  if (bracket != type.npos) {
    count = parse_number(type.substr(bracket + 1, type.size() - bracket - 2));
    if (!count || *count == 0 || *count > largest_record || !type.ends_with(']')) return {};
  }
  if (base == "raw" || base == "bytes" || base == "char") {
    const auto length = static_cast<Cell>(count.value_or(size));
    RecordField field{Column::text(name, length), name, 0, count.value_or(size)};
    if (base != "char") {
      field.column = {name, Type::bytes, length, length};
      field.use = Use::carried;
    }
    return {field};
  }
  const std::optional<RecordField> item = scalar_field(base, name);
  if (!item || count > longest_array) return {};
  std::vector<RecordField> fields(count.value_or(1), *item);
  for (std::size_t at = 0; count && at < *count; ++at) {
    fields[at].offset = at * item->size;
    fields[at].column.name = fmt::format("{}_{}", name, at);
  }
  return fields;
}

/// With `fixed`, a row that only documents is an error.
std::vector<RecordField> read_fields(const PageTable& table, bool fixed) {
  std::vector<RecordField> fields;
  std::set<std::string> names;
  std::optional<std::uint64_t> next_bit = 0;
  for (const PageRow& row : table.rows) {
    const std::string name =
        fixed ? table.identifier(row, "Name") : std::string(table.cell(row, "Name"));
    const auto claim_name = [&](const std::string& taken) {
      // SQL does not tell letter cases apart.
      if (is_identifier(taken) && !names.insert(lower(taken)).second) {
        table.fail(row, fmt::format("the name \"{}\" is repeated", taken));
      }
    };
    claim_name(name);
    if (!fixed &&
        !(parse_number(table.cell(row, "Offset")) && parse_number(table.cell(row, "Size")))) {
      next_bit.reset();
      continue;
    }
    const std::uint64_t offset = table.number(row, "Offset", largest_record);
    const std::uint64_t size = table.number(row, "Size", largest_record);
    const std::string type = lower(table.cell(row, "Type"));
    std::vector<RecordField> added = fields_of(type, name, size);
    if (fixed && (added.empty() || size == 0)) {
      table.fail(row, fmt::format("Type: expected one like u16, i32, f32, u8[4], u16:0..3, raw[6], "
                                  "char[10] or str64, found \"{}\" of {} bytes",
                                  type, size));
    }
    std::uint64_t first_bit = 8 * offset;
    std::uint64_t bits = 8 * size;
    if (!added.empty()) {
      const RecordField& last = added.back();
      if (last.offset + last.size != size) {
        table.fail(
            row, fmt::format("Size: {} is {} bytes, not {}", type, last.offset + last.size, size));
      }
      if (added.size() == 1 && last.bits != 0) {
        first_bit += last.first_bit;
        bits = last.bits;
      }
    }
    if (next_bit && first_bit != *next_bit) {
      table.fail(row, fmt::format("\"{}\" at offset {:#x} {}, which ends at {:#x}{}", name, offset,
                                  first_bit < *next_bit ? "overlaps the row before"
                                                        : "leaves a gap after the row before",
                                  *next_bit / 8,
                                  *next_bit % 8 == 0 ? "" : fmt::format(" bit {}", *next_bit % 8)));
    }
    next_bit = first_bit + bits;
    for (RecordField& field : added) {
      if (field.column.name != name) claim_name(field.column.name);
      field.offset += offset;
      // Bit fields are read a word at a time, so those that share bytes must name the same word.
      if (!fields.empty() && field.offset < fields.back().offset + fields.back().size &&
          (field.offset != fields.back().offset || field.size != fields.back().size)) {
        table.fail(row, fmt::format("\"{}\" overlaps the word before it", name));
      }
      if (field.first_bit != 0 && (fields.empty() || fields.back().offset != field.offset)) {
        table.fail(row, fmt::format("\"{}\" leaves a gap at the start of its word", name));
      }
      fields.push_back(std::move(field));
    }
  }
  if (fixed && (fields.empty() || *next_bit != 8 * (fields.back().offset + fields.back().size))) {
    throw PageError(table.file, table.rows.empty() ? table.line : table.rows.back().line,
                    "the record is empty, or leaves a gap at the end of its last word");
  }
  return fields;
}

}  // namespace

void check_record(const PageTable& table) {
  read_fields(table, false);
}

std::vector<const PageTable*> row_records(const Spec& spec, std::string_view page) {
  std::vector<const PageTable*> tables = spec.tables(page, "record");
  std::erase_if(tables, [](const PageTable* table) {
    return table->rows.empty() || equal_any_case(table->cell(table->rows[0], "Name"), "magic") ||
           !std::ranges::all_of(table->rows, [&](const PageRow& row) {
             return parse_number(table->cell(row, "Offset")) &&
                    parse_number(table->cell(row, "Size"));
           });
  });
  return tables;
}

Record::Record(const PageTable& table)
    : table_(&table), heading_(table.heading), fields_(read_fields(table, true)) {
  size_ = fields_.back().offset + fields_.back().size;
}

std::vector<Column> Record::columns(std::vector<Column> leading) const {
  const std::size_t own = leading.size();
  for (const RecordField& field : fields_) {
    for (std::size_t at = 0; at < own; ++at) {
      if (equal_any_case(leading[at].name, field.column.name)) {
        throw PageError(table_->file, table_->line,
                        fmt::format("the name \"{}\" is taken by a column that the format adds",
                                    field.column.name));
      }
    }
    leading.push_back(field.column);
  }
  return leading;
}

}  // namespace tor
