#include "harness/sql/table_filler.hpp"

#include <sqlite3.h>

#include <charconv>
#include <cmath>

#include "codec/base/text.hpp"
#include "harness/support/failure.hpp"

namespace tor::sql {
namespace {

/// Unless SQLite is told to copy it, `text` must last until the statement has run.
int bind_text(sqlite3_stmt* statement, int slot, std::string_view text,
              sqlite3_destructor_type holding = SQLITE_STATIC) {
  return sqlite3_bind_text64(statement, slot, text.empty() ? "" : text.data(), text.size(), holding,
                             SQLITE_UTF8);
}

/// The number that the export writes, so that an f32 of 0.1 equals 0.1.
double real_of(Type type, Cell bits) {
  const std::string text = float_text(type, bits);
  double value = std::nan("");
  std::from_chars(text.data(), text.data() + text.size(), value);
  return value;
}

int bind_cell(sqlite3_stmt* statement, int slot, const Table& table, const RowColumn& shown,
              Cell cell) {
  const Column& column = table.schema().columns[shown.cell];
  if (column.is_null(cell)) return sqlite3_bind_null(statement, slot);
  if (shown.is_number || column.type == Type::integer || (column.type == Type::u64 && cell >= 0)) {
    return sqlite3_bind_int64(statement, slot, cell);
  }
  if (column.type == Type::u64) {
    return bind_text(statement, slot, std::to_string(static_cast<std::uint64_t>(cell)),
                     SQLITE_TRANSIENT);
  }
  if (column.type == Type::name) {
    const std::string* name = column.names->name_of(cell);
    return name != nullptr ? bind_text(statement, slot, *name)
                           : bind_text(statement, slot, std::to_string(cell), SQLITE_TRANSIENT);
  }
  if (!column.in_heap()) return sqlite3_bind_double(statement, slot, real_of(column.type, cell));
  const std::string_view text = table.text(cell);
  if (column.type == Type::bytes) {
    return sqlite3_bind_blob64(statement, slot, text.empty() ? "" : text.data(), text.size(),
                               SQLITE_STATIC);
  }
  return is_utf8(text)
             ? bind_text(statement, slot, text)
             : bind_text(statement, slot, std::string(hex_prefix) + to_hex(as_bytes(text)),
                         SQLITE_TRANSIENT);
}

}  // namespace

void require_loaded(sqlite3* connection, int code) {
  if (code == SQLITE_OK || code == SQLITE_DONE) return;
  throw Failure("cannot load the rows into SQLite: {}", sqlite3_errmsg(connection));
}

TableFiller::TableFiller(sqlite3* connection, const Schema& schema)
    : connection_(connection), name_(schema.name), columns_(columns_of(schema)) {}

void TableFiller::add(const Table& table, const std::string& file, const std::string& entry,
                      std::int64_t& row_id) {
  // Each run of a statement seeks the end of the table afresh, so it should bring many rows.
  constexpr std::size_t cells_per_run = 400;
  const std::size_t batch = std::max<std::size_t>(cells_per_run / (columns_.size() + 1), 1);
  for (std::size_t row = 0, size = table.size(); row < size;) {
    const std::size_t count = size - row >= batch ? batch : 1;
    sqlite3_stmt* const insert = insert_of(count);
    require_loaded(connection_, bind_text(insert, 1, file));
    require_loaded(connection_, bind_text(insert, 2, entry));
    int slot = 3;
    for (const std::size_t end = row + count; row < end; ++row) {
      require_loaded(connection_, sqlite3_bind_int64(insert, slot++, ++row_id));
      bind_row(insert, slot, table, row);
    }
    require_loaded(connection_, sqlite3_step(insert));
    require_loaded(connection_, sqlite3_reset(insert));
  }
  rows_ += table.size();
}

sqlite3_stmt* TableFiller::insert_of(std::size_t rows) {
  if (const auto known = inserts_.find(rows); known != inserts_.end()) return known->second.get();
  std::string names = "file, entry, _rowid_";
  std::string slots = "?1, ?2, ?";
  for (const RowColumn& column : columns_) {
    names += ", " + quote_name(column.name);
    slots += ", ?";
  }
  const std::string sql = fmt::format("INSERT INTO {} ({}) VALUES ({})", quote_name(name_), names,
                                      join(std::vector(rows, slots), "), ("));
  sqlite3_stmt* statement = nullptr;
  require_loaded(connection_,
                 sqlite3_prepare_v2(connection_, sql.c_str(), -1, &statement, nullptr));
  inserts_.emplace(rows, Statement(statement, sqlite3_finalize));
  return statement;
}

void TableFiller::bind_row(sqlite3_stmt* insert, int& slot, const Table& table, std::size_t row) {
  std::size_t length = 0;
  for (const RowColumn& column : columns_) {
    const Cell cell = table[row][column.cell];
    require_loaded(connection_, bind_cell(insert, slot++, table, column, cell));
    const Column& rules = table.schema().columns[column.cell];
    if (rules.in_heap() && !rules.is_null(cell)) length += table.bytes(cell).size();
  }
  longest_row_ = std::max(longest_row_, length);
}

}  // namespace tor::sql
