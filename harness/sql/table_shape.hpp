#pragma once

#include "harness/sql/catalog.hpp"

namespace tor::sql {

struct TableColumn {
  enum class Source { file, entry, cell, fetched };

  std::string name;
  std::string declaration;  ///< As CREATE TABLE has it.
  Source source = Source::cell;
  std::size_t cell = 0;
  Column rules;
  bool is_number = false;  ///< It gives the number behind the cell's name.

  /// What it gives, which is an integer for the number behind a name.
  Type type() const {
    return !is_number ? rules.type : rules.names_u64 ? Type::u64 : Type::integer;
  }
};

/// A table of the catalog as SQLite sees it.
struct TableShape {
  explicit TableShape(const Schema& rows);

  /// Its cells are the number and the confidence.
  explicit TableShape(const NameTable& names);

  std::string create_statement() const;

  std::string name;
  std::vector<TableColumn> columns;
  const Schema* schema = nullptr;  ///< Null for a table of names.
};

}  // namespace tor::sql
