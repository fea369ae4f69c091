// Adding, removing and moving a row. The tables are written afresh from their RowTree, so that a
// row takes along the rows below it, those of parallel lists, its layout notes and its entries.
#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "harness/diff/row_tree.hpp"
#include "harness/jobs/cross_check/edit.hpp"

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

/// Whether the rows and notes of an archive find its members by a number, which stays with each.
/// A page numbers its entries in the order in which it meets them.
bool keeps_member_numbers(const Schema& schema) {
  return !schema.nested && !schema.entry_columns.empty();
}

/// Gives `out`, a copy of the tree's node, the rows that a change leaves. They are numbered as a
/// decoder would number them. Entries that get another number keep their old names.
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
      const TableVersions& versions = tree_.tables()[kind.table];
      const Schema& schema = *versions.schema;
      tables_[kind.table] = out_.content.find(schema.name);
      *tables_[kind.table] = Table(schema);
      holds_entries = holds_entries || versions.holds_entries || !schema.entry_columns.empty();
      keeps_numbers_ = keeps_numbers_ || keeps_member_numbers(schema);
      if (keeps_member_numbers(schema)) continue;
      std::erase_if(out_.content.kept, [&](const auto& kept) {
        return std::ranges::count(schema.notes, kept.first.name) > 0;
      });
    }
    write_lists({}, {}, {});
    if (holds_entries) write_entries();
  }

 private:
  static constexpr std::string_view stream_name = "stream";

  /// The new rows that the rows of a list belong to.
  struct ParentRows {
    std::size_t own = 0;
    std::size_t outer = 0;  ///< For a parallel item, which shares the parent of the one above it.
  };

  /// What holds for all rows of the item that was put in another place.
  struct Placement {
    bool is_copy = false;
    std::optional<std::size_t> after_entry;  ///< Its entries follow the one of this number.
  };

  struct HeldEntry {
    std::tuple<std::size_t, bool, std::size_t> order;
    const Node* node = nullptr;
    Table* table = nullptr;
    std::size_t row = 0;
    std::optional<std::size_t> column;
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

  void write_lists(ItemRef parent, ParentRows rows, const Placement& placement) {
    for (const std::size_t kind : tree_.kinds_below({&parent, 1})) {
      const RowTree::Items items = tree_.list(parent, kind);
      const bool changed = is_changed(parent, kind);
      const std::size_t parent_row =
          tree_.kinds()[kind].form == ListKind::Form::parallel ? rows.outer : rows.own;
      std::optional<std::size_t> last_entry;
      for (std::size_t number = 0; number < items.size(); ++number) {
        if (changed && change_.leaves && number == change_.item.number) continue;
        const std::size_t first = entries_.size();
        write_item({0, items[number]}, parent_row, placement);
        if (!changed) continue;
        for (const HeldEntry& entry : std::span(entries_).subspan(first))
          last_entry = std::max(last_entry, entry.node->index);
        if (number != change_.after) continue;
        Table& table = *tables_[tree_.kinds()[kind].table];
        const std::size_t row = table.size();
        write_item({0, items[change_.item.number]}, parent_row, {!change_.leaves, last_entry});
        if (change_.new_key && !table.schema().key.empty()) give_new_key(kind, row);
      }
    }
  }

  void write_item(ItemRef ref, std::size_t parent_row, const Placement& placement) {
    const ListKind& kind = tree_.kind(ref);
    const std::size_t row = tables_[kind.table]->size();
    if (kind.form != ListKind::Form::units) write_row(ref, parent_row, placement);
    write_lists(ref, {row, parent_row}, placement);
  }

  void write_row(ItemRef ref, std::size_t parent_row, const Placement& placement) {
    const Table& source = tree_.table(ref);
    const Schema& schema = source.schema();
    const ConstRow old = source[tree_.row(ref)];
    Table& table = *tables_[tree_.kind(ref).table];
    const std::size_t row = table.size();
    const MutableRow cells = table.add_row();
    for (std::size_t column = 0; column < schema.columns.size(); ++column) {
      const bool in_heap = schema.columns[column].in_heap() && !old.is_null(column);
      cells[column] = in_heap ? table.borrow(source.bytes(old[column])) : old.get(column);
    }
    if (schema.row_key) cells[*schema.row_key] = static_cast<Cell>(row);
    for (const Link& link : schema.links) {
      if (!old.is_null(link.column)) cells[link.column] = static_cast<Cell>(parent_row);
    }
    for (const std::size_t column : schema.offset_columns) {
      if (placement.is_copy) cells[column] = std::nullopt;
    }
    if (!keeps_member_numbers(schema)) {
      for (const std::string& name : schema.notes) copy_kept(name, tree_.row(ref), row);
    }

    const auto hold = [&](std::size_t number, std::optional<std::size_t> column) {
      const std::optional<std::size_t> after = !keeps_numbers_ ? placement.after_entry
                                               : placement.is_copy
                                                   ? std::optional(source_.children.size())
                                                   : std::nullopt;
      entries_.push_back({{after.value_or(number), after.has_value(), number},
                          &source_.children.at(number),
                          &table,
                          row,
                          column});
    };
    for (const std::size_t column : schema.entry_columns) {
      if (!old.is_null(column)) hold(old[column], column);
    }
    if (schema.entry_columns.empty() && tree_.tables()[tree_.kind(ref).table].holds_entries)
      hold(tree_.row(ref), std::nullopt);
  }

  void copy_kept(std::string_view name, std::size_t from, std::size_t to) {
    for (const KeptKind kind : {KeptKind::carried, KeptKind::note, KeptKind::stream}) {
      const auto kept = source_.content.kept.find({kind, std::string(name), from});
      if (kept != source_.content.kept.end())
        out_.content.kept[{kind, std::string(name), to}] = kept->second;
    }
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

  void write_entries() {
    std::ranges::stable_sort(entries_, {}, &HeldEntry::order);
    out_.children.clear();
    std::erase_if(out_.content.kept,
                  [](const auto& kept) { return kept.first.name == stream_name; });
    for (const HeldEntry& entry : entries_) {
      const auto [place, is_placed, old] = entry.order;
      const std::size_t number = keeps_numbers_ && !is_placed ? old : out_.children.size();
      out_.children.emplace_back(*entry.node).index = number;
      if (entry.column) (*entry.table)[entry.row][*entry.column] = static_cast<Cell>(number);
      copy_kept(stream_name, old, number);
    }
  }

  const RowTree& tree_;
  const ListChange& change_;
  const Node& source_;
  Node& out_;
  std::vector<Table*> tables_;  ///< Those of `out_`, in the tree's order.
  std::vector<HeldEntry> entries_;
  bool keeps_numbers_ = false;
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
  const auto way = [&](const ListChange& change) -> Edit::Way {
    return [tree, change, list](Node& node, Tree&) {
      RowRewriter(*tree, change, node).run();
      const std::string unit = tree->unit(tree->kinds()[change.item.kind]);
      const std::string subject =
          fmt::format("{} {} of a list of {}", unit, change.item.number, list.size());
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
