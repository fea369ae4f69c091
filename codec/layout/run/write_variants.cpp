// How the writer chooses the case of a variant.
#include <fmt/format.h>

#include "codec/layout/run/writer.hpp"

namespace tor::layout {

void PageWriter::write_variant(const Field& field) {
  const Formula& selector = plan_.formula(field, Clause::selector);
  const CaseMap& cases = plan_.constants[field].cases;
  const bool is_in_rows = plan_.derived[field].steered_by_rows;
  const Value value = is_in_rows ? Value{} : evaluate(selector);
  const Field* choice = is_in_rows ? &case_in_rows(field) : cases.find(value);
  const auto chosen = [&] {
    if (is_in_rows) return fmt::format("{} is a {}", field.name, choice->source.type_text);
    return fmt::format(
        "{} is {}", selector.text(),
        cases.of_text ? show_constant(value.as_text()) : fmt::format("{}", value.number));
  };
  if (choice == nullptr) {
    place_of(field).reject(fmt::format("{}, which \"{}\" has no case for", chosen(),
                                       field.as<model::Switch>().cases->table->heading));
  }
  if (const auto& unused = plan_.cells(*choice).null_if_chosen; !unused.empty())
    require_null(unused, chosen);
  remember(plan_.slots[field].position, {{choice->id}});
  write(*choice);
}

/// The case that its column names, or else the one whose cells or row are there.
const Field& PageWriter::case_in_rows(const Field& field) {
  const Row& row = context_.row;
  if (const std::size_t column = plan_.cells(field).steering_column; column != none)
    return *field.inner.at(static_cast<std::size_t>(required_cell(row, field, column)));
  const Field* empty = nullptr;
  for (const Field* choice : field.inner) {
    const Field& content = choice->content();
    const FieldCells& cells = plan_.cells(content);
    if (content.kind == Kind::nothing) {
      empty = choice;
    } else if (content.kind == Kind::row) {
      const Children& rows = links_.children(cells.relation, row.index);
      if (rows.count > 0 && rows.table == cells.table) return *choice;
    } else if (!row.cells.is_null(cells.column)) {
      return *choice;
    }
  }
  if (empty != nullptr) return *empty;
  place_of(field).reject(fmt::format("missing: expected the cell or the row of a case of \"{}\"",
                                     field.as<model::Switch>().cases->table->heading));
}

PageWriter::Row PageWriter::case_row(const Field& field) {
  const FieldCells& cells = plan_.cells(field);
  if (const Children& rows = children_of(field, field); rows.count != 1) {
    const TableLayout& table = plan_.tables.layouts[cells.table];
    place_of(field).reject(fmt::format(
        "expected one line of {}.jsonl whose \"{}\" is this line's \"row\", found {}",
        table.schema.file, table.schema.columns[table.parent_key(cells.relation)->column].name,
        rows.count));
  }
  return row_of(field, links_.row(links_.take(cells.relation, context_.row.index), 0));
}

}  // namespace tor::layout
