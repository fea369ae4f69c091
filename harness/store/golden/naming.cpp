#include "harness/store/golden/naming.hpp"

#include "codec/core/stored_cells.hpp"

namespace tor {

std::vector<const Schema*> schemas_of(const Content& content) {
  std::vector<const Schema*> schemas;
  schemas.reserve(content.tables.size());
  for (const Table& table : stored_tables(content)) schemas.push_back(&table.schema());
  return schemas;
}

Naming naming_of(const std::vector<const Schema*>& schemas) {
  Naming naming;
  for (const Schema* schema : schemas) {
    TableNaming& table = naming.emplace_back(TableNaming{schema->name});
    for (const Column& column : schema->columns) {
      if (!is_stored(column)) continue;
      FieldNaming& field = table.fields.emplace_back(FieldNaming{column.name});
      if (column.names) field.values = column.names->by_number();
    }
  }
  return naming;
}

Json naming_json(const Naming& naming) {
  Json::Array tables;
  for (const TableNaming& table : naming) {
    Json::Array fields;
    for (const FieldNaming& field : table.fields) {
      // The field's name, then each number and its name.
      Json::Array words{Json::exact_text(field.name)};
      for (const auto& [number, name] : field.values) {
        words.emplace_back(number);
        words.push_back(Json::exact_text(name));
      }
      fields.emplace_back(std::move(words));
    }
    tables.emplace_back(
        Json::Object{{"table", Json::exact_text(table.name)}, {"fields", std::move(fields)}});
  }
  return Json::Object{{"tables", std::move(tables)}};
}

Naming read_naming(const Json& stored) {
  Naming naming;
  for (const Json& listed : stored["tables"].array()) {
    TableNaming& table = naming.emplace_back(TableNaming{listed["table"].exact_text()});
    for (const Json& one : listed["fields"].array()) {
      const Json::Items words = one.array();
      FieldNaming& field = table.fields.emplace_back(FieldNaming{words.front().exact_text()});
      for (std::size_t at = 1; at < words.size(); at += 2)
        field.values[words[at].integer()] = words[at + 1].exact_text();
    }
  }
  return naming;
}

}  // namespace tor
