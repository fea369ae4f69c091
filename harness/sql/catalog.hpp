#pragma once

#include "codec/core/registry.hpp"

/// SQL over the rows: in SQLite for `tor query` and facts, and in DuckDB over an export.
namespace tor::sql {

/// A column of a table of rows, after `file` and `entry`.
struct RowColumn {
  std::string name;
  std::size_t cell = 0;    ///< Which of the schema's columns it shows.
  bool is_number = false;  ///< It gives the number behind that column's name.
};

std::vector<RowColumn> columns_of(const Schema& schema);

/// A table of names, such as `sections`: the number, `name` and `confidence`.
struct NameTable {
  const Names* names = nullptr;
  std::map<std::string, Confidence> confidence;  ///< By name; empty if no page table lists them.
};

/// The tables that SQL sees. It points into the registry.
struct Catalog {
  /// It has the tables of a deferred format only if `sql` may name one. Throws PageError.
  Catalog(const Registry& registry, std::string_view sql);

  std::vector<const Format*> formats;
  std::vector<const Schema*> schemas;
  std::vector<NameTable> name_tables;
};

std::string quote_name(std::string_view name);
std::string quote_text(std::string_view text);

/// What SQL shows for the name of a file or entry, which need not be UTF-8.
std::string name_in_sql(std::string_view path);

/// Starts the hex digits that stand for a text cell which its encoding cannot read.
inline constexpr std::string_view hex_prefix = "hex:";

}  // namespace tor::sql
