#include "harness/jobs/merge/merge_rows.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "harness/jobs/merge/kept_bytes.hpp"
#include "harness/jobs/merge/layout_choice.hpp"
#include "harness/jobs/merge/list_plan.hpp"
#include "harness/jobs/merge/merge_blocks.hpp"
#include "harness/jobs/merge/merge_cells.hpp"

namespace tor::merging {
namespace {

/// Lists that count each other's items, or that share a count without being parallel. One side may
/// add, remove or move their items, if no other changes anything that could depend on that.
struct TiedLists {
  std::set<std::size_t> reshapers;
  bool overruled = false;  ///< A list does not have the shape that one of them gave it.

  /// Pairs of sides, of which the second has such a change that the first lacks.
  std::set<std::pair<std::size_t, std::size_t>> dependent;

  bool conflict() const {
    return overruled || std::ranges::any_of(dependent, [&](const auto& pair) {
             return reshapers.contains(pair.first);
           });
  }
};

bool has_same_tables(const RowTree& tree) {
  return tree.is_whole() && std::ranges::all_of(tree.tables(), [](const TableVersions& versions) {
           return std::ranges::all_of(versions.tables, [&](const Table* table) {
             return table == nullptr ? !versions.schema->single || versions.data.empty()
                                     : &table->schema() == versions.schema;
           });
         });
}

class RowMerger {
 public:
  RowMerger(const RowTree& tree, const Resolver& resolver)
      : tree_(tree), resolver_(resolver), layouts_(tree), listed_(tree.tables().size()) {
    for (const TableVersions& table : tree.tables()) result_.tables.emplace_back(*table.schema);
    for (const ListKind& kind : tree.kinds()) {
      rules_.emplace_back(tree, kind);
      listed_[kind.table] = true;
    }
    std::size_t flat_tables = 0;
    for (std::size_t table = 0; table < listed_.size(); ++table) {
      const Schema& schema = *tree.tables()[table].schema;
      flat_tables += listed_[table] && !schema.single && !schema.nested ? 1 : 0;
    }
    all_tied_ = flat_tables > 1;
  }

  MergedRows run() {
    const std::vector<std::size_t> roots(tree_.version_count());
    const PlaceIn place = [](std::size_t version) {
      return ItemPlace{.ref = {static_cast<std::uint32_t>(version), 0}};
    };
    const std::vector<ItemRef> refs = refs_of(roots);
    merge_attachments(refs, place, 0);
    merge_lists(roots, refs, place, {});
    if (std::ranges::any_of(ties_, [](const auto& tied) { return tied.second.conflict(); })) {
      return {.obstacle =
                  "one side adds, removes or moves rows that other rows count or refer to, and "
                  "another's change may depend on them"};
    }
    const std::optional<std::size_t> layout = layouts_.choose();
    if (!layout) {
      return {.obstacle =
                  "no side's entries, offsets and gaps between rows fit the rows of the others"};
    }
    result_.layout = *layout;
    result_.reshaped = layouts_.is_reshaped();
    take_positions();
    std::ranges::sort(result_.entries, {}, [&](const InnerEntry& entry) {
      return entry.layers[std::ranges::find(entry.versions, *layout) - entry.versions.begin()]
          ->index;
    });
    return std::move(result_);
  }

 private:
  /// The merged rows that the rows of a list belong to.
  struct Parents {
    std::size_t own = 0;
    std::size_t outer = 0;  ///< For a parallel item, which shares the parent of the one above it.
  };

  static std::vector<ItemRef> refs_of(Slot items) {
    std::vector<ItemRef> refs;
    refs.reserve(items.size());
    for (std::uint32_t version = 0; version < items.size(); ++version) {
      if (items[version] != none)
        refs.push_back({version, static_cast<std::uint32_t>(items[version])});
    }
    return refs;
  }

  void merge_lists(Slot items, const std::vector<ItemRef>& refs, const PlaceIn& place,
                   Parents parents) {
    for (const std::size_t kind : tree_.kinds_below(refs)) {
      const ListVersions lists(tree_, kind, rules_[kind], items, place);
      const ListPlan plan = plan_list(lists, resolver_);
      note_ties(tree_.kinds()[kind], lists, plan);
      const bool parallel = tree_.kinds()[kind].form == ListKind::Form::parallel;
      const std::size_t entries_before = result_.entries.size();
      std::vector<std::size_t> own(items.size());
      Slot slot;
      const PlaceIn own_place = [&](std::size_t version) {
        return lists.place(version, slot[version]);
      };
      for (std::size_t at = 0; at < plan.size(); ++at) {
        slot = plan[at];
        for (std::size_t version = 0; version < own.size(); ++version)
          own[version] = slot[version] == none ? none : lists.ref(version, slot[version]).item;
        if (tree_.kinds()[kind].form == ListKind::Form::units && rules_[kind].by_key)
          take_steps_whole(lists, slot, own);
        merge_item(kind, own, own_place, parallel ? parents.outer : parents.own);
      }
      if (all_tied_ || result_.entries.size() > entries_before) layouts_.require_order(lists, plan);
    }
  }

  /// The steps of a unit make sense only together, so only one version has a say in them.
  void take_steps_whole(const ListVersions& lists, Slot slot, std::vector<std::size_t>& items) {
    if (slot[0] == none) return;
    const auto content = [&](std::size_t version) {
      return slot[version] == none ? lists.content(0, slot[0])
                                   : lists.content(version, slot[version]);
    };
    const std::size_t taken = resolver_.choose_changed(
        [&](std::size_t one, std::size_t other) { return content(one) == content(other); },
        [&] {
          return Conflict{lists.name(0, slot[0]), "", "changed differently",
                          [&](std::size_t one) { return lists.edit(slot[0], one, slot[one]); }};
        });
    for (std::size_t version = 0; version < items.size(); ++version) {
      if (version != taken) items[version] = none;
    }
  }

  void merge_item(std::size_t kind, Slot items, const PlaceIn& place, std::size_t parent) {
    const std::vector<ItemRef> refs = refs_of(items);
    const ListKind& list = tree_.kinds()[kind];
    Table& out = result_.tables[list.table];
    const Schema& schema = out.schema();
    const std::size_t row = out.size();
    if (all_tied_) note_new_keys(refs);
    if (list.form != ListKind::Form::units) {
      merge_cells(tree_, refs, rules_[kind], place, resolver_, out);
      if (schema.row_key) out[row][*schema.row_key] = static_cast<Cell>(row);
      for (const Link& link : schema.links) {
        if (!out[row].is_null(link.column)) out[row][link.column] = static_cast<Cell>(parent);
      }
      layouts_.add_row(refs);
      merge_attachments(refs, place, row);
    }
    merge_lists(items, refs, place, {row, parent});
  }

  void note_ties(const ListKind& kind, const ListVersions& lists, const ListPlan& plan) {
    static const std::vector<std::string> whole_layer{""};
    for (const std::string& count : all_tied_ ? whole_layer : kind.shared_counts) {
      TiedLists& tied = ties_[count];
      for (const std::size_t side : plan.reshapers) {
        tied.reshapers.insert(side);
        tied.overruled = tied.overruled || !plan.has_shape_of(lists, side);
      }
      for (std::size_t side = 1; side < lists.version_count(); ++side) {
        if (!lists.has(side) || !lists.may_depend_on_places(side, 0)) continue;
        if (reshapes_block(lists, side)) tied.reshapers.insert(side);
        for (std::size_t other = 1; other < lists.version_count(); ++other) {
          if (lists.may_depend_on_places(side, other)) tied.dependent.emplace(other, side);
        }
      }
    }
  }

  /// The plan of a list does not look into a block, which is one item of it.
  bool reshapes_block(const ListVersions& lists, std::size_t side) const {
    const auto block_of = [&](std::size_t version) -> const NumberBlock* {
      if (lists.size(version) == 0) return nullptr;
      const ItemRef ref = lists.ref(version, 0);
      return tree_.table(ref).block(tree_.row(ref));
    };
    return block_of(0) != nullptr && block_of(side) != nullptr &&
           may_reshape(*block_of(0), *block_of(side));
  }

  /// Among tied lists, a row that has another key, such as a path, has as good as moved.
  void note_new_keys(const std::vector<ItemRef>& refs) {
    const std::vector<std::size_t>& key = tree_.table(refs[0]).schema().key;
    for (const ItemRef ref : refs) {
      if (refs[0].version != 0 || tree_.same_cells(refs[0], ref, key)) continue;
      ties_[""].reshapers.insert(ref.version);
      for (const ItemRef other : refs) {
        if (!tree_.same_cells(ref, other, key)) layouts_.rule_out(other.version);
      }
    }
  }

  /// Each note, gap and entry of an item is merged as one more cell.
  void merge_attachments(const std::vector<ItemRef>& refs, const PlaceIn& place, std::size_t row) {
    std::map<std::pair<Attachment::Kind, std::string_view>, std::vector<const Attachment*>> by_name;
    for (std::size_t at = 0; at < refs.size(); ++at) {
      for (const Attachment& one : tree_.attachments(refs[at]))
        by_name.try_emplace({one.kind, one.name}, refs.size()).first->second[at] = &one;
    }
    if (by_name.empty()) return;
    std::vector<std::size_t> versions;
    versions.reserve(refs.size());
    for (const ItemRef ref : refs) versions.push_back(ref.version);
    for (const auto& [name, all] : by_name)
      merge_attachment(name.first, name.second, all, versions, place, row);
  }

  void merge_attachment(Attachment::Kind kind, std::string_view name,
                        const std::vector<const Attachment*>& all,
                        const std::vector<std::size_t>& versions, const PlaceIn& place,
                        std::size_t row) {
    std::vector<KeptBytes> bytes;
    bytes.reserve(all.size());
    for (const Attachment* one : all)
      bytes.push_back(one != nullptr ? KeptBytes(one->bytes) : std::nullopt);
    // An entry that every version has is merged inside, once this layer is.
    const bool inside = kind == Attachment::Kind::entry && std::ranges::count(all, nullptr) == 0;
    const std::size_t taken = inside ? 0 : choose_bytes(bytes, resolver_.among(versions), [&] {
      return Conflict{tree_.name(place(0)),
                      kind == Attachment::Kind::gap ? "gap" : std::string(name)};
    });
    if (all[taken] == nullptr) return;
    if (kind == Attachment::Kind::note) {
      std::vector<const Kept*> notes;
      notes.reserve(all.size());
      for (const Attachment* one : all) notes.push_back(one != nullptr ? one->note : nullptr);
      result_.notes[{KeptKind::note, std::string(name), row}] = merged_note(notes, taken);
      return;
    }
    InnerEntry entry;
    for (std::size_t at = 0; at < all.size(); ++at) {
      if (!inside && !same_kept(bytes[at], bytes[taken])) continue;
      entry.versions.push_back(versions[at]);
      entry.layers.push_back(all[at]->entry);
    }
    layouts_.add_fixed(entry.versions);
    if (kind == Attachment::Kind::entry) result_.entries.push_back(std::move(entry));
  }

  /// Gives the rows the cells that are not data from the chosen version, as if its export had been
  /// edited: a row that it lacks has no position.
  void take_positions() {
    std::vector<Table> tables;
    for (std::size_t at = 0; at < listed_.size(); ++at) {
      const Table* source = tree_.tables()[at].tables[result_.layout];
      if (listed_[at]) {
        take_positions(at, source);
        tables.push_back(std::move(result_.tables[at]));
      } else if (source != nullptr) {
        tables.push_back(*source);
      }
    }
    result_.tables = std::move(tables);
  }

  void take_positions(std::size_t table, const Table* source) {
    Table& out = result_.tables[table];
    const Schema& schema = out.schema();
    const bool packing = tree_.node(0).format->merge_rules(schema).packing;
    for (std::size_t column = 0; column < schema.columns.size(); ++column) {
      const Role role = schema.columns[column].role;
      if ((role == Role::data && !packing) || role == Role::computed || column == schema.row_key ||
          std::ranges::count(schema.links, column, &Link::column) > 0) {
        continue;
      }
      for (std::size_t row = 0, end = out.size(); row < end; ++row) {
        const std::size_t own = layouts_.row_in(result_.layout, table, row);
        if (own != none) {
          copy_cell(*source, own, out, row, column);
        } else if (role == Role::position) {
          out[row][column] = std::nullopt;
        }
      }
    }
  }

  const RowTree& tree_;
  const Resolver& resolver_;
  LayoutChoice layouts_;
  std::vector<ListRules> rules_;           ///< By kind.
  std::vector<bool> listed_;               ///< By table: its rows are items of the tree.
  bool all_tied_ = false;                  ///< The layer has several tables that lie side by side.
  std::map<std::string, TiedLists> ties_;  ///< By the count that they share.
  MergedRows result_;
};

}  // namespace

MergedRows merge_rows(const RowTree& tree, const Resolver& resolver) {
  if (!has_same_tables(tree)) return {.obstacle = "the sides have its rows in different forms"};
  return RowMerger(tree, resolver).run();
}

}  // namespace tor::merging
