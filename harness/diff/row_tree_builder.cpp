#include <algorithm>
#include <map>
#include <new>
#include <numeric>
#include <tuple>

#include "codec/core/format.hpp"
#include "codec/core/stored_cells.hpp"
#include "harness/diff/numbering.hpp"
#include "harness/diff/row_tree.hpp"

namespace tor {
namespace {

std::vector<std::size_t> columns_of_data(const Schema& schema) {
  std::vector<std::size_t> columns;
  for (std::size_t at = 0; at < schema.columns.size(); ++at) {
    if (schema.columns[at].role == Role::data) columns.push_back(at);
  }
  return columns;
}

bool has_numbered_entries(const Node* node) {
  return !node->children.empty() && node->children.front().index;
}

}  // namespace

class RowTree::Builder {
 public:
  Builder(RowTree& tree, Holding holding, bool nested)
      : tree_(tree), holding_(holding), nested_(nested) {
    tree.tables_.clear();
    tree.kinds_.clear();
    tree.versions_.assign(tree.nodes_.size(), {});
  }

  /// False if the tables are to be nested, and cannot be.
  bool run() {
    if (!pair_tables()) return false;
    for (std::size_t table = 0; table < tree_.tables_.size(); ++table) add_kinds(table);
    sort_out_counts();
    for (version_ = 0; version_ < tree_.nodes_.size(); ++version_) {
      if (!add_items()) return false;
      index_children();
      if (move_parallel_items()) index_children();
      if (holding_ == Holding::everything) attach();
      numbered_ = 0;
      number_contents(0, 0);
      if (numbered_ != current().items.size()) return false;
    }
    return true;
  }

 private:
  /// The kinds of list that one link of a table gives: two for each field of the parent.
  struct LinkedKinds {
    std::size_t column = 0;
    std::size_t parent_table = 0;
    std::size_t first_kind = 0;
  };

  Version& current() { return tree_.versions_[version_]; }

  /// Nested tables are paired by their order and others by their file, as both stay the same when
  /// a page renames a record.
  bool pair_tables() {
    std::map<std::pair<std::size_t, std::string>, TableVersions> paired;
    for (std::size_t version = 0; version < tree_.nodes_.size(); ++version) {
      std::size_t order = 0;
      for (const Table& table : stored_tables(tree_.nodes_[version]->content)) {
        const Schema& schema = table.schema();
        TableVersions& known =
            nested_ && schema.nested ? paired[{order++, ""}] : paired[{SIZE_MAX, schema.file}];
        std::vector<std::size_t> data = columns_of_data(schema);
        if (known.schema != nullptr && (stored_columns(*known.schema) != stored_columns(schema) ||
                                        (nested_ && known.data != data))) {
          known.comparable = false;
        }
        known.schema = &schema;
        known.data = std::move(data);
        known.tables.resize(tree_.nodes_.size());
        known.tables[version] = &table;
      }
    }
    for (auto& named : paired) tree_.tables_.push_back(std::move(named.second));
    for (TableVersions& table : tree_.tables_) join_arrays(table);
    if (holding_ == Holding::everything && !nested_) find_table_of_entries();
    return !nested_ || std::ranges::all_of(tree_.tables_, [](const TableVersions& one) {
      return !one.schema->nested ||
             (one.comparable && std::ranges::count(one.tables, nullptr) == 0);
    });
  }

  static bool any_has_blocks(const TableVersions& versions) {
    return std::ranges::any_of(
        versions.tables, [](const Table* one) { return one != nullptr && one->has_blocks(); });
  }

  static void join_arrays(TableVersions& versions) {
    if (!versions.comparable || versions.tables.size() == 1 || !any_has_blocks(versions)) return;
    for (const Table*& table : versions.tables) {
      versions.joined.push_back(table != nullptr ? std::make_shared<JoinedArrays>(*table)
                                                 : nullptr);
      if (table != nullptr) table = &versions.joined.back()->rows();
    }
  }

  void find_table_of_entries() {
    if (std::ranges::none_of(tree_.nodes_, has_numbered_entries)) return;
    for (TableVersions& table : tree_.tables_) {
      table.holds_entries =
          !table.schema->single &&
          std::ranges::equal(table.tables, tree_.nodes_, [](const Table* rows, const Node* node) {
            return rows != nullptr && rows->size() == node->children.size();
          });
      if (table.holds_entries) return;
    }
  }

  static std::size_t field_count(const Schema& schema) {
    return schema.field_column ? schema.columns[*schema.field_column].names->by_number().size() : 1;
  }

  void add_kinds(std::size_t table) {
    const TableVersions& versions = tree_.tables_[table];
    const Schema& schema = *versions.schema;
    std::vector<ListKind>& kinds = tree_.kinds_;
    first_kinds_.push_back(kinds.size());
    std::vector<LinkedKinds>& links = links_.emplace_back();
    const bool packing =
        holding_ == Holding::everything && tree_.nodes_[0]->format->merge_rules(schema).packing;
    const bool in_tree = nested_ && schema.nested;
    listed_.push_back(versions.comparable && (in_tree || versions.holds_entries ||
                                              (!packing && !schema.only_positions())));
    if (!listed_.back()) return;
    if (schema.step_column()) {
      ListKind units{table, ListKind::Form::units};
      ListKind steps{table, ListKind::Form::steps};
      for (const std::size_t column : versions.data)
        (std::ranges::count(schema.key, column) > 0 ? units : steps).columns.push_back(column);
      kinds.insert(kinds.end(), {units, steps});
      return;
    }
    ListKind rows{table, ListKind::Form::rows,
                  packing ? std::vector<std::size_t>() : versions.data};
    if (!in_tree || schema.links.empty()) return kinds.push_back(rows);
    for (const Link& link : schema.links) {
      const auto parent = std::ranges::find(
          tree_.tables_, link.parent, [](const TableVersions& one) { return one.schema->name; });
      if (parent == tree_.tables_.end()) continue;
      links.push_back({link.column, std::size_t(parent - tree_.tables_.begin()), kinds.size()});
      for (std::size_t field = 0; field < field_count(schema); ++field) {
        kinds.push_back(rows);
        kinds.push_back({table, ListKind::Form::parallel, rows.columns});
      }
      for (const SharedCount& count : link.shared_counts) {
        auto& names = kinds[links.back().first_kind + 2 * count.field].shared_counts;
        if (std::ranges::count(names, count.name) == 0) names.push_back(count.name);
        parallel_.try_emplace(count.name, true).first->second &=
            count.parallel && !any_has_blocks(versions);
      }
    }
  }

  /// A list can lie below only one other, so lists are joined only by their one shared count.
  void sort_out_counts() {
    for (const ListKind& kind : tree_.kinds_) {
      for (const std::string& name : kind.shared_counts)
        parallel_[name] &= kind.shared_counts.size() == 1;
    }
    for (ListKind& kind : tree_.kinds_) {
      if (kind.shared_counts.empty() || !parallel_[kind.shared_counts.front()]) continue;
      kind.parallel_count = kind.shared_counts.front();
      kind.shared_counts.clear();
    }
  }

  std::size_t size_of(std::size_t table) const {
    const Table* rows = tree_.tables_[table].tables[version_];
    return listed_[table] && rows != nullptr ? rows->size() : 0;
  }

  bool add_items() {
    Version& version = current();
    std::size_t count = 1;
    for (std::size_t table = 0; table < tree_.tables_.size(); ++table) {
      version.first_item.push_back(static_cast<std::uint32_t>(count));
      count += size_of(table);
    }
    if (count > UINT32_MAX / 2 / tree_.nodes_.size()) throw std::bad_alloc();
    version.items.resize(count);
    parents_.assign(count, 0);
    for (std::size_t table = 0; table < tree_.tables_.size(); ++table) {
      if (size_of(table) > 0 && !add_rows(table)) return false;
    }
    return true;
  }

  bool add_rows(std::size_t table) {
    Version& version = current();
    const Schema& schema = *tree_.tables_[table].schema;
    const Table& rows = *tree_.tables_[table].tables[version_];
    const std::optional<std::size_t> step = schema.step_column();
    const auto kind = static_cast<std::uint32_t>(first_kinds_[table]);
    const bool linked = nested_ && !schema.links.empty();
    const std::size_t size = rows.size();
    for (std::uint32_t row = 0; row < size; ++row) {
      const std::uint32_t item = version.first_item[table] + row;
      version.items[item] = {step ? kind + 1 : kind, row};
      if (linked && !link_row(table, row)) return false;
      if (!step) continue;
      if (row == 0 || rows[row][*step] == 0) {
        version.items.push_back({kind, row});
        parents_.push_back(0);
      }
      parents_[item] = static_cast<std::uint32_t>(version.items.size() - 1);
    }
    return true;
  }

  /// A decoder gives each row its own number as its key. False if the row names no such parent.
  bool link_row(std::size_t table, std::uint32_t row) {
    const Schema& schema = *tree_.tables_[table].schema;
    const ConstRow cells = (*tree_.tables_[table].tables[version_])[row];
    const auto field =
        static_cast<std::size_t>(schema.field_column ? cells[*schema.field_column] : 0);
    for (const LinkedKinds& link : links_[table]) {
      if (cells.is_null(link.column)) continue;
      const TableVersions& above = tree_.tables_[link.parent_table];
      const auto key = static_cast<std::size_t>(cells[link.column]);
      if (field >= field_count(schema) || key >= size_of(link.parent_table) ||
          (*above.tables[version_])[key].get(*above.schema->row_key) != cells[link.column]) {
        return false;
      }
      const std::uint32_t item = current().first_item[table] + row;
      parents_[item] = static_cast<std::uint32_t>(current().first_item[link.parent_table] + key);
      current().items[item].kind = static_cast<std::uint32_t>(link.first_kind + 2 * field);
      return true;
    }
    return false;
  }

  void index_children() {
    Version& version = current();
    const std::size_t count = version.items.size();
    std::vector<std::uint32_t>& first = version.first_child;
    first.assign(count + 1, 0);
    for (std::size_t item = 1; item < count; ++item) ++first[parents_[item]];
    std::partial_sum(first.begin(), first.end(), first.begin());
    version.children.resize(count - 1);
    for (auto item = static_cast<std::uint32_t>(count); --item > 0;)
      version.children[--first[parents_[item]]] = item;
    const auto kind_of = [&](std::uint32_t item) { return version.items[item].kind; };
    for (std::size_t item = 0; item < count; ++item) {
      if (first[item + 1] - first[item] < 2) continue;
      const std::span children(&version.children[first[item]], first[item + 1] - first[item]);
      if (!std::ranges::is_sorted(children, {}, kind_of))
        std::ranges::stable_sort(children, {}, kind_of);
    }
  }

  /// Returns whether there may have been any.
  bool move_parallel_items() {
    if (parallel_.empty()) return false;
    for (ItemRef parent{version_, 0}; parent.item < current().items.size(); ++parent.item) {
      if (tree_.children(parent).size() < 2) continue;
      std::vector<std::pair<std::size_t, Items>> lists;
      for (const std::size_t kind : tree_.kinds_below({&parent, 1}))
        lists.emplace_back(kind, tree_.list(parent, kind));
      std::map<std::string_view, Items> first_lists;
      for (const auto& [kind, items] : lists) {
        const std::string& count = tree_.kinds_[kind].parallel_count;
        const auto [first, added] = first_lists.try_emplace(count, items);
        if (count.empty() || added || first->second.size() != items.size()) continue;
        for (std::size_t at = 0; at < items.size(); ++at) {
          parents_[items[at]] = first->second[at];
          ++current().items[items[at]].kind;
        }
      }
    }
    return true;
  }

  void attach() {
    const Node& node = tree_.node(version_);
    std::vector<Attachment>& all = current().attachments;
    if (!node.children.empty() && !has_numbered_entries(&node)) attach_entry(0, "", 0);
    for (std::size_t table = 0; table < tree_.tables_.size(); ++table) {
      const TableVersions& versions = tree_.tables_[table];
      const Schema& schema = *versions.schema;
      const std::uint32_t first = current().first_item[table];
      const std::size_t size = size_of(table);
      for (const std::string& name : schema.notes) {
        for (auto note = node.content.kept.lower_bound({KeptKind::note, name});
             note != node.content.kept.end() && note->first < KeptName{KeptKind::note, name, size};
             ++note) {
          all.push_back({static_cast<std::uint32_t>(first + note->first.index),
                         Attachment::Kind::note, name, note->second.bytes, &note->second});
        }
      }
      for (std::uint32_t row = 0; row < size; ++row) {
        if (versions.holds_entries) attach_entry(first + row, "", row);
        for (const std::size_t column : schema.entry_columns) {
          const std::optional<Cell> index = (*versions.tables[version_])[row].get(column);
          if (index && schema.nested)
            attach_entry(first + row, schema.columns[column].name, *index);
        }
      }
      if (!schema.gaps.empty() && versions.tables[version_] != nullptr)
        attach_gaps(*versions.tables[version_]);
    }
    std::ranges::stable_sort(
        all, {}, [](const Attachment& one) { return std::tuple(one.item, one.kind, one.name); });
  }

  void attach_entry(std::uint32_t item, std::string_view name, std::size_t index) {
    const Node& entry = tree_.node(version_).children.at(index);
    current().attachments.push_back(
        {item, Attachment::Kind::entry, name, own_bytes(entry), nullptr, &entry});
  }

  /// A gap belongs to the row of the piece that it follows. Its outer zeros are left out, as they
  /// come and go with the alignment of the pieces.
  void attach_gaps(const Table& gaps) {
    std::map<Cell, Attachment> pieces{{-1, {0, Attachment::Kind::gap}}};
    for (std::size_t table = 0; table < tree_.tables_.size(); ++table) {
      const Schema& schema = *tree_.tables_[table].schema;
      for (const std::size_t column : schema.offset_columns) {
        for (std::uint32_t row = 0; row < size_of(table); ++row) {
          if (const auto offset = (*tree_.tables_[table].tables[version_])[row].get(column)) {
            pieces.try_emplace(*offset, current().first_item[table] + row, Attachment::Kind::gap,
                               schema.columns[column].name);
          }
        }
      }
    }
    // Gaps of no bytes only mark places.
    const auto& kept = tree_.node(version_).content.kept;
    const auto bytes = kept.find({KeptKind::carried, gaps.schema().gaps});
    if (bytes == kept.end()) return;
    ByteSpan rest = bytes->second.bytes;
    for (std::size_t row = 0; row < gaps.size(); ++row) {
      Attachment gap = std::prev(pieces.lower_bound(gaps[row][0]))->second;
      gap.bytes = rest.first(length_without_zeros(rest.first(gaps[row][1])));
      rest = rest.subspan(gaps[row][1]);
      while (!gap.bytes.empty() && gap.bytes.front() == 0) gap.bytes = gap.bytes.subspan(1);
      if (!gap.bytes.empty()) current().attachments.push_back(gap);
    }
  }

  /// Rows that were edited by hand can form a chain of any length, so this stops at some depth.
  void number_contents(std::uint32_t item, std::size_t depth) {
    constexpr std::size_t deepest = 256;
    if (depth > deepest) return;
    ++numbered_;
    const ItemRef ref{version_, item};
    std::uint64_t hash = tree_.item(ref).kind;
    for (const std::uint32_t child : tree_.children(ref)) {
      number_contents(child, depth + 1);
      hash = mix_secretly(hash, tree_.content({version_, child}));
    }
    if (item == 0) return;
    const Table& table = tree_.table(ref);
    for (const std::size_t column : tree_.kind(ref).columns)
      hash = mix_secretly(hash, table.cell_hash(tree_.row(ref), column));
    for (const Attachment& one : tree_.attachments(ref)) {
      hash = mix_secretly(hash, std::hash<std::string_view>()(as_text(one.bytes)));
      if (one.entry != nullptr)
        hash = mix_secretly(hash, std::hash<std::string>()(one.entry->path));
    }
    current().items[item].content =
        contents_.number_of(ref, hash, [&](ItemRef a, ItemRef b) { return same_content(a, b); });
  }

  bool same_content(ItemRef a, ItemRef b) const {
    return tree_.item(a).kind == tree_.item(b).kind &&
           tree_.same_cells(a, b, tree_.kind(a).columns) && tree_.same_attachments(a, b) &&
           std::ranges::equal(
               tree_.children(a), tree_.children(b), [&](std::uint32_t one, std::uint32_t other) {
                 return tree_.content({a.version, one}) == tree_.content({b.version, other});
               });
  }

  RowTree& tree_;
  Holding holding_;
  bool nested_;
  std::vector<bool> listed_;  ///< These three by table. One that is not listed has no items.
  std::vector<std::size_t> first_kinds_;
  std::vector<std::vector<LinkedKinds>> links_;
  std::map<std::string, bool> parallel_;  ///< By shared count.
  Numbering<ItemRef> contents_;

  std::uint32_t version_ = 0;
  std::vector<std::uint32_t> parents_;  ///< By item.
  std::size_t numbered_ = 0;
};

RowTree::RowTree(std::vector<const Node*> versions, Holding holding) : nodes_(std::move(versions)) {
  const auto is_nested = [](const Node* node) { return has_nested_rows(*node); };
  if (std::ranges::all_of(nodes_, is_nested) && Builder(*this, holding, true).run()) return;
  whole_ = std::ranges::none_of(nodes_, is_nested);
  Builder(*this, holding, false).run();
}

}  // namespace tor
