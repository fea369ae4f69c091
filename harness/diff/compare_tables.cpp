// Rows are compared as a tree, so that a parent key that only moved is no change.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "codec/base/text.hpp"
#include "codec/core/stored_cells.hpp"
#include "harness/diff/align.hpp"
#include "harness/diff/block_differences.hpp"
#include "harness/diff/cells.hpp"
#include "harness/diff/changes.hpp"
#include "harness/diff/excerpt.hpp"
#include "harness/diff/row_tree.hpp"

namespace tor {
namespace {

std::string shape_of(const Table* table) {
  if (table == nullptr) return "no table";
  std::vector<std::string> names;
  for (const Column& column : table->schema().columns) {
    if (is_stored(column)) names.push_back(column.name);
  }
  return fmt::format("{} ({})", table->schema().name, excerpt(join(names, ", "), 400));
}

bool is_in_both(const TableVersions& table) {
  return table.comparable && std::ranges::count(table.tables, nullptr) == 0;
}

class RowComparison {
 public:
  RowComparison(const RowTree& tree, Changes& changes) : tree_(tree), changes_(changes) {}

  /// `b` is what another version made of `a`.
  void compare_items(const ItemPlace& a, const ItemPlace& b) {
    if (a.ref.item != 0) compare_cells(a, b);
    for (const std::size_t kind : tree_.kinds_below(std::array{a.ref, b.ref})) {
      if (is_in_both(tree_.tables()[tree_.kinds()[kind].table])) compare_lists(kind, {&a, &b});
    }
  }

  Turnover turnover;

 private:
  using Hashes = std::vector<std::vector<std::uint64_t>>;

  ChangeSite site(ItemRef ref, std::optional<std::size_t> column = {},
                  std::size_t number = 0) const {
    ChangeSite found{&tree_.node(ref.version), &tree_.table(ref), tree_.row(ref), column};
    const auto& joined = tree_.tables()[tree_.kind(ref).table].joined;
    if (joined.empty()) return found;
    // The joined table goes with the tree, and the site outlasts that.
    found.table = found.node->content.find(found.table->schema().name);
    const JoinedArrays::Origin origin = joined[ref.version]->origin(found.row, number);
    found.row = origin.row;
    found.number = origin.number;
    return found;
  }

  /// Names each number as if it had a row of its own.
  void compare_blocks(const ItemPlace& a, const ItemPlace& b) {
    const auto name = [&](ItemPlace place, std::size_t number) {
      place.number = number;
      place.alone = false;
      return tree_.name(place);
    };
    const auto show = [&](ItemRef ref, std::size_t first, std::size_t count) {
      return show_numbers(tree_.table(ref), tree_.row(ref), first, count);
    };
    const NumberBlock& before = *tree_.table(a.ref).block(tree_.row(a.ref));
    const NumberBlock& after = *tree_.table(b.ref).block(tree_.row(b.ref));
    for_each_difference(before, after, [&](const BlockDifference& found) {
      const std::size_t shared = std::min(found.a_count, found.b_count);
      for (std::size_t from = found.a, to = found.b; from < found.a + shared; ++from, ++to) {
        if (before[from] == after[to]) continue;
        changes_.add([&] {
          return Change{tree_.node(0).entry,
                        name(a, from),
                        tree_.table(b.ref).schema().columns[block_column].name,
                        show_change(show(a.ref, from, 1), show(b.ref, to, 1)),
                        {site(a.ref, block_column, from), site(b.ref, block_column, to)}};
        });
      }
      if (found.a_count == found.b_count) return;
      const bool removes = found.a_count > shared;
      const ItemPlace& own = removes ? a : b;
      const std::size_t first = (removes ? found.a : found.b) + shared;
      const std::size_t count = std::max(found.a_count, found.b_count) - shared;
      turnover.any = true;
      (removes ? turnover.removed : turnover.inserted) += count;
      changes_.add([&] {
        Change change{
            .entry = tree_.node(0).entry,
            .place = name(own, first),
            .message = fmt::format("{} {} ({})", removes ? "removed" : "inserted",
                                   counted(count, "number"), show(own.ref, first, count))};
        change.sites[removes ? 0 : 1] = site(own.ref, block_column, first);
        return change;
      });
    });
  }

  void compare_cells(const ItemPlace& a, const ItemPlace& b) {
    if (tree_.table(a.ref).has_blocks()) return compare_blocks(a, b);
    const Table& before = tree_.table(a.ref);
    const Table& after = tree_.table(b.ref);
    for (const std::size_t column : tree_.kind(a.ref).columns) {
      if (same_cell(before, tree_.row(a.ref), after, tree_.row(b.ref), column)) continue;
      changes_.add([&] {
        return Change{tree_.node(0).entry,
                      tree_.name(a),
                      after.schema().columns[column].name,
                      show_transition(before, tree_.row(a.ref), after, tree_.row(b.ref), column),
                      {site(a.ref, column), site(b.ref, column)}};
      });
    }
  }

  std::uint64_t hash_of(ItemRef ref, const std::vector<std::size_t>& columns) const {
    std::uint64_t hash = 0;
    for (const std::size_t column : columns)
      hash = mix_hash(hash, tree_.table(ref).cell_hash(tree_.row(ref), column));
    return hash;
  }

  /// For pair_up(). Items that differ are paired by their key, or else by all but that. Without a
  /// key they are paired by their own cells, by their label, and at last in order.
  Hashes ways_to_pair(const ListKind& kind, std::uint32_t version, RowTree::Items items) const {
    const std::vector<std::size_t>& key = tree_.tables()[kind.table].schema->key;
    const bool keyed = !key.empty() && kind.form != ListKind::Form::steps;
    std::vector<std::size_t> body = kind.columns;
    std::erase_if(body, [&](std::size_t column) { return std::ranges::count(key, column) > 0; });
    const std::optional<std::size_t> label = tree_.label_column(kind);
    const std::vector<std::size_t> labels = label ? std::vector{*label} : body;
    Hashes ways(keyed ? 3 : 4);
    for (const std::uint32_t item : items) {
      const ItemRef ref{version, item};
      ways[0].push_back(tree_.content(ref));
      ways[1].push_back(hash_of(ref, keyed ? key : body));
      ways[2].push_back(hash_of(ref, keyed ? body : labels));
      for (const std::uint32_t child : keyed ? tree_.children(ref) : RowTree::Items())
        ways[2].back() = mix_hash(ways[2].back(), tree_.content({version, child}));
    }
    ways.back().resize(items.size());
    return ways;
  }

  void compare_lists(std::size_t kind, std::array<const ItemPlace*, 2> parents) {
    std::array lists{tree_.list(parents[0]->ref, kind), tree_.list(parents[1]->ref, kind)};
    const bool alone = lists[0].size() <= 1 && lists[1].size() <= 1;
    const std::array versions{parents[0]->ref.version, parents[1]->ref.version};
    const auto same = [&](std::uint32_t a, std::uint32_t b) {
      return tree_.content({versions[0], a}) == tree_.content({versions[1], b});
    };
    const std::size_t start =
        std::ranges::mismatch(lists[0], lists[1], same).in1 - lists[0].begin();
    for (RowTree::Items& list : lists) list = list.subspan(start);
    const auto place = [&](std::size_t side, std::size_t at) {
      return ItemPlace{parents[side], {versions[side], lists[side][at]}, start + at, alone};
    };
    const ListKind& of = tree_.kinds()[kind];
    const std::vector<Pairing> pairs =
        pair_up(ways_to_pair(of, versions[0], lists[0]), ways_to_pair(of, versions[1], lists[1]));
    // An item that is removed here and inserted there has only moved.
    std::unordered_map<std::uint32_t, std::array<std::size_t, 2>> lone;
    for (const auto [a, b] : pairs) {
      if (b == Pairing::none) ++lone[tree_.content(place(0, a).ref)][0];
      if (a == Pairing::none) ++lone[tree_.content(place(1, b).ref)][1];
    }
    for (const auto [a, b] : pairs) {
      if (a != Pairing::none && b != Pairing::none) {
        compare_items(place(0, a), place(1, b));
        continue;
      }
      const ItemPlace own = place(a == Pairing::none ? 1 : 0, std::min(a, b));
      const auto [removed, inserted] = lone[tree_.content(own.ref)];
      turnover.any = true;
      if (removed != inserted) {
        (b == Pairing::none ? turnover.removed : turnover.inserted) += size_of(own.ref);
        report(own, b == Pairing::none ? "removed" : "inserted");
      } else if (a == Pairing::none) {
        report(own, "moved");
      }
    }
  }

  std::size_t size_of(ItemRef ref) const {
    std::size_t size = 1;
    for (const std::uint32_t child : tree_.children(ref)) size += size_of({ref.version, child});
    return size;
  }

  void report(const ItemPlace& place, std::string_view what) {
    changes_.add([&] {
      Change change{.entry = tree_.node(0).entry,
                    .place = tree_.name(place),
                    .message = fmt::format("{} {} ({})", what, tree_.unit(tree_.kind(place.ref)),
                                           tree_.summary(place.ref))};
      change.sites[place.ref.version == 0 ? 0 : 1] = site(place.ref);
      return change;
    });
    for (const std::uint32_t child : tree_.children(place.ref)) {
      const ItemRef below{place.ref.version, child};
      if (tree_.kind(below).form == ListKind::Form::parallel) report({&place, below}, what);
    }
  }

  const RowTree& tree_;
  Changes& changes_;
};

}  // namespace

Turnover compare_tables(const Node& a, const Node& b, Changes& changes) {
  const RowTree tree({&a, &b}, RowTree::Holding::rows);
  for (const TableVersions& table : tree.tables()) {
    if (is_in_both(table) || table.schema->only_positions()) continue;
    changes.add([&] {
      return Change{a.entry, "", table.schema->file,
                    fmt::format("{} -> {}", shape_of(table.tables[0]), shape_of(table.tables[1]))};
    });
  }
  RowComparison comparison(tree, changes);
  comparison.compare_items({.ref = {0, 0}}, {.ref = {1, 0}});
  return comparison.turnover;
}

void compare_items(const RowTree& tree, const ItemPlace& a, const ItemPlace& b, Changes& changes) {
  RowComparison(tree, changes).compare_items(a, b);
}

}  // namespace tor
