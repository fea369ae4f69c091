#include "harness/jobs/merge/merge_cells.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codec/base/text.hpp"
#include "harness/diff/cells.hpp"
#include "harness/jobs/merge/merge_blocks.hpp"

namespace tor::merging {
namespace {

/// For a row that several sides changed. Its versions are the base's, then theirs.
class CellMerger {
 public:
  CellMerger(const RowTree& tree, std::vector<ItemRef> rows, const PlaceIn& place,
             const Resolver& resolver, Table& out)
      : tree_(tree), rows_(std::move(rows)), place_(place), resolver_(resolver), out_(out) {}

  /// For columns that count as one cell.
  void merge(const std::vector<std::size_t>& columns) {
    const auto same = [&](std::size_t one, std::size_t other) {
      return tree_.same_cells(rows_[one], rows_[other], columns);
    };
    const auto describe = [&](std::size_t version) {
      std::vector<std::string> words;
      for (const std::size_t column : columns) {
        if (same_cell(table(0), row(0), table(version), row(version), column)) continue;
        words.push_back((columns.size() > 1 ? name_of(column) + ": " : "") +
                        show_transition(table(0), row(0), table(version), row(version), column));
      }
      return join(words, ", ");
    };
    const std::size_t taken = resolver_.choose_changed(same, [&] {
      return columns.size() > 1
                 ? Conflict{place(), "", "cells that go together are changed differently", describe}
                 : Conflict{place(), name_of(columns[0]), "changed differently", describe};
    });
    for (const std::size_t column : columns)
      copy_cell(table(taken), row(taken), out_, out_.size() - 1, column);
  }

  /// For bytes in which each element of `size` counts as a cell. False if their length changed.
  bool merge_elements(std::size_t column, std::size_t size) {
    std::vector<ByteSpan> arrays;
    for (std::size_t version = 0; version < rows_.size(); ++version) {
      arrays.push_back(table(version).bytes(table(version)[row(version)][column]));
      if (arrays.back().empty() || arrays.back().size() != arrays[0].size()) return false;
    }
    Bytes merged;
    for (std::size_t at = 0; at < arrays[0].size(); at += size) {
      const auto element = [&](std::size_t version) {
        return arrays[version].subspan(at, std::min(size, arrays[0].size() - at));
      };
      const auto same = [&](std::size_t one, std::size_t other) {
        return same_bytes(element(one), element(other));
      };
      const auto describe = [&](std::size_t version) {
        return fmt::format("{} -> {}", show_bytes(element(0)), show_bytes(element(version)));
      };
      merged.append(element(resolver_.choose_changed(same, [&] {
        return Conflict{place(), fmt::format("{}[{}]", name_of(column), at / size),
                        "changed differently", describe};
      })));
    }
    out_[out_.size() - 1][column] = out_.store(merged);
    return true;
  }

 private:
  const Table& table(std::size_t version) const { return tree_.table(rows_[version]); }
  std::size_t row(std::size_t version) const { return tree_.row(rows_[version]); }
  const std::string& name_of(std::size_t column) const {
    return out_.schema().columns[column].name;
  }
  std::string place() const { return tree_.name(place_(0)); }

  const RowTree& tree_;
  std::vector<ItemRef> rows_;
  const PlaceIn& place_;
  const Resolver& resolver_;
  Table& out_;
};

}  // namespace

void copy_cell(const Table& from, std::size_t from_row, Table& out, std::size_t row,
               std::size_t column) {
  std::optional<Cell> cell = from[from_row].get(column);
  if (cell && out.schema().columns[column].in_heap()) cell = out.borrow(from.bytes(*cell));
  out[row][column] = cell;
  if (const NumberBlock* block = block_in(from, from_row, column)) out.set_block(row, *block);
}

void merge_cells(const RowTree& tree, const std::vector<ItemRef>& rows, const ListRules& rules,
                 const PlaceIn& place, const Resolver& resolver, Table& out) {
  const auto is_changed = [&](ItemRef row) {
    return tree.content(row) != tree.content(rows[0]) &&
           !tree.same_cells(rows[0], row, tree.kind(row).columns);
  };
  const auto first_changed = std::ranges::find_if(rows, is_changed);
  const ItemRef source = first_changed == rows.end() ? rows[0] : *first_changed;
  const std::size_t added = out.size();
  out.add_row();
  for (std::size_t column = 0; column < out.schema().columns.size(); ++column)
    copy_cell(tree.table(source), tree.row(source), out, added, column);
  if (first_changed == rows.end() || std::none_of(first_changed + 1, rows.end(), is_changed))
    return;

  std::vector<std::size_t> versions;
  versions.reserve(rows.size());
  for (const ItemRef row : rows) versions.push_back(row.version);
  const Resolver among_rows = resolver.among(versions);
  if (out.block(added) != nullptr)
    return out.set_block(added, merge_blocks(tree, rows, place, among_rows));
  CellMerger merger(tree, rows, place, among_rows, out);
  for (std::vector<std::size_t> columns : rules.cells) {
    std::erase_if(columns, [&](std::size_t column) {
      const auto size = rules.format.element_sizes.find(column);
      return size != rules.format.element_sizes.end() &&
             merger.merge_elements(column, size->second);
    });
    merger.merge(columns);
  }
}

}  // namespace tor::merging
