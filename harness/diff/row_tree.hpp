#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "codec/core/node.hpp"
#include "harness/store/joined_arrays.hpp"

namespace tor {

/// An item of one version of a RowTree. Item 0 is the root, which has no row.
struct ItemRef {
  std::uint32_t version = 0;
  std::uint32_t item = 0;
};

/// The versions of one table.
struct TableVersions {
  const Schema* schema = nullptr;    ///< That of the last version which has the table.
  std::vector<const Table*> tables;  ///< Null where a version has none.
  std::vector<std::size_t> data;     ///< The columns of data.
  bool comparable = true;      ///< Its versions have as many columns. If not, it has no items.
  bool holds_entries = false;  ///< Row N holds entry #N, as in a pack.

  /// Empty unless one of several versions has a block of numbers. `tables` are then these, so that
  /// each array is one item in all versions.
  std::vector<std::shared_ptr<const JoinedArrays>> joined;
};

/// What the items of a list are. A parent has at most one list of each kind.
struct ListKind {
  enum class Form {
    rows,
    units,     ///< Runs of rows that have a step column. A unit has only the key of its first row,
    steps,     ///< and holds a list of the rows themselves.
    parallel,  ///< Item N of a parallel list lies below item N of the first list of its count.
  };

  std::size_t table = 0;
  Form form = Form::rows;
  std::vector<std::size_t> columns;        ///< The cells that are compared.
  std::string parallel_count;              ///< The count by which it is parallel to other lists.
  std::vector<std::string> shared_counts;  ///< Any other that it shares.
};

/// Something outside the tables that belongs to a row.
struct Attachment {
  enum class Kind { note, gap, entry };

  std::uint32_t item = 0;
  Kind kind = Kind::note;
  std::string_view name;  ///< With the kind, tells it from the others of its item.
  ByteSpan bytes;
  const Kept* note = nullptr;
  const Node* entry = nullptr;
};

/// Where an item lies, for messages. It points to the place of its parent.
struct ItemPlace {
  const ItemPlace* parent = nullptr;
  ItemRef ref;
  std::size_t number = 0;  ///< In its list.
  bool alone = false;      ///< No version of the list has another item.
};

/// The tables of some versions of one entry, as trees of items that can be compared exactly.
///
/// A table whose rows have parents gives a list below each parent, and any other is one list below
/// the root. So a sheet, an invk and a format that a page defines are all walked in the same way.
/// The nodes must outlive it.
class RowTree {
 public:
  using Items = std::span<const std::uint32_t>;

  enum class Holding {
    rows,
    everything,  ///< Also the layout notes, gaps and inner entries that belong to rows.
  };

  RowTree(std::vector<const Node*> versions, Holding holding);

  std::size_t version_count() const { return nodes_.size(); }
  const Node& node(std::size_t version) const { return *nodes_[version]; }
  const std::vector<TableVersions>& tables() const { return tables_; }
  const std::vector<ListKind>& kinds() const { return kinds_; }

  /// False if the tables should form a tree, but differ between versions or have rows that hang
  /// from nothing. Each is then a list below the root.
  bool is_whole() const { return whole_; }

  /// Equal just when two items have the same cells and hold the same things, in any versions.
  std::uint32_t content(ItemRef ref) const { return item(ref).content; }

  // These four are not for the root.
  const ListKind& kind(ItemRef ref) const { return kinds_[item(ref).kind]; }
  const Table& table(ItemRef ref) const { return *tables_[kind(ref).table].tables[ref.version]; }
  std::size_t row(ItemRef ref) const { return item(ref).row; }
  bool same_cells(ItemRef a, ItemRef b, const std::vector<std::size_t>& columns) const;

  /// The items directly below it, list after list.
  Items children(ItemRef ref) const;
  Items list(ItemRef parent, std::size_t kind) const;

  /// The kinds of the lists that any of these items has, in ascending order.
  std::vector<std::size_t> kinds_below(std::span<const ItemRef> parents) const;

  /// In the order of their kinds and names.
  std::span<const Attachment> attachments(ItemRef ref) const;
  const std::vector<Attachment>& all_attachments(std::size_t version) const {
    return versions_[version].attachments;
  }
  bool same_attachments(ItemRef a, ItemRef b) const;

  /// The column that people would know a nested row by: its first, if that is an id or a name.
  std::optional<std::size_t> label_column(const ListKind& kind) const;

  /// `attack_turn_start id 6 step 1`, `row 3` or `lump 2 (name "THINGS") thing 0`.
  std::string name(const ItemPlace& place) const;

  /// What one item of the list is called: "row", "child" or "step".
  std::string unit(const ListKind& kind) const;

  /// Its cells without those that name it, or else the number of its steps.
  std::string summary(ItemRef ref) const;

 private:
  struct Item {
    std::uint32_t kind = 0;
    std::uint32_t row = 0;
    std::uint32_t content = 0;
  };

  struct Version {
    std::vector<Item> items;
    std::vector<std::uint32_t> first_item;   ///< By table. Its rows are the items from there on.
    std::vector<std::uint32_t> first_child;  ///< By item, in `children`.
    std::vector<std::uint32_t> children;
    std::vector<Attachment> attachments;  ///< By item.
  };

  class Builder;

  const Item& item(ItemRef ref) const { return versions_[ref.version].items[ref.item]; }

  std::vector<const Node*> nodes_;
  std::vector<TableVersions> tables_;
  std::vector<ListKind> kinds_;
  std::vector<Version> versions_;
  bool whole_ = true;
};

/// Whether its tables form a tree. They are then content, even in a container.
bool has_nested_rows(const Node& node);

/// An entry's span, less what follows the entry if its parent accounts for that.
ByteSpan own_bytes(const Node& entry);

}  // namespace tor
