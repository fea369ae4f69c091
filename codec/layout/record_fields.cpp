// A Record is a view of the model: the engine parses and checks its table, and this lists the
// columns.
#include <fmt/format.h>

#include <set>

#include "codec/base/text.hpp"
#include "codec/layout/analysis/sizes.hpp"
#include "codec/layout/parse/page.hpp"
#include "codec/layout/record.hpp"

namespace tor::layout {
namespace {

constexpr std::size_t largest_record = 1 << 20;

/// Throws PageError for what only a format with no C++ codec can have.
void require_plain(const model::Field& row, const std::string& page) {
  if (row.value != nullptr) {
    row.source.fail(
        "Value",
        fmt::format("expected nothing, as the {} codec keeps every field of this record as data, "
                    "found {}; a fact can check the rows",
                    page, row.value->text));
  }
  if (row.rule != page + '.' + row.name) {
    row.source.fail(
        "Rule", fmt::format("expected nothing, as the {} codec names its own rules, found \"{}\"",
                            page, row.rule));
  }
  if (row.place.at)
    row.source.fail("Offset",
                    fmt::format("expected a number, found \"at {}\"", row.place.at->text));
  if (!row.type.is_simple() || row.condition) {
    row.source.fail(
        "Type",
        fmt::format("expected one of fixed size, like u16, i32, f32, u8[4], u16:0..3, raw[6], "
                    "char[10] or str64, found \"{}\"",
                    row.source.type_text));
  }
  const auto* number = row.type.leaf().as<model::Number>();
  // An export keeps only the pages that its formats are known to read.
  if (number != nullptr && number->name_table != nullptr &&
      number->name_table->table->page != page) {
    const PageTable& names = *number->name_table->table;
    row.source.fail("Type",
                    fmt::format("expected names from this page, found \"{}.{}\"; copy that table",
                                names.page, names.heading));
  }
}

RecordField number_field(const Field& row, std::string name, std::size_t offset) {
  const auto& number = std::get<model::Number>(row.type.leaf().form);
  const NumberType type = row.type.word();
  Column column = number.is_string_offset ? Column::text(std::move(name)).or_null()
                                          : number.column(std::move(name));
  column.encoding = number.charset;
  if (column.names != nullptr) {
    // SQL has a table for the names of a page that is a format by itself, but not for these.
    const auto names = std::make_shared<Names>(*column.names);
    names->sql_table = names->sql_column = "";
    column.names = names;
  }
  return {.column = std::move(column),
          .name = row.name,
          .offset = offset,
          .size = type.size,
          .first_bit = type.first_bit,
          .bits = type.bits,
          .is_string = number.is_string_offset,
          .use = number.is_string_offset ? Use::derived : Use::typed,
          .number = type};
}

void add_fields(const Field& row, std::size_t offset, std::size_t size,
                std::vector<RecordField>& fields) {
  if (row.kind == Kind::number) return fields.push_back(number_field(row, row.name, offset));
  if (row.kind == Kind::word) {
    std::size_t next_bit = 0;
    for (const Field* bits : row.inner) {
      if (bits->number().first_bit != next_bit) {
        bits->source.fail(fmt::format(
            "\"{}\" leaves a gap in its word; list its bits from the lowest", bits->name));
      }
      next_bit += bits->number().bits;
      fields.push_back(number_field(*bits, bits->name, offset));
    }
  } else if (const auto* bytes = row.type.as<model::ByteString>()) {
    const auto length = static_cast<Cell>(size);
    fields.push_back({.column = bytes->encoding->is_text
                                    ? Column::text(row.name, length)
                                    : Column{row.name, Type::bytes, length, length},
                      .name = row.name,
                      .offset = offset,
                      .size = size,
                      .use = bytes->encoding->use});
  } else {
    const std::size_t each = row.type.word().size;
    if (size / each > model::most_array_columns) {
      row.source.fail("Type", fmt::format("expected a fixed count from 1 to {}, found \"{}\"",
                                          model::most_array_columns, row.source.type_text));
    }
    for (std::size_t at = 0; at < size / each; ++at) {
      fields.push_back(number_field(row, fmt::format("{}_{}", row.name, at), offset + at * each));
    }
  }
}

std::vector<RecordField> fields_of(const PageTable& table, const Spec* spec) {
  const std::unique_ptr<const model::Page> page = parse_record(table, spec);
  for (const model::Field& row : page->records.front().fields) require_plain(row, table.page);
  for (const PageTable* source : page->sources) {
    if (source->page == table.page) continue;
    throw PageError(
        table.file, table.line,
        fmt::format("expected an alphabet from this page, found \"{}.{}\"; copy that table",
                    source->page, source->heading));
  }
  const FieldTree tree = build_tree(*page);
  const Sizes sizes = find_sizes(tree);
  std::vector<RecordField> fields;
  std::set<std::string> names;
  std::size_t offset = 0;
  for (const Field* row : tree.front().inner) {
    const std::size_t size = sizes[*row].fixed.value_or(0);
    if (size == 0 || offset + size > largest_record ||
        (row->place.size && !constant_of(row->place.size)) ||
        (sizes[*row].checks_size && !sizes[*row].takes_rest)) {
      row->source.fail(
          "Type", fmt::format("expected a fixed count, in a record of up to {} bytes, found \"{}\"",
                              largest_record, row->source.type_text));
    }
    add_fields(*row, offset, size, fields);
    offset += size;
    while (names.size() < fields.size()) {
      const std::string& name = fields[names.size()].column.name;
      if (!names.insert(lower(name)).second)
        row->source.fail(fmt::format("the name \"{}\" is repeated", name));
    }
  }
  return fields;
}

}  // namespace
}  // namespace tor::layout

namespace tor {

Record::Record(const PageTable& table) : Record(table, layout::fields_of(table, nullptr)) {}

Record::Record(const PageTable& table, const Spec& spec)
    : Record(table, layout::fields_of(table, &spec)) {}

Record::Record(const PageTable& table, std::vector<RecordField> fields)
    : table_(&table),
      heading_(table.heading),
      size_(fields.back().offset + fields.back().size),
      fields_(std::move(fields)) {}

void Record::put_arrays_in_byte_planes() {
  for (auto first = fields_.begin(), end = first; first != fields_.end(); first = end) {
    while (end != fields_.end() && end->name == first->name) ++end;
    for (auto item = first; item != end; ++item) {
      item->offset = first->offset + static_cast<std::size_t>(item - first);
      item->stride = static_cast<std::size_t>(end - first);
    }
  }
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
