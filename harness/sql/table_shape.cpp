#include "harness/sql/table_shape.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "codec/core/floats.hpp"
#include "harness/sql/wide_numbers.hpp"

namespace tor::sql {
namespace {

std::string sqlite_type(Type type) {
  // Any affinity would turn the digits of a u64 above the range of INTEGER into a rounded REAL.
  if (type == Type::u64) return fmt::format("COLLATE {}", digits_collation);
  if (type == Type::integer) return "INTEGER";
  if (is_float(type)) return "REAL";
  return type == Type::bytes ? "BLOB" : "TEXT";
}

TableColumn cell_column(const RowColumn& shown, const Column& rules) {
  TableColumn column{
      .name = shown.name, .cell = shown.cell, .rules = rules, .is_number = shown.is_number};
  column.declaration = fmt::format("{} {}", quote_name(shown.name), sqlite_type(column.type()));
  return column;
}

}  // namespace

TableShape::TableShape(const Schema& rows)
    : name(rows.name),
      columns{{"file", "file TEXT", TableColumn::Source::file, 0, Column::text("file")},
              {"entry", "entry TEXT", TableColumn::Source::entry, 0, Column::text("entry")}},
      schema(&rows) {
  for (const RowColumn& shown : columns_of(rows)) {
    columns.push_back(cell_column(shown, rows.columns[shown.cell]));
  }
}

TableShape::TableShape(const NameTable& names) : name(names.names->sql_table) {
  Column named = Column::named("name", std::make_shared<Names>(*names.names));
  named.names_u64 = names.names->has_u64;
  columns = {cell_column({names.names->sql_column, 0, true}, named),
             {"name", "name TEXT", TableColumn::Source::cell, 0, named},
             {"confidence", "confidence TEXT", TableColumn::Source::cell, 1,
              Column::text("confidence").or_null()}};
}

std::string TableShape::create_statement() const {
  std::vector<std::string> declarations;
  declarations.reserve(columns.size());
  for (const TableColumn& column : columns) declarations.push_back(column.declaration);
  return fmt::format("CREATE TABLE {} ({})", quote_name(name), join(declarations, ", "));
}

}  // namespace tor::sql
