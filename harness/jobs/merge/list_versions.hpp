#pragma once

#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "codec/core/format.hpp"
#include "harness/jobs/merge/conflicts.hpp"

namespace tor::merging {

/// One merged item: its place in each version, or `none` for a version that has no say in it.
using Slot = std::span<const std::size_t>;

/// The place of a merged item in a version that has it. Only messages need that.
using PlaceIn = std::function<ItemPlace(std::size_t version)>;

/// How the lists of one kind are merged.
struct ListRules {
  ListRules(const RowTree& tree, const ListKind& kind);

  MergeRules format;
  std::vector<std::size_t> key;  ///< The columns by which its items are matched, if any.
  bool has_keys = false;         ///< Those columns, or the paths of its entries.
  bool by_key = false;           ///< Nothing counts its items, so any side may add and remove some.
  bool by_number = true;         ///< Other data may refer to an item by its number.
  std::vector<std::vector<std::size_t>> cells;  ///< Lone columns, and those that count as one.
};

/// The versions of one list. An item is known here by its number in its version's list.
class ListVersions {
 public:
  /// `parents` has the item of the tree that holds the list in each version.
  ListVersions(const RowTree& tree, std::size_t kind, const ListRules& rules, Slot parents,
               const PlaceIn& parent_place);

  const ListRules& rules() const { return rules_; }
  std::size_t version_count() const { return lists_.size(); }

  /// False for a version that lacks the parent.
  bool has(std::size_t version) const { return parents_[version] != none; }
  std::size_t size(std::size_t version) const { return lists_[version].size(); }
  ItemRef ref(std::size_t version, std::size_t item) const {
    return {static_cast<std::uint32_t>(version), lists_[version][item]};
  }
  std::uint32_t content(std::size_t version, std::size_t item) const {
    return tree_.content(ref(version, item));
  }
  bool same(std::size_t version, std::size_t other) const;

  /// By version and item, a number that is equal just for equal keys.
  std::vector<std::vector<std::uint32_t>> number_keys() const;
  std::vector<Cell> key_cells(std::size_t version, std::size_t item) const;

  /// Hashes by which to know an item again after an edit: first of all but its key, then of each
  /// cell and each thing that it holds. They can only cast doubt on a match, and prove none.
  std::uint64_t body_hash(std::size_t version, std::size_t item) const;
  std::vector<std::uint64_t> features(std::size_t version, std::size_t item) const;

  /// Whether `version` differs from `other` in anything but the cells that the format calls
  /// placeless. Such a change may be wrong once rows have other numbers.
  bool may_depend_on_places(std::size_t version, std::size_t other) const;

  // For messages.
  ItemPlace place(std::size_t version, std::size_t item) const;
  std::string name() const;
  std::string name(std::size_t version, std::size_t item) const;
  std::string unit() const { return tree_.unit(kind_); }
  std::string summary(std::size_t version, std::size_t item) const;

  /// What a side made of an item of the base.
  std::string edit(std::size_t base_item, std::size_t version, std::size_t item) const;

  /// The first few things that a side changed in the whole list.
  std::string changes(std::size_t version) const;

 private:
  bool may_depend_on_places(RowTree::Items a, std::uint32_t a_version, RowTree::Items b,
                            std::uint32_t b_version) const;
  void add_features(ItemRef own, std::vector<std::uint64_t>& found) const;

  const RowTree& tree_;
  const ListKind& kind_;
  const ListRules& rules_;
  Slot parents_;
  const PlaceIn& parent_place_;
  std::vector<RowTree::Items> lists_;
  mutable std::vector<std::optional<ItemPlace>> parent_places_;
  mutable std::map<std::size_t, std::string> changes_;  ///< They may be part of many conflicts.
};

/// The formats of the layers that share an entry's name: "obfuscation > zip > pakd".
std::string wrapping_of(const Node& entry);

}  // namespace tor::merging
