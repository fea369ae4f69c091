#pragma once

#include "codec/core/outline.hpp"
#include "codec/layout/analysis/tree.hpp"

namespace tor::layout {

inline PerField<Outline::Field> describe_fields(const FieldTree& tree) {
  PerField<Outline::Field> fields(tree);
  for (const Field& field : tree) {
    fields[field] = {field.name, field.source.type_text, field.source.table, field.source.row, {},
                     field.id};
    if (field.kind == Kind::number)
      fields[field].column = field.as<model::Number>().column(field.name);
    if (field.kind == Kind::bytes)
      fields[field].column = field.as<model::ByteString>().encoding->column(field.name);
  }
  return fields;
}

}  // namespace tor::layout
