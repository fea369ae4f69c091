// Turns the table of a fixed record into its fields.
#include <set>

#include "codec/base/text.hpp"
#include "codec/layout/fixed_row.hpp"
#include "codec/layout/named_numbers.hpp"
#include "codec/layout/record.hpp"
#include "codec/pages/spec.hpp"

namespace tor {
namespace {

using layout::cell_of;
using layout::fixed_number;
using layout::FlatType;
using layout::follows;

constexpr std::uint64_t largest_record = 1 << 20;
constexpr std::uint64_t longest_array = 1000;

/// The Offset or Size of a row that is not fixed; empty if neither varies.
std::string_view varying_column(const PageTable& table, const PageRow& row) {
  const std::string offset = cell_of(table, row, "Offset");
  if (!follows(offset) && !fixed_number(offset)) return "Offset";
  const std::string size = cell_of(table, row, "Size");
  return size.empty() || fixed_number(size) ? "" : "Size";
}

class FixedFields {
 public:
  /// Unless the record is `fixed`, a row may only document. Without a `spec` it can name no table.
  FixedFields(const PageTable& table, bool fixed, const Spec* spec = nullptr)
      : table_(table), fixed_(fixed) {
    if (spec == nullptr) return;
    for (const PageTable* names : spec->tables({}, "names")) {
      name_tables_.push_back(names);
      headings_.push_back(names->page == table.page ? names->heading
                                                    : names->page + '.' + names->heading);
    }
  }

  std::vector<RecordField> read() {
    for (const PageRow& row : table_.rows) {
      row_ = &row;
      read_row();
    }
    if (fixed_ && (fields_.empty() || *next_bit_ != 8 * end())) {
      throw PageError(table_.file, table_.rows.empty() ? table_.line : table_.rows.back().line,
                      "the record is empty, or leaves a gap at the end of its last word");
    }
    return std::move(fields_);
  }

 private:
  template <class... Args>
  [[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) const {
    table_.fail(*row_, fmt::format(message, std::forward<Args>(args)...));
  }

  std::size_t end() const {
    return fields_.empty() ? 0 : fields_.back().offset + fields_.back().size;
  }

  void take_name(const std::string& name) {
    // SQL does not tell letter cases apart.
    if (is_identifier(name) && !names_.insert(lower(name)).second) {
      fail("the name \"{}\" is repeated", name);
    }
  }

  /// Nothing for an empty cell, or `next`.
  std::optional<std::uint64_t> number_in(std::string_view column) const {
    const std::string text = cell_of(table_, *row_, column);
    if (column == "Offset" ? follows(text) : text.empty()) return std::nullopt;
    const std::optional<std::uint64_t> number = fixed_number(text);
    if (!number || *number > largest_record) {
      fail("{}: expected a number from 0 to {}, found \"{}\"", column, largest_record, text);
    }
    return number;
  }

  void read_row() {
    const std::string name =
        fixed_ ? table_.identifier(*row_, "Name") : std::string(table_.cell(*row_, "Name"));
    take_name(name);
    if (fixed_) reject_value_and_rule();
    if (!fixed_ && !varying_column(table_, *row_).empty()) return next_bit_.reset();
    std::optional<std::uint64_t> offset = number_in("Offset");
    const std::optional<std::uint64_t> size = number_in("Size");
    std::vector<RecordField> added;
    try {
      added = fields_of(name, size);
    } catch (const layout::SyntaxError& error) {
      if (fixed_) fail("Type: {}", error.message);
    }
    if (!offset && next_bit_) {
      const bool in_word = *next_bit_ < 8 * end() && !added.empty() && added[0].first_bit != 0;
      offset = in_word ? fields_.back().offset : (*next_bit_ + 7) / 8;
    }
    if (!offset || (added.empty() && !size)) return next_bit_.reset();

    std::uint64_t first_bit = 8 * *offset;
    std::uint64_t bits = 8 * size.value_or(0);
    if (!added.empty()) {
      const RecordField& last = added.back();
      const std::size_t length = last.offset + last.size;
      if (size && length != *size) {
        fail("Size: {} is {} bytes, not {}", table_.cell(*row_, "Type"), length, *size);
      }
      first_bit += last.first_bit;
      bits = added.size() == 1 && last.bits != 0 ? last.bits : 8 * length;
    }
    require_adjacent(name, *offset, first_bit);
    next_bit_ = first_bit + bits;
    for (RecordField& field : added) {
      field.offset += *offset;
      add(std::move(field));
    }
  }

  void reject_value_and_rule() const {
    if (const std::string value = cell_of(table_, *row_, "Value"); !value.empty()) {
      fail(
          "Value: expected nothing, as the {} codec keeps every field of this record as data, "
          "found {}; a fact can check the rows",
          table_.page, value);
    }
    layout::reject_rule(table_, *row_);
  }

  void require_adjacent(const std::string& name, std::size_t offset, std::size_t first_bit) const {
    if (!next_bit_ || first_bit == *next_bit_) return;
    fail("\"{}\" at offset {:#x} {}, which ends at {:#x}{}", name, offset,
         first_bit < *next_bit_ ? "overlaps the row before" : "leaves a gap after the row before",
         *next_bit_ / 8, *next_bit_ % 8 == 0 ? "" : fmt::format(" bit {}", *next_bit_ % 8));
  }

  void add(RecordField field) {
    if (field.column.name != field.claim) take_name(field.column.name);
    if (field.offset > largest_record) fail("a record has at most {} bytes", largest_record);
    // Bit fields are read a word at a time, so those that share bytes must name the same word.
    const RecordField* last = fields_.empty() ? nullptr : &fields_.back();
    if (field.offset < end() && (field.offset != last->offset || field.size != last->size ||
                                 field.number.big_endian != last->number.big_endian)) {
      fail("\"{}\" overlaps the word before it", field.claim);
    }
    if (field.first_bit != 0 && (last == nullptr || last->offset != field.offset)) {
      fail("\"{}\" leaves a gap at the start of its word; list its bits from the lowest",
           field.claim);
    }
    fields_.push_back(std::move(field));
  }

  /// At offsets from the start of the row. Throws SyntaxError.
  std::vector<RecordField> fields_of(const std::string& name, std::optional<std::uint64_t> size) {
    const std::string cell = cell_of(table_, *row_, "Type");
    const FlatType type(cell, table_.big_endian, headings_);
    const std::uint64_t count = type.count_in(size).value_or(0);
    const std::uint64_t most = type.is_bytes() ? largest_record : longest_array;
    if (count == 0 || count > most) {
      throw layout::SyntaxError{
          fmt::format("expected a fixed count from 1 to {}, found \"{}\"", most, cell)};
    }
    if (type.is_bytes()) {
      const auto length = static_cast<Cell>(count);
      if (type.base == FlatType::Base::characters) {
        return {{Column::text(name, length), name, 0, count}};
      }
      return {{.column = {name, Type::bytes, length, length},
               .claim = name,
               .size = count,
               .use = Use::carried}};
    }
    const bool is_string = type.base == FlatType::Base::string_offset;
    layout::NumberType number = type.number;
    if (number.size == 1) number.big_endian = false;
    std::vector<RecordField> fields(
        count, {is_string ? Column::text(name).or_null()
                          : layout::column_of(number, name, names_under(type.names)),
                name, 0, number.size, number.first_bit, number.bits, is_string,
                is_string ? Use::derived : Use::typed, number});
    for (std::size_t at = 0; type.is_array() && at < count; ++at) {
      fields[at].offset = at * number.size;
      fields[at].column.name = fmt::format("{}_{}", name, at);
    }
    return fields;
  }

  std::shared_ptr<const Names> names_under(const std::string& heading) const {
    if (heading.empty()) return nullptr;
    const auto found = std::ranges::find(headings_, heading);
    if (found == headings_.end()) {
      throw layout::SyntaxError{
          fmt::format("\"{}\" has no table Number | Name that this record can use{}", heading,
                      suggestion(heading, headings_))};
    }
    const PageTable& table = *name_tables_[found - headings_.begin()];
    // An export keeps only the pages that its formats are known to read.
    if (table.page != table_.page) {
      throw layout::SyntaxError{
          fmt::format("expected names from this page, found \"{}\"; copy that table", heading)};
    }
    const auto names = std::make_shared<Names>();
    layout::read_named_numbers(table, *names);
    return names;
  }

  const PageTable& table_;
  bool fixed_;
  std::vector<const PageTable*> name_tables_;
  std::vector<std::string> headings_;
  const PageRow* row_ = nullptr;
  std::vector<RecordField> fields_;
  std::set<std::string> names_;
  std::optional<std::uint64_t> next_bit_ = 0;
};

}  // namespace

void check_record(const PageTable& table) {
  FixedFields(table, false).read();
}

std::string why_no_row_record(const PageTable& table) {
  if (table.rows.empty()) return "it has no rows";
  if (equal_any_case(table.cell(table.rows[0], "Name"), "magic")) {
    return "it starts with a magic, and only the table under \"Header\" is read as a header";
  }
  for (const PageRow& row : table.rows) {
    if (const std::string_view column = varying_column(table, row); !column.empty()) {
      return fmt::format("rows are of one size, but the {} at line {} is \"{}\"", column, row.line,
                         table.cell(row, column));
    }
  }
  return {};
}

std::vector<const PageTable*> row_records(const Spec& spec, std::string_view page) {
  std::vector<const PageTable*> tables = spec.tables(page, "record");
  std::erase_if(tables, [](const PageTable* table) { return !why_no_row_record(*table).empty(); });
  return tables;
}

Record::Record(const PageTable& table) : Record(table, FixedFields(table, true).read()) {}

Record::Record(const PageTable& table, const Spec& spec)
    : Record(table, FixedFields(table, true, &spec).read()) {}

Record::Record(const PageTable& table, std::vector<RecordField> fields)
    : table_(&table),
      heading_(table.heading),
      size_(fields.back().offset + fields.back().size),
      fields_(std::move(fields)) {}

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
