#pragma once

#include <functional>
#include <mutex>
#include <variant>

#include "codec/core/table.hpp"
#include "harness/sql/table_shape.hpp"
#include "harness/store/packed_cells.hpp"

namespace tor::sql {

/// One of SQLite's five kinds of value: NULL, INTEGER, REAL, TEXT or BLOB.
using Value = std::variant<std::monostate, std::int64_t, double, std::string_view, ByteSpan>;

/// SQLite's number for the column that `rowid` names.
inline constexpr int row_id_column = -1;

struct EntryRows {
  std::string entry;
  const Table* table = nullptr;
};

/// Copies of the columns that statements read from one table, over all files.
class StoredRows {
  struct StoredColumn {
    Bytes packed;  ///< For text and bytes: where each lies in the heap, and then its size.
    std::vector<std::size_t> starts;  ///< In `packed`. Each entry starts a new run of cells.
    std::string heap;
    bool is_wide = false;  ///< It has a u64 from 2^63 up.
  };
  struct File {
    std::string name;
    std::vector<std::pair<std::string, std::size_t>> entries;  ///< With how many rows each has.
    std::vector<StoredColumn> columns;
  };
  /// The rows of one entry.
  struct Run {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::size_t file_begin = 0;
    std::size_t position = 0;
    const File* file = nullptr;
    const std::string* entry = nullptr;
    std::size_t first_pack = 0;  ///< How many runs of packed cells its file has before it.
  };

 public:
  explicit StoredRows(TableShape shape) : shape_(std::move(shape)) {}

  const TableShape& shape() const { return shape_; }

  /// Makes add() copy a column.
  void keep(std::size_t column);

  /// Threads may call this together: the rows are ordered by `position`, not by arrival.
  void add(std::size_t position, const std::string& file, std::vector<EntryRows> entries);

  /// Numbers the rows. Call it after add(), and before reading.
  void put_in_order();

  std::size_t size() const { return size_; }

  /// The most text and bytes that one row has held.
  std::size_t longest_row() const { return longest_row_; }

  /// The kept columns that have a u64 from 2^63 up.
  std::vector<const TableColumn*> wide_columns() const;

  using Span = std::pair<std::size_t, std::size_t>;

  /// The first row and the end of each file that has rows and whose name passes, in order.
  std::vector<Span> rows_of_files(const std::function<bool(const std::string&)>& passes) const;

  /// Gives the value of a column that is not stored, by the file's position and the row in it.
  std::function<Value(std::size_t position, std::size_t row)> fetch;

  /// A column of integers or of names, and the one cell that is wanted there.
  struct WantedCell {
    int column = 0;
    Cell cell = 0;
  };

  class Reader {
   public:
    explicit Reader(const StoredRows& rows) : rows_(&rows) {}

    /// Text and bytes last until the next call.
    Value value(std::size_t row, int column);

    /// The first row from `row` that has all these cells, where a null counts as 0; or else `end`.
    std::size_t find(std::size_t row, std::size_t end, std::span<const WantedCell> wanted);

   private:
    void move_to(std::size_t row);
    const StoredColumn& stored_column(std::size_t column) const;

    /// The run of packed cells that has the row numbered `in_entry`; or its `part`, of `parts`.
    PackedCells cells_around(const StoredColumn& stored, std::size_t in_entry, std::size_t part = 0,
                             std::size_t parts = 1) const;
    Value cell_value(const TableColumn& column, const StoredColumn& stored, std::size_t in_entry);

    const StoredRows* rows_;
    Run run_;
    std::string digits_;
  };

 private:
  static void copy(const TableColumn& column, const Table& table, std::size_t first,
                   StoredColumn& stored);

  TableShape shape_;
  std::vector<std::size_t> kept_;      ///< The table's column for each of a file's.
  std::map<std::size_t, File> files_;  ///< By position.
  std::vector<Run> runs_;
  std::size_t size_ = 0;
  std::size_t longest_row_ = 0;
  std::mutex mutex_;
};

}  // namespace tor::sql
