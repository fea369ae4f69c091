#pragma once

#include "codec/core/format.hpp"

/// What exports and goldens hold, and comparisons see: all that is not computed. See
/// Role::computed.
namespace tor {

inline bool is_stored(const Column& column) {
  return column.role != Role::computed;
}

inline std::vector<std::size_t> stored_columns(const Schema& schema) {
  std::vector<std::size_t> columns;
  for (std::size_t at = 0; at < schema.columns.size(); ++at) {
    if (is_stored(schema.columns[at])) columns.push_back(at);
  }
  return columns;
}

/// Those that a golden hashes. A last one that only numbers the members of a flat table, as ZIP's
/// does, is left out: it repeats the row's place, and sets of version 1 were made without it.
inline std::vector<std::size_t> hashed_columns(const Schema& schema) {
  std::vector<std::size_t> columns = stored_columns(schema);
  if (!schema.nested && !schema.entry_columns.empty() &&
      schema.entry_columns.back() == columns.back())
    columns.pop_back();
  return columns;
}

inline std::vector<std::reference_wrapper<const Table>> stored_tables(const Content& content) {
  std::vector<std::reference_wrapper<const Table>> tables;
  for (const Table& table : content.tables) {
    if (!table.schema().computed) tables.emplace_back(table);
  }
  return tables;
}

/// For rows that no decoder made: an encoder finds each computed table, though with no rows.
inline void add_empty_computed_tables(Node& node) {
  for (const Schema& schema : node.format->schemas()) {
    if (schema.computed) node.content.tables.emplace_back(schema);
  }
}

}  // namespace tor
