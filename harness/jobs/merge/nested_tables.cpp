#include <deque>

#include "harness/diff/row_tree.hpp"
#include "harness/jobs/merge/tables.hpp"

namespace tor::merging {
namespace {

using Place = std::function<std::string()>;
using Rows = std::vector<std::uint32_t>;

std::string place_within(const std::string& outer, const std::string& inner) {
  return outer.empty() ? inner : outer + ' ' + inner;
}

/// Merges from the root down. The result is the frame's export, as someone would edit it: the rows
/// that it had keep their keys and positions, and new ones get fresh keys and no positions.
class TreeMerger {
 public:
  TreeMerger(const std::deque<RowTree>& trees, std::size_t frame, const Court& court)
      : trees_(trees), frame_(frame), court_(court) {
    const RowTree& base = trees[0];
    std::map<std::string, std::size_t> lists_below;
    for (const Table* table : base.tables) {
      for (const Link& link : table->schema().links) ++lists_below[link.parent];
    }
    for (std::size_t at = 0; at < base.tables.size(); ++at) {
      const Schema& schema = base.tables[at]->schema();
      std::vector<const Table*> versions;
      versions.reserve(trees.size());
      for (const RowTree& tree : trees) versions.push_back(tree.tables[at]);
      // A list that has another beside it may be in step with that one.
      const std::optional<std::size_t> id = schema.find("id");
      const bool keyed = id && schema.columns[*id].role == Role::data &&
                         schema.columns[*id].type == Type::integer && !schema.single &&
                         std::ranges::all_of(schema.links, [&](const Link& link) {
                           return lists_below[link.parent] == 1;
                         });
      keyed_.push_back(keyed);
      rows_.emplace_back(std::move(versions), base.node.format->merge_rules(schema),
                         keyed ? std::vector{*id} : std::vector<std::size_t>());
      out_.emplace_back(schema);
      fresh_keys_.push_back(static_cast<Cell>(trees[frame].tables[at]->size()));
    }
  }

  std::vector<Table> run() {
    merge_row(0, std::vector<std::size_t>(trees_.size()), [] { return std::string(); }, 0);
    return std::move(out_);
  }

 private:
  /// By table, then by version.
  using Children = std::map<std::uint32_t, std::vector<Rows>>;

  static RowId id_of(std::uint32_t table, std::size_t row) {
    return {table, static_cast<std::uint32_t>(row)};
  }

  void merge_row(std::uint32_t table, std::vector<std::size_t> rows, const Place& place,
                 Cell parent) {
    Children children;
    for (std::size_t version = 0; version < rows.size(); ++version) {
      if (rows[version] == none || trees_[version].is_leaf(id_of(table, rows[version]))) continue;
      for (auto& [inner, list] : trees_[version].children(id_of(table, rows[version]))) {
        children[inner].resize(rows.size());
        children[inner][version] = std::move(list);
      }
    }
    if (children.size() > 1 && rows[0] != none) keep_lists_in_step(table, children, place, rows);

    const Schema& schema = rows_[table].schema();
    rows_[table].merge(rows, frame_, court_, place, out_[table]);
    const MutableRow cells = out_[table][out_[table].size() - 1];
    const std::size_t source =
        std::ranges::find_if(rows, [](std::size_t row) { return row != none; }) - rows.begin();
    for (const Link& link : schema.links) {
      const bool used = !rows_[table].table(source)[rows[source]].is_null(link.column);
      cells[link.column] = used ? std::optional(parent) : std::nullopt;
    }
    if (!schema.row_key) return;
    if (rows[frame_] == none) cells[*schema.row_key] = fresh_keys_[table]++;
    const Cell key = cells[*schema.row_key];
    for (const auto& [inner, lists] : children) merge_list(inner, lists, rows, place, key);
  }

  Lists lists_of(std::uint32_t table, const std::vector<Rows>& rows, Slot parents,
                 const Place& place) const {
    const RowMerger& merger = rows_[table];
    Lists lists{.unit = merger.schema().unit};
    for (std::size_t version = 0; version < rows.size(); ++version) {
      std::optional<Items>& items = lists.versions.emplace_back();
      if (parents[version] == none) continue;
      items.emplace();
      for (const std::uint32_t row : rows[version])
        items->push_back(merger.item(version, row, 1, trees_[version].hash_within({table, row})));
    }
    lists.place = [&] { return place_within(place(), merger.schema().unit); };
    lists.name = [&](std::size_t version, std::size_t item) {
      return place_within(place(), merger.name(version, rows[version][item], item));
    };
    lists.content = [&](std::size_t version, std::size_t item) {
      return merger.content(version, rows[version][item]);
    };
    lists.edit = [&](std::size_t base_item, std::size_t version, std::size_t item) {
      return merger.edit(rows[0][base_item], version, rows[version][item]);
    };
    return lists;
  }

  /// Settling a conflict in just one of a row's lists could leave it out of step with the others.
  /// So a side that loses there has no say in that row.
  void keep_lists_in_step(std::uint32_t table, const Children& children, const Place& place,
                          std::vector<std::size_t>& rows) const {
    Minutes trial;
    for (const auto& [inner, lists] : children)
      plan_numbered(lists_of(inner, lists, rows, place), court_.on_trial(trial));
    if (trial.settled.empty()) return;
    const std::uint64_t before = trees_[0].hash(id_of(table, rows[0]));
    std::vector<Claim> claims;
    for (std::size_t version = 1; version < rows.size(); ++version) {
      if (rows[version] == none) continue;
      const std::uint64_t hash = trees_[version].hash(id_of(table, rows[version]));
      if (hash != before) claims.push_back({version, hash});
    }
    const Claim standing = court_.decide(claims, [&] {
      return Dispute{
          place(), "",
          "its lists may be in step with each other, so it is taken whole from one side",
          [&](std::size_t version) { return rows_[table].edit(rows[0], version, rows[version]); }};
    });
    for (const Claim& claim : claims) {
      if (claim.outcome != standing.outcome) rows[claim.version] = none;
    }
  }

  void merge_list(std::uint32_t table, const std::vector<Rows>& rows, Slot parents,
                  const Place& place, Cell parent) {
    std::vector<std::size_t> own(rows.size(), none);
    if (parents[0] == none) {
      // What a side added is that side's alone.
      for (std::size_t version = 1; version < rows.size(); ++version) {
        for (const std::uint32_t row : rows[version]) {
          own[version] = row;
          merge_row(table, own, place, parent);
        }
      }
      return;
    }
    const Lists lists = lists_of(table, rows, parents, place);
    const ListPlan plan = keyed_[table] ? plan_keyed(lists, court_) : plan_numbered(lists, court_);
    for (std::size_t at = 0; at < plan.size(); ++at) {
      const Slot slot = plan[at];
      for (std::size_t version = 0; version < rows.size(); ++version)
        own[version] = slot[version] == none ? none : rows[version][slot[version]];
      merge_row(table, own, [&] { return lists.name(0, slot[0]); }, parent);
    }
  }

  const std::deque<RowTree>& trees_;
  std::size_t frame_;
  const Court& court_;
  std::vector<RowMerger> rows_;
  std::vector<bool> keyed_;
  std::vector<Table> out_;
  std::vector<Cell> fresh_keys_;
};

}  // namespace

MergedTables merge_nested_tables(const Layers& layers, std::size_t frame, const Court& court) {
  std::deque<RowTree> trees;
  for (const Node* layer : layers) {
    const RowTree& tree = trees.emplace_back(*layer);
    const auto schema_of = [](const Table* table) { return &table->schema(); };
    if (!tree.is_whole() ||
        !std::ranges::equal(tree.tables, trees[0].tables, {}, schema_of, schema_of)) {
      return {.obstacle = "the sides have its rows in different forms"};
    }
  }
  MergedTables merged{TreeMerger(trees, frame, court).run(), frame};
  for (const Table& table : layers[frame]->content.tables) {
    if (!table.schema().nested) merged.tables.push_back(table);
  }
  return merged;
}

}  // namespace tor::merging
