#include "codec/layout/run/row_links.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <unordered_map>

namespace tor::layout {

/// The row that each key of a table stands for.
class RowLinks::Keys {
 public:
  static constexpr std::size_t repeated = none - 1;

  Keys(const Table* table, std::size_t column) {
    if (column == none) return;
    const std::size_t size = table->size();
    if (size == 0) return;
    // A null holds 0, which only the first row may have.
    std::size_t misplaced = (*table)[0].is_null(column) ? 1 : 0;
    const Cell* const keys = (*table)[0].cells() + column;
    const std::size_t width = table->schema().columns.size();
#pragma GCC unroll 4
    for (std::size_t row = 0; row < size; ++row) misplaced |= keys[row * width] ^ row;
    if (misplaced == 0) {
      in_place_ = size;
      return;
    }
    for (std::size_t row = 0; row < size; ++row) {
      if ((*table)[row].is_null(column)) continue;
      const auto [known, added] = rows_.try_emplace((*table)[row][column], row);
      if (!added) known->second = repeated;
    }
  }

  std::size_t in_place() const { return in_place_; }

  std::size_t row_of(Cell key) const {
    if (static_cast<std::uint64_t>(key) < in_place_) return key;
    const auto found = rows_.find(key);
    return found == rows_.end() ? none : found->second;
  }

 private:
  std::size_t in_place_ = 0;  ///< All of them, if each key is its row's own number.
  std::unordered_map<Cell, std::size_t> rows_;
};

RowLinks::RowLinks(const Tables& layout, const std::vector<const Table*>& tables)
    : layout_(layout), tables_(tables), orders_(tables.size()) {
  std::vector<Keys> keys;
  keys.reserve(tables.size());
  cells_.reserve(tables.size());
  for (std::size_t at = 0; at < tables.size(); ++at) {
    keys.emplace_back(tables[at], tables[at] == nullptr ? none : layout.layouts[at].key_column);
    cells_.push_back(tables[at] == nullptr ? nullptr : (*tables[at])[0].cells());
  }
  children_.reserve(layout.relations.size());
  for (const Relation& relation : layout.relations) {
    const Table* parents = tables[relation.parent_table];
    children_.emplace_back(parents == nullptr ? 0 : parents->size(), Children{});
  }
  std::vector<std::size_t> listed;
  for (std::size_t at = 0; at < tables.size(); ++at) {
    if (tables[at] == nullptr || layout.layouts[at].parent_keys.empty()) continue;
    if (tables[at]->size() > std::numeric_limits<std::uint32_t>::max()) throw std::bad_alloc();
    untaken_ += tables[at]->size();
    listed.push_back(at);
  }
  // The tables of a variant's cases fill one list between them. Taking a slice of each in turn
  // keeps that part of the list in the cache.
  constexpr std::size_t rows_in_a_turn = 4096;
  const std::size_t turns = untaken_ / (rows_in_a_turn + 64 * listed.size()) + 1;
  std::vector<std::size_t> linked(tables.size());
  for (std::size_t turn = 1; turn <= turns; ++turn) {
    for (const std::size_t at : listed) {
      const std::vector<TableLayout::ParentKey>& parent_keys = layout.layouts[at].parent_keys;
      if (parent_keys.size() > 1) continue;
      linked[at] =
          link_ascending(at, keys[layout.relations[parent_keys.front().relation].parent_table],
                         linked[at], tables[at]->size() * turn / turns);
    }
  }
  for (const std::size_t at : listed) {
    if (!link_in_line_order(at, keys, linked[at])) link_sorted(at, keys);
  }
}

RowLinks::Parent RowLinks::parent_of(std::size_t at, std::size_t row,
                                     const std::vector<Keys>& keys) const {
  const Table& table = *tables_[at];
  const TableLayout& layout = layout_.layouts[at];
  const ConstRow cells = table[row];
  const auto name_of = [&](std::size_t column) { return layout.schema.columns[column].name; };
  const TableLayout::ParentKey* found = nullptr;
  const TableLayout::ParentKey* of_root = nullptr;
  for (const TableLayout::ParentKey& one : layout.parent_keys) {
    const bool named =
        layout.field_column == none || cells[layout.field_column] == one.field_number;
    if (named && layout_.relations[one.relation].parent_table == 0) of_root = &one;
    if (cells.is_null(one.column)) continue;
    if (found != nullptr && found->column != one.column) {
      table.reject(
          row, name_of(one.column),
          fmt::format("expected null, as it already belongs to a {}", name_of(found->column)));
    }
    if (named || found == nullptr) found = &one;
  }
  // There is only one root, so nothing need say which.
  if (found == nullptr) found = of_root;
  if (found == nullptr) {
    const std::size_t column = layout.parent_keys.front().column;
    table.reject(
        row, name_of(column),
        fmt::format("missing: expected the \"row\" of the {} that it belongs to", name_of(column)));
  }
  if (layout.field_column != none && cells[layout.field_column] != found->field_number) {
    table.reject(row, name_of(layout.field_column),
                 fmt::format("a {} has no such field", name_of(found->column)));
  }
  const std::size_t parents = layout_.relations[found->relation].parent_table;
  const Cell key = cells[found->column];
  const std::size_t parent = parents == 0 ? 0 : keys[parents].row_of(key);
  if (parent >= Keys::repeated) {
    table.reject(
        row, name_of(found->column),
        fmt::format(fmt::runtime(parent == none ? "no line of {}.jsonl has \"row\":{}; if you "
                                                  "deleted that line, delete this one too"
                                                : "several lines of {}.jsonl have \"row\":{}; give "
                                                  "the new one another number, or none"),
                    layout_.layouts[parents].schema.file, key));
  }
  return {found->relation, parent};
}

/// Links rows from `row` to `end`, for as long as they are as a decoder leaves them. Returns the
/// first that it left.
std::size_t RowLinks::link_ascending(std::size_t at, const Keys& keys, std::size_t row,
                                     std::size_t end) {
  constexpr std::size_t cells_ahead = 128;
  if (row == end) return row;
  const Table& table = *tables_[at];
  const TableLayout::ParentKey& parent_key = layout_.layouts[at].parent_keys.front();
  Children* const children = children_[parent_key.relation].data();
  const std::size_t width = table.schema().columns.size();
  const std::size_t parents = keys.in_place();
  const Cell* const links = table[0].cells() + parent_key.column;
  std::size_t last = row == 0 ? none : static_cast<std::size_t>(links[(row - 1) * width]);
  std::uint32_t siblings = row == 0 ? 0 : children[last].count;
  for (; row < end; ++row) {
    const auto parent = static_cast<std::size_t>(links[row * width]);
    __builtin_prefetch(links + row * width + cells_ahead);
    if (parent >= parents || (parent == 0 && table[row].is_null(parent_key.column))) break;
    // Without a branch on whether a parent is new, which could not be predicted.
    siblings *= static_cast<std::uint32_t>(parent == last);
    Children& rows = children[parent];
    if (rows.count != siblings) break;
    rows.first = static_cast<std::uint32_t>(row) - siblings;
    rows.count = ++siblings;
    rows.table = static_cast<std::uint16_t>(at);
    last = parent;
  }
  return row;
}

/// Links the rows from `row` on. False, with none of the table linked, if the rows of some parent
/// are not adjacent.
bool RowLinks::link_in_line_order(std::size_t at, const std::vector<Keys>& keys, std::size_t row) {
  const Table& table = *tables_[at];
  const std::vector<TableLayout::ParentKey>& parent_keys = layout_.layouts[at].parent_keys;
  const TableLayout::ParentKey& usual = parent_keys.front();
  const Keys& usual_keys = keys[layout_.relations[usual.relation].parent_table];
  const bool lone = parent_keys.size() == 1;
  const std::size_t size = table.size();
  for (; row < size; ++row) {
    const std::optional<Cell> key = table[row].get(usual.column);
    Parent parent{usual.relation, lone && key ? usual_keys.row_of(*key) : none};
    if (parent.row >= Keys::repeated) parent = parent_of(at, row, keys);
    Children& rows = children_[parent.relation][parent.row];
    if (rows.count == 0) {
      rows = {static_cast<std::uint32_t>(row), 1, static_cast<std::uint16_t>(at)};
    } else if (rows.table != at) {
      reject_second_kind(at, row, parent);
    } else if (rows.first + rows.count++ != row) {
      while (row-- > 0) {
        const Parent linked = parent_of(at, row, keys);
        children_[linked.relation][linked.row] = {};
      }
      return false;
    }
  }
  return true;
}

void RowLinks::link_sorted(std::size_t at, const std::vector<Keys>& keys) {
  std::vector<std::pair<Parent, std::uint32_t>> sorted;
  sorted.reserve(tables_[at]->size());
  for (std::uint32_t row = 0; row < tables_[at]->size(); ++row)
    sorted.emplace_back(parent_of(at, row, keys), row);
  std::ranges::sort(sorted);
  std::vector<std::uint32_t>& order = orders_[at];
  for (const auto& [parent, row] : sorted) {
    Children& rows = children_[parent.relation][parent.row];
    if (rows.count == 0)
      rows = {.first = static_cast<std::uint32_t>(order.size()),
              .table = static_cast<std::uint16_t>(at),
              .apart = true};
    if (rows.table != at) reject_second_kind(at, row, parent);
    ++rows.count;
    order.push_back(row);
  }
}

void RowLinks::reject_second_kind(std::size_t at, std::size_t row, Parent parent) const {
  const TableLayout& table = layout_.layouts[at];
  tables_[at]->reject(
      row, table.schema.columns[table.parent_key(parent.relation)->column].name,
      fmt::format("its {} is also given in {}.jsonl; delete one of the two",
                  layout_.relations[parent.relation].name,
                  layout_.layouts[children_[parent.relation][parent.row].table].schema.file));
}

void RowLinks::require_all_taken() const {
  for (std::size_t relation = 0; untaken_ > 0 && relation < children_.size(); ++relation) {
    for (const Children& rows : children_[relation]) {
      if (rows.count == 0 || rows.taken) continue;
      const TableLayout& table = layout_.layouts[rows.table];
      tables_[rows.table]->reject(
          row(rows, 0), table.schema.columns[table.parent_key(relation)->column].name,
          fmt::format("that {} has no place for it: its {} is absent, or of another case",
                      layout_.layouts[layout_.relations[relation].parent_table].schema.file,
                      layout_.relations[relation].name));
    }
  }
}

}  // namespace tor::layout
