#pragma once

#include "harness/sql/connection.hpp"
#include "harness/sql/lookups.hpp"

namespace tor::sql {

/// A read-only table of SQLite's whose rows lie in the program's memory.
struct VirtualTable {
  explicit VirtualTable(TableShape shape) : rows(std::move(shape)), lookups(rows) {}

  /// The table must outlive the connection.
  void create_in(const Connection& connection);

  StoredRows rows;
  Lookups lookups;

  /// Set when SQLite plans to read the table. It then also makes `rows` keep the columns it needs.
  bool planned = false;
};

}  // namespace tor::sql
