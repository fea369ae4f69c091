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

/// Calls `visit(table, first)` for each run of `packed_rows` rows. Here a block is a row for each
/// number, so its runs are made one at a time.
template <class Visit>
void for_each_pack(const Table& table, Visit visit) {
  if (!table.has_blocks()) {
    for (std::size_t first = 0, end = table.size(); first < end; first += packed_rows)
      visit(table, first);
    return;
  }
  Table run(table.schema());
  for_each_number(table, [&](std::size_t row, Cell number) {
    run.add_row({table[row][0], number});
    if (run.size() == packed_rows) visit(std::exchange(run, Table(table.schema())), 0);
  });
  if (!run.empty()) visit(run, 0);
}

}  // namespace

void StoredRows::keep(std::size_t column) {
  if (shape_.columns[column].source != TableColumn::Source::cell) return;
  const auto place = std::ranges::lower_bound(kept_, column);
  if (place != kept_.end() && *place == column) return;
  if (!files_.empty()) throw std::logic_error("a column was wanted after its rows were added");
  kept_.insert(place, column);
}

void StoredRows::copy(const TableColumn& column, const Table& table, std::size_t first,
                      StoredColumn& stored) {
  const auto pack = [&](const Table& from, std::size_t cell, std::size_t row) {
    stored.starts.push_back(stored.packed.size());
    pack_cells(from, cell, row, stored.packed);
  };
  const std::size_t end = std::min(table.size(), first + packed_rows);
  if (!column.rules.in_heap()) {
    for (std::size_t row = first; column.type() == Type::u64 && row < end; ++row)
      stored.is_wide = stored.is_wide || table[row][column.cell] < 0;
    return pack(table, column.cell, first);
  }
  static const Schema place{.columns = {{"start"}, Column{"size"}.or_null()}};
  Table places(place);
  places.reserve(end - first);
  std::string buffer;
  for (std::size_t row = first; row < end; ++row) {
    const std::size_t start = stored.heap.size();
    const MutableRow cells = places.add_row();
    cells[0] = static_cast<Cell>(start);
    if (table[row].is_null(column.cell)) continue;
    const ByteSpan bytes = table.bytes(table[row][column.cell]);
    if (column.rules.type == Type::bytes) {
      stored.heap += as_text(bytes);
    } else if (const auto text = readable_text(column.rules, bytes, buffer)) {
      stored.heap += *text;
    } else {
      stored.heap.append(hex_prefix).append(to_hex(bytes));
    }
    cells[1] = static_cast<Cell>(stored.heap.size() - start);
  }
  pack(places, 0, 0);
  pack(places, 1, 0);
}

void StoredRows::add(std::size_t position, const std::string& file,
                     std::vector<EntryRows> entries) {
  File added{file};
  added.columns.resize(kept_.size());
  for (const EntryRows& entry : entries) {
    for_each_pack(*entry.table, [&](const Table& table, std::size_t first) {
      for (std::size_t at = 0; at < kept_.size(); ++at)
        copy(shape_.columns[kept_[at]], table, first, added.columns[at]);
    });
  }
  for (StoredColumn& column : added.columns) {
    // PackedCells reads whole words. The copy has no spare room.
    column.packed.append(8, 0);
    column.packed = Bytes(column.packed);
    column.heap.shrink_to_fit();
  }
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
    std::size_t packs = 0;
    for (const auto& [entry, rows] : file.entries) {
      runs_.push_back({row, row + rows, file_begin, position, &file, &entry, packs});
      packs += (rows + packed_rows - 1) / packed_rows;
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

inline void StoredRows::Reader::move_to(std::size_t row) {
  if (row < run_.begin || row >= run_.end) {
    run_ = *std::ranges::upper_bound(rows_->runs_, row, {}, &Run::end);
  }
}

inline const StoredRows::StoredColumn& StoredRows::Reader::stored_column(std::size_t column) const {
  const auto kept = std::ranges::lower_bound(rows_->kept_, column);
  if (kept == rows_->kept_.end() || *kept != column) {
    throw std::logic_error("a bug in tor: the column " + rows_->shape_.columns[column].name +
                           " was not kept");
  }
  return run_.file->columns[kept - rows_->kept_.begin()];
}

inline PackedCells StoredRows::Reader::cells_around(const StoredColumn& stored,
                                                    std::size_t in_entry, std::size_t part,
                                                    std::size_t parts) const {
  const std::size_t pack = in_entry / packed_rows;
  return {stored.packed.data() + stored.starts[(run_.first_pack + pack) * parts + part],
          std::min(packed_rows, run_.end - run_.begin - pack * packed_rows)};
}

std::size_t StoredRows::Reader::find(std::size_t row, std::size_t end,
                                     std::span<const WantedCell> wanted) {
  // Each column in turn moves on to its next match, until all agree.
  for (std::size_t turn = 0, agreed = 0; row < end && agreed < wanted.size();) {
    move_to(row);
    const auto [column, cell] = wanted[turn];
    const std::size_t in_entry = row - run_.begin;
    const PackedCells cells = cells_around(stored_column(column), in_entry);
    const std::size_t first = row - in_entry % packed_rows;
    const std::size_t stop = std::min({first + packed_rows, run_.end, end});
    const std::size_t from = row;
    if (!cells.may_hold(cell)) row = stop;
    while (row < stop && cells[row - first] != cell) ++row;
    agreed = row == stop ? 0 : row == from ? agreed + 1 : 1;
    if (row != stop && ++turn == wanted.size()) turn = 0;
  }
  return row;
}

Value StoredRows::Reader::value(std::size_t row, int column) {
  constexpr int bits_for_rows = 36;
  move_to(row);
  const std::size_t in_file = row - run_.file_begin;
  if (column == row_id_column) {
    return static_cast<std::int64_t>((run_.position << bits_for_rows) + in_file + 1);
  }
  const auto at = static_cast<std::size_t>(column);
  const TableColumn& shown = rows_->shape_.columns[at];
  if (shown.source == TableColumn::Source::file) return std::string_view(run_.file->name);
  if (shown.source == TableColumn::Source::entry) return std::string_view(*run_.entry);
  if (shown.source == TableColumn::Source::fetched) return rows_->fetch(run_.position, in_file);
  return cell_value(shown, stored_column(at), row - run_.begin);
}

Value StoredRows::Reader::cell_value(const TableColumn& column, const StoredColumn& stored,
                                     std::size_t in_entry) {
  const std::size_t at = in_entry % packed_rows;
  const Type type = column.type();
  if (column.rules.in_heap()) {
    const PackedCells sizes = cells_around(stored, in_entry, 1, 2);
    if (sizes.is_null(at)) return {};
    const std::string_view text =
        std::string_view(stored.heap).substr(cells_around(stored, in_entry, 0, 2)[at], sizes[at]);
    return type == Type::bytes ? Value(as_bytes(text)) : Value(text);
  }
  const PackedCells cells = cells_around(stored, in_entry);
  if (cells.is_null(at)) return {};
  const Cell cell = cells[at];
  if (type == Type::integer || (type == Type::u64 && cell >= 0)) return cell;
  if (is_float(type)) return real_value(type, cell);
  const std::string* name = type == Type::name ? column.rules.names->name_of(cell) : nullptr;
  if (name != nullptr) return std::string_view(*name);
  digits_ = column.rules.digits(cell);
  return std::string_view(digits_);
}

}  // namespace tor::sql
