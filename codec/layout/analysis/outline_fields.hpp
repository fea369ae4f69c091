#pragma once

#include "codec/core/outline.hpp"
#include "codec/layout/analysis/tables.hpp"

namespace tor::layout {

inline PerField<Outline::Field> describe_fields(const FieldTree& tree, const Formulas& formulas,
                                                const Tables& tables,
                                                const std::vector<Schema>& schemas) {
  PerField<Outline::Field> fields(tree);
  for (const Field& field : tree) {
    fields[field] = {field.name, field.source.type_text, field.source.table, field.source.row, {},
                     field.id};
    if (field.kind == Kind::number || field.kind == Kind::bytes || formulas.of(field, Clause::let))
      fields[field].column = column_for(field, formulas);
    const std::size_t table = field.is_array() ? tables.cells[field.item()].table : none;
    if (table == none || !schemas[table].block_type) continue;
    fields[field].column = schemas[table].columns.back();
    fields[field].block_type = *schemas[table].block_type;
  }
  return fields;
}

}  // namespace tor::layout
