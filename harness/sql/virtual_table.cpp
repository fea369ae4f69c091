#include "harness/sql/virtual_table.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

namespace tor::sql {
namespace {

struct TableHandle : sqlite3_vtab {
  VirtualTable* table = nullptr;
};

VirtualTable& table_of(sqlite3_vtab* handle) {
  return *static_cast<TableHandle*>(handle)->table;
}

struct Cursor : sqlite3_vtab_cursor {
  explicit Cursor(const StoredRows& rows) : sqlite3_vtab_cursor{}, reader(rows) {}

  Value value(int column) { return reader.value(found ? (*found)[at].row : at, column); }

  /// Moves on, if need be, to a row that may be wanted.
  void settle() {
    while ((at = reader.find(at, end, wanted)) == end && next_span < spans.size())
      std::tie(at, end) = spans[next_span++];
  }

  StoredRows::Reader reader;
  std::optional<FoundRows> found;  ///< Nothing while it reads `spans` of the rows themselves.
  std::vector<StoredRows::Span> spans;
  std::vector<StoredRows::WantedCell> wanted;
  std::size_t next_span = 0;
  std::size_t at = 0;
  std::size_t end = 0;
};

Cursor& cursor_of(sqlite3_vtab_cursor* handle) {
  return *static_cast<Cursor*>(handle);
}

/// No exception may pass through SQLite.
template <class Work>
int as_result_code(sqlite3_vtab* handle, const Work& work) noexcept {
  try {
    work();
    return SQLITE_OK;
  } catch (const std::bad_alloc&) {
    return SQLITE_NOMEM;
  } catch (const std::exception& error) {
    sqlite3_free(std::exchange(handle->zErrMsg, sqlite3_mprintf("%s", error.what())));
    return SQLITE_ERROR;
  }
}

int connect_table(sqlite3* connection, void* table, int /*count*/, const char* const* /*arguments*/,
                  sqlite3_vtab** handle, char** /*error*/) noexcept try {
  auto made = std::make_unique<TableHandle>();
  made->table = static_cast<VirtualTable*>(table);
  const int code =
      sqlite3_declare_vtab(connection, made->table->rows.shape().create_statement().c_str());
  if (code == SQLITE_OK) *handle = made.release();
  return code;
} catch (const std::bad_alloc&) {
  return SQLITE_NOMEM;
}

int disconnect_table(sqlite3_vtab* handle) {
  delete static_cast<TableHandle*>(handle);
  return SQLITE_OK;
}

int plan_reading(sqlite3_vtab* handle, sqlite3_index_info* info) {
  return as_result_code(handle, [&] {
    constexpr std::size_t bit_of_all_later_columns = 63;
    VirtualTable& table = table_of(handle);
    table.planned = true;
    for (std::size_t at = 0; at < table.rows.shape().columns.size(); ++at) {
      if ((info->colUsed >> std::min(at, bit_of_all_later_columns) & 1) != 0) table.rows.keep(at);
    }
    table.lookups.plan(*info);
  });
}

int open_cursor(sqlite3_vtab* handle, sqlite3_vtab_cursor** cursor) {
  return as_result_code(handle, [&] { *cursor = new Cursor(table_of(handle).rows); });
}

int close_cursor(sqlite3_vtab_cursor* handle) {
  delete &cursor_of(handle);
  return SQLITE_OK;
}

int find_rows(sqlite3_vtab_cursor* handle, int plan, const char* /*text*/, int count,
              sqlite3_value** values) {
  return as_result_code(handle->pVtab, [&] {
    VirtualTable& table = table_of(handle->pVtab);
    Cursor& cursor = cursor_of(handle);
    const std::span given(values, static_cast<std::size_t>(count));
    cursor.found = table.lookups.find(plan, given);
    cursor.spans.clear();
    cursor.wanted.clear();
    if (!cursor.found) {
      cursor.spans = table.lookups.scan(plan, given);
      cursor.wanted = table.lookups.wanted_cells(plan, given);
    }
    cursor.at = cursor.next_span = 0;
    cursor.end = cursor.found ? cursor.found->size() : 0;
    cursor.settle();
  });
}

int next_row(sqlite3_vtab_cursor* handle) {
  Cursor& cursor = cursor_of(handle);
  if (++cursor.at < cursor.end && cursor.wanted.empty()) return SQLITE_OK;
  return as_result_code(handle->pVtab, [&] { cursor.settle(); });
}

int is_past_end(sqlite3_vtab_cursor* handle) {
  return cursor_of(handle).at >= cursor_of(handle).end ? 1 : 0;
}

int read_column(sqlite3_vtab_cursor* handle, sqlite3_context* result, int column) {
  return as_result_code(handle->pVtab, [&] {
    const Value value = cursor_of(handle).value(column);
    if (const auto* whole = std::get_if<std::int64_t>(&value)) {
      sqlite3_result_int64(result, *whole);
    } else if (const auto* real = std::get_if<double>(&value)) {
      sqlite3_result_double(result, *real);
    } else if (const auto* text = std::get_if<std::string_view>(&value)) {
      sqlite3_result_text64(result, text->data(), text->size(), SQLITE_TRANSIENT, SQLITE_UTF8);
    } else if (const auto* bytes = std::get_if<ByteSpan>(&value)) {
      // A null pointer would mean NULL.
      const void* const start = bytes->empty() ? as_bytes("").data() : bytes->data();
      sqlite3_result_blob64(result, start, bytes->size(), SQLITE_TRANSIENT);
    }
  });
}

int read_row_id(sqlite3_vtab_cursor* handle, sqlite3_int64* id) {
  return as_result_code(
      handle->pVtab, [&] { *id = std::get<std::int64_t>(cursor_of(handle).value(row_id_column)); });
}

// With xCreate and xConnect alike, SQLite would also offer a table under the module's own name.
constexpr sqlite3_module rows_module{.xCreate = [](auto... all) { return connect_table(all...); },
                                     .xConnect = connect_table,
                                     .xBestIndex = plan_reading,
                                     .xDisconnect = disconnect_table,
                                     .xDestroy = disconnect_table,
                                     .xOpen = open_cursor,
                                     .xClose = close_cursor,
                                     .xFilter = find_rows,
                                     .xNext = next_row,
                                     .xEof = is_past_end,
                                     .xColumn = read_column,
                                     .xRowid = read_row_id};

}  // namespace

void VirtualTable::create_in(const Connection& connection) {
  const TableShape& shape = rows.shape();
  const std::string module = "rows of " + shape.name;
  connection.require_ok(
      sqlite3_create_module(connection.get(), module.c_str(), &rows_module, this));
  // People read a table's columns from `sqlite_schema`. SQLite itself does not look there again.
  connection.execute(
      fmt::format("CREATE VIRTUAL TABLE {} USING {}; PRAGMA writable_schema = ON; "
                  "UPDATE sqlite_schema SET sql = {} WHERE name = {}; PRAGMA writable_schema = OFF",
                  quote_name(shape.name), quote_name(module), quote_text(shape.create_statement()),
                  quote_text(shape.name)));
}

}  // namespace tor::sql
