#include "harness/sql/stored_rows.hpp"

#include <cmath>
#include <stdexcept>

#include "codec/base/text.hpp"
#include "codec/core/cell_text.hpp"
#include "codec/core/floats.hpp"
#include "codec/core/number_block.hpp"

namespace tor::sql {
namespace {

/// The number that the export writes, so that an f32 of 0.1 equals 0.1.
Value real_value(Type type, Cell bits) {
  const double value = shortest_value(type, bits);
  if (std::isnan(value)) return {};
  return value == 0 ? 0.0 : value;
}

std::size_t longest_row_of(const Table& table) {
  const std::vector<Column>& columns = table.schema().columns;
  if (std::ranges::none_of(columns, &Column::in_heap)) return 0;
  std::size_t longest = 0;
  for (std::size_t row = 0, size = table.size(); row < size; ++row) {
    std::size_t length = 0;
    for (std::size_t at = 0; at < columns.size(); ++at) {
      if (columns[at].in_heap()) length += table.bytes(table[row][at]).size();
    }
    longest = std::max(longest, length);
  }
  return longest;
}

}  // namespace

void StoredRows::keep(std::size_t column) {
  if (shape_.columns[column].source != TableColumn::Source::cell) return;
  const auto place = std::ranges::lower_bound(kept_, column);
  if (place != kept_.end() && *place == column) return;
  if (!files_.empty()) throw std::logic_error("a column was wanted after its rows were added");
  kept_.insert(place, column);
}

StoredRows::StoredColumn StoredRows::copy(const TableColumn& column,
                                          const std::vector<EntryRows>& entries) {
  if (std::ranges::any_of(entries, [](const EntryRows& one) { return one.table->has_blocks(); })) {
    PackedCells packed = PackedCells::of([&](const auto& visit) {
      for (const EntryRows& entry : entries) {
        for_each_number(*entry.table, [&](std::size_t row, Cell number) {
          visit(column.cell == block_column ? number : (*entry.table)[row][column.cell]);
        });
      }
    });
    const bool has_wide = column.type() == Type::u64 && packed.has_negative();
    return {std::move(packed), {}, has_wide};
  }
  Buffer<Cell> cells;
  std::vector<bool> nulls;
  std::string heap;
  std::string buffer;
  for (const EntryRows& entry : entries) {
    const Table& table = *entry.table;
    const std::size_t size = table.size();
    Cell* const out = cells.extend(size);
    for (std::size_t row = 0; row < size; ++row) {
      out[row] = table[row][column.cell];
      const bool is_null = table[row].is_null(column.cell);
      if (!column.rules.in_heap()) {
        if (!is_null) continue;
        nulls.resize(cells.size());
        nulls[out + row - cells.data()] = true;
        continue;
      }
      const ByteSpan bytes = table.bytes(out[row]);
      if (column.rules.type == Type::bytes || is_null) {
        heap += as_text(bytes);
      } else if (const auto text = readable_text(column.rules, bytes, buffer)) {
        heap += *text;
      } else {
        heap.append(hex_prefix).append(to_hex(bytes));
      }
      out[row] = static_cast<Cell>(2 * heap.size() + (is_null ? 1 : 0));
    }
  }
  heap.shrink_to_fit();
  if (!nulls.empty()) nulls.resize(cells.size());
  const bool is_wide = column.type() == Type::u64 &&
                       std::any_of(cells.begin(), cells.end(), [](Cell cell) { return cell < 0; });
  return {PackedCells(cells, std::move(nulls)), std::move(heap), is_wide};
}

void StoredRows::add(std::size_t position, const std::string& file,
                     std::vector<EntryRows> entries) {
  File added{file};
  added.columns.reserve(kept_.size());
  for (const std::size_t at : kept_) added.columns.push_back(copy(shape_.columns[at], entries));
  std::size_t rows = 0;
  std::size_t longest = 0;
  added.entries.reserve(entries.size());
  for (EntryRows& entry : entries) {
    added.entries.emplace_back(std::move(entry.entry), entry.table->item_count());
    rows += entry.table->item_count();
    longest = std::max(longest, longest_row_of(*entry.table));
  }
  const std::scoped_lock lock(mutex_);
  if (!files_.emplace(position, std::move(added)).second) {
    throw std::logic_error("two files were added at one position");
  }
  size_ += rows;
  longest_row_ = std::max(longest_row_, longest);
}

void StoredRows::put_in_order() {
  runs_.clear();
  std::size_t row = 0;
  for (const auto& [position, file] : files_) {
    const std::size_t file_begin = row;
    for (const auto& [entry, rows] : file.entries) {
      runs_.push_back({row, row + rows, file_begin, position, &file, &entry});
      row += rows;
    }
  }
}

std::vector<const TableColumn*> StoredRows::wide_columns() const {
  std::vector<const TableColumn*> wide;
  for (std::size_t at = 0; at < kept_.size(); ++at) {
    if (std::ranges::any_of(files_,
                            [&](const auto& file) { return file.second.columns[at].is_wide; }))
      wide.push_back(&shape_.columns[kept_[at]]);
  }
  return wide;
}

std::vector<StoredRows::Span> StoredRows::rows_of_files(
    const std::function<bool(const std::string&)>& passes) const {
  std::vector<Span> spans;
  const File* file = nullptr;
  bool passed = false;
  for (const Run& run : runs_) {
    if (run.begin == run.end) continue;
    if (std::exchange(file, run.file) != run.file) {
      passed = passes(file->name);
      if (passed) spans.emplace_back(run.begin, run.end);
    }
    if (passed) spans.back().second = run.end;
  }
  return spans;
}

Value StoredRows::Reader::value(std::size_t row, int column) {
  constexpr int bits_for_rows = 36;
  if (row < run_.begin || row >= run_.end) {
    run_ = *std::ranges::upper_bound(rows_->runs_, row, {}, &Run::end);
  }
  const std::size_t in_file = row - run_.file_begin;
  if (column == row_id_column) {
    return static_cast<std::int64_t>((run_.position << bits_for_rows) + in_file + 1);
  }
  const auto at = static_cast<std::size_t>(column);
  const TableColumn& shown = rows_->shape_.columns[at];
  if (shown.source == TableColumn::Source::file) return std::string_view(run_.file->name);
  if (shown.source == TableColumn::Source::entry) return std::string_view(*run_.entry);
  if (shown.source == TableColumn::Source::fetched) return rows_->fetch(run_.position, in_file);
  const auto kept = std::ranges::lower_bound(rows_->kept_, at);
  if (kept == rows_->kept_.end() || *kept != at) {
    throw std::logic_error("a bug in tor: the column " + shown.name + " was not kept");
  }
  return cell_value(shown, run_.file->columns[kept - rows_->kept_.begin()], in_file);
}

Value StoredRows::Reader::cell_value(const TableColumn& column, const StoredColumn& stored,
                                     std::size_t at) {
  const Cell cell = stored.cells[at];
  const Type type = column.type();
  if (column.rules.in_heap()) {
    if (cell % 2 != 0) return {};
    const Cell begin = at == 0 ? 0 : stored.cells[at - 1] / 2;
    const std::string_view text = std::string_view(stored.heap).substr(begin, cell / 2 - begin);
    return type == Type::bytes ? Value(as_bytes(text)) : Value(text);
  }
  if (stored.cells.is_null(at)) return {};
  if (type == Type::integer || (type == Type::u64 && cell >= 0)) return cell;
  if (is_float(type)) return real_value(type, cell);
  if (type == Type::u64) {
    digits_ = std::to_string(static_cast<std::uint64_t>(cell));
  } else if (const std::string* name = column.rules.names->name_of(cell)) {
    return std::string_view(*name);
  } else {
    digits_ = std::to_string(cell);
  }
  return std::string_view(digits_);
}

}  // namespace tor::sql
