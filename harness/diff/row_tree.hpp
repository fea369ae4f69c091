#pragma once

#include <numeric>

#include "codec/core/node.hpp"

namespace tor {

struct RowId {
  std::uint32_t table = 0;
  std::uint32_t row = 0;
};

/// An entry's rows as a decoder numbers them: each key is its row's own place.
class RowTree {
 public:
  explicit RowTree(const Node& owner) : node(owner) {
    for (const Table& table : owner.content.tables) {
      if (!table.schema().nested) continue;
      tables.push_back(&table);
      first_row_.push_back(first_row_.back() + table.size());
    }
    for (std::uint32_t table = 0; table < tables.size(); ++table) {
      for (const Link& link : tables[table]->schema().links) add_children(table, link);
    }
    std::ranges::stable_sort(children_, {}, &Child::parent);
    first_child_.assign(first_row_.back() + 1, 0);
    for (const Child& child : children_) ++first_child_[child.parent + 1];
    std::partial_sum(first_child_.begin(), first_child_.end(), first_child_.begin());
    // A decoder's rows lie at most some dozens deep.
    hashes_.resize(first_row_.back());
    if (!tables.empty() && tables.front()->size() == 1) hash_below({});
  }

  /// Whether every row hangs from the root, as it does unless the rows were edited.
  bool is_whole() const { return hashed_ > 0 && hashed_ == first_row_.back(); }

  std::uint64_t hash(RowId id) const { return hashes_[number_of(id)]; }

  bool is_leaf(RowId id) const { return children_of(id).empty(); }

  /// Of what lies below a row, without its own cells.
  std::uint64_t hash_within(RowId id) const {
    std::uint64_t within = 0;
    for (const Child& child : children_of(id)) within = mix_hash(within, hash(child.id));
    return within;
  }

  /// By table, in line order.
  std::map<std::uint32_t, std::vector<std::uint32_t>> children(RowId id) const {
    std::map<std::uint32_t, std::vector<std::uint32_t>> by_table;
    for (const Child& child : children_of(id)) by_table[child.id.table].push_back(child.id.row);
    return by_table;
  }

  const Node& node;
  std::vector<const Table*> tables;

 private:
  struct Child {
    std::size_t parent = 0;
    RowId id;
  };

  std::size_t number_of(RowId id) const { return first_row_[id.table] + id.row; }

  std::span<const Child> children_of(RowId id) const {
    const std::size_t first = first_child_[number_of(id)];
    return std::span(children_).subspan(first, first_child_[number_of(id) + 1] - first);
  }

  void add_children(std::uint32_t table, const Link& link) {
    const auto parents =
        std::ranges::find(tables, link.parent, [](const Table* one) { return one->schema().name; });
    if (parents == tables.end()) return;
    const std::size_t first = first_row_[parents - tables.begin()];
    const std::size_t count = (*parents)->size();
    for (std::uint32_t row = 0, end = static_cast<std::uint32_t>(tables[table]->size()); row < end;
         ++row) {
      if ((*tables[table])[row].is_null(link.column)) continue;
      const auto key = static_cast<std::size_t>((*tables[table])[row][link.column]);
      const bool in_place = key < count && (**parents)[key].get(*(*parents)->schema().row_key) ==
                                               static_cast<Cell>(key);
      if (in_place) children_.push_back({first + key, {table, row}});
    }
  }

  std::uint64_t hash_below(RowId id, std::size_t depth = 0) {
    constexpr std::size_t deepest = 256;
    if (depth > deepest || ++hashed_ > first_row_.back()) return 0;
    std::uint64_t hash = mix_hash(id.table, tables[id.table]->row_hash(id.row));
    for (const Child& child : children_of(id))
      hash = mix_hash(hash, hash_below(child.id, depth + 1));
    return hashes_[number_of(id)] = hash;
  }

  std::vector<std::size_t> first_row_{0};
  std::vector<Child> children_;
  std::vector<std::uint32_t> first_child_;
  std::vector<std::uint64_t> hashes_;
  std::size_t hashed_ = 0;
};

}  // namespace tor
