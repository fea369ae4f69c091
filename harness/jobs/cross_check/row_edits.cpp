// Adding, removing and moving a row. The tables are written afresh from their RowTree, so that a
// row takes along the rows below it, those of parallel lists, its layout notes and its entries.
#include <fmt/format.h>

#include <algorithm>

#include "harness/diff/row_tree.hpp"
#include "harness/jobs/cross_check/edit.hpp"
#include "harness/store/row_notes.hpp"

namespace tor::cross {
namespace {

/// An item, by its number in one of the lists of its parent.
struct ListItem {
  std::uint32_t parent = 0;
  std::size_t kind = 0;
  std::size_t number = 0;
};

struct ListChange {
  ListItem item;
  bool leaves = false;               ///< It is taken from its place.
  std::optional<std::size_t> after;  ///< It is put after the item of this number.
  bool new_key = false;              ///< There it gets a key that no other row has.
};

/// The item that is a row, or that holds it as one of its steps or in a parallel list.
std::optional<ListItem> find_item(const RowTree& tree, const EditSite& site, ItemRef parent = {},
                                  ListItem holder = {}) {
  for (const std::size_t kind : tree.kinds_below({&parent, 1})) {
    const ListKind::Form form = tree.kinds()[kind].form;
    const bool is_part = form == ListKind::Form::steps || form == ListKind::Form::parallel;
    std::size_t number = 0;
    for (const std::uint32_t item : tree.list(parent, kind)) {
      const ItemRef ref{0, item};
      const ListItem own = is_part ? holder : ListItem{parent.item, kind, number++};
      if (&tree.table(ref) == site.table && tree.row(ref) == site.row) return own;
      if (const std::optional<ListItem> found = find_item(tree, site, ref, own)) return found;
    }
  }
  return std::nullopt;
}

/// Gives `out`, a copy of the tree's node, the rows that a change leaves. As in an edited export,
/// rows keep their keys and entries their numbers, and a copy takes unused ones.
class RowRewriter {
 public:
  RowRewriter(const RowTree& tree, const ListChange& change, Node& out)
      : tree_(tree),
        change_(change),
        source_(tree.node(0)),
        out_(out),
        tables_(tree.tables().size()) {}

  void run() {
    bool holds_entries = false;
    for (const ListKind& kind : tree_.kinds()) {
      const Schema& schema = *tree_.tables()[kind.table].schema;
      tables_[kind.table] = out_.content.find(schema.name);
      *tables_[kind.table] = Table(schema);
      holds_entries = holds_entries || !schema.entry_columns.empty();
      std::erase_if(out_.content.kept, [&](const auto& kept) {
        return std::ranges::count(schema.notes, kept.first.name) > 0;
      });
    }
    write_lists({}, {}, /*is_copy=*/false);
    if (!holds_entries) return;
    out_.children.clear();
    for (const auto& [number, entry] : entries_) out_.children.emplace_back(*entry).index = number;
  }

 private:
  /// The keys of the rows that the rows of a list belong to.
  struct ParentKeys {
    Cell own = 0;
    Cell outer = 0;  ///< For a parallel item, which shares the parent of the one above it.
  };

  /// Lists that share a count must stay equally long, so they all get the change.
  bool is_changed(ItemRef parent, std::size_t kind) const {
    const ListItem& item = change_.item;
    if (parent.item == item.parent && kind == item.kind) return true;
    const std::vector<std::string>& counts = tree_.kinds()[kind].shared_counts;
    return std::ranges::find_first_of(counts, tree_.kinds()[item.kind].shared_counts) !=
               counts.end() &&
           tree_.list(parent, kind).size() > change_.after.value_or(item.number);
  }

  void write_lists(ItemRef parent, ParentKeys keys, bool is_copy) {
    for (const std::size_t kind : tree_.kinds_below({&parent, 1})) {
      const RowTree::Items items = tree_.list(parent, kind);
      const bool changed = is_changed(parent, kind);
      const Cell parent_key =
          tree_.kinds()[kind].form == ListKind::Form::parallel ? keys.outer : keys.own;
      for (std::size_t number = 0; number < items.size(); ++number) {
        if (changed && change_.leaves && number == change_.item.number) continue;
        write_item({0, items[number]}, parent_key, is_copy);
        if (!changed || number != change_.after) continue;
        const Table& table = *tables_[tree_.kinds()[kind].table];
        const std::size_t row = table.size();
        write_item({0, items[change_.item.number]}, parent_key, !change_.leaves);
        if (change_.new_key && !table.schema().key.empty()) give_new_key(kind, row);
      }
    }
  }

  void write_item(ItemRef ref, Cell parent_key, bool is_copy) {
    const bool has_row = tree_.kind(ref).form != ListKind::Form::units;
    write_lists(ref, {has_row ? write_row(ref, parent_key, is_copy) : 0, parent_key}, is_copy);
  }

  /// Returns what other rows and its notes find the row by.
  Cell write_row(ItemRef ref, Cell parent_key, bool is_copy) {
    const Table& source = tree_.table(ref);
    const Schema& schema = source.schema();
    const std::size_t old_row = tree_.row(ref);
    const ConstRow old = source[old_row];
    Table& table = *tables_[tree_.kind(ref).table];
    const std::size_t row = table.size();
    const MutableRow cells = table.add_row();
    for (std::size_t column = 0; column < schema.columns.size(); ++column) {
      const bool in_heap = schema.columns[column].in_heap() && !old.is_null(column);
      cells[column] = in_heap ? table.borrow(source.bytes(old[column])) : old.get(column);
    }
    if (const NumberBlock* block = source.block(old_row)) table.set_block(row, *block);
    for (const Link& link : schema.links) {
      if (!old.is_null(link.column)) cells[link.column] = parent_key;
    }
    for (const std::size_t column : schema.offset_columns) {
      if (is_copy) cells[column] = std::nullopt;
    }
    for (const std::size_t column : schema.entry_columns) {
      if (old.is_null(column)) continue;
      if (is_copy) cells[column] = static_cast<Cell>(source_.children.size() + copied_entries_++);
      entries_[table[row][column]] = &source_.children.at(old[column]);
    }
    if (is_copy && schema.row_key) cells[*schema.row_key] = static_cast<Cell>(source.size() + row);

    const Cell key = *note_index(table, row);
    for (const std::string& name : schema.notes) {
      const auto note = source_.content.kept.find({KeptKind::note, name, old_row});
      if (note != source_.content.kept.end())
        out_.content.kept[{KeptKind::note, name, static_cast<std::uint64_t>(key)}] = note->second;
    }
    return key;
  }

  /// To the rows from `first` on, which are one row or the steps of one unit.
  void give_new_key(std::size_t kind, std::size_t first) {
    const Table& source = *tree_.tables()[tree_.kinds()[kind].table].tables[0];
    Table& table = *tables_[tree_.kinds()[kind].table];
    const std::size_t column = table.schema().key.back();
    const Column& rules = table.schema().columns[column];
    const std::optional<Cell> old = table[first].get(column);
    if (!old || rules.role != Role::data) return;
    Cell key = *old;
    if (rules.type == Type::text && !rules.encoding) {
      key = table.store(as_bytes(fmt::format("{}2", table.text(*old))));
    } else if (rules.type == Type::integer) {
      for (std::size_t row = 0; row < source.size(); ++row)
        key = std::max(key, source[row][column]);
      if (key < rules.max) ++key;
    }
    if (!table.misfit(column, key).empty()) return;
    for (std::size_t row = first; row < table.size(); ++row) {
      if (table[row].get(column) == old) table[row][column] = key;
    }
  }

  const RowTree& tree_;
  const ListChange& change_;
  const Node& source_;
  Node& out_;
  std::vector<Table*> tables_;                  ///< Those of `out_`, in the tree's order.
  std::map<std::size_t, const Node*> entries_;  ///< Those of `out_`, by number.
  std::size_t copied_entries_ = 0;
};

}  // namespace

std::vector<Edit> row_edits(const EditSite& site) {
  std::shared_ptr<const RowTree> tree;
  std::optional<ListItem> item;
  // The first tells rows apart by their entries too, but has no row for a ZIP's only member.
  for (const auto holding : {RowTree::Holding::everything, RowTree::Holding::rows}) {
    if (item) break;
    tree = std::make_shared<const RowTree>(std::vector{site.node}, holding);
    item = find_item(*tree, site);
  }
  if (!item) return {};
  const RowTree::Items list = tree->list({0, item->parent}, item->kind);
  std::size_t length = 0;
  for (const std::uint32_t one : list) {
    const NumberBlock* const block = tree->table({0, one}).block(tree->row({0, one}));
    length += block != nullptr ? block->size() : 1;
  }
  const auto way = [&](const ListChange& change) -> Edit::Way {
    return [tree, change, length](Node& node, Tree&) {
      RowRewriter(*tree, change, node).run();
      const std::string unit = tree->unit(tree->kinds()[change.item.kind]);
      const std::string subject =
          fmt::format("{} {} of a list of {}", unit, change.item.number, length);
      if (!change.leaves) return "a copy of " + subject;
      return change.after ? fmt::format("{}, to after {} {}", subject, unit, *change.after)
                          : subject;
    };
  };
  Edit added{"added", {way({*item, false, item->number, true})}};
  if (!site.table->schema().key.empty()) added.ways.push_back(way({*item, false, item->number}));

  // Moving a row past one that is equal to it would change nothing.
  const auto differs = [&](std::size_t number) {
    return tree->content({0, list[number]}) != tree->content({0, list[item->number]});
  };
  Edit moved{"moved"};
  std::size_t later = item->number;
  while (later < list.size() && !differs(later)) ++later;
  if (later < list.size()) moved.ways.push_back(way({*item, true, later}));
  std::size_t earlier = item->number;
  while (earlier > 0 && !differs(earlier)) --earlier;
  if (differs(earlier))
    moved.ways.push_back(way({{item->parent, item->kind, earlier}, true, item->number}));
  return {added, {"removed", {way({*item, true})}}, moved};
}

}  // namespace tor::cross
