#include "harness/jobs/merge/list_versions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "codec/base/text.hpp"
#include "codec/core/stored_cells.hpp"
#include "harness/diff/align.hpp"
#include "harness/diff/compare_trees.hpp"
#include "harness/diff/numbering.hpp"

namespace tor::merging {
namespace {

/// Where the hashes of features start, so that those of different things differ. That of a cell
/// starts from the number of its table.
constexpr std::uint64_t body_seed = UINT64_MAX;
constexpr std::uint64_t child_seed = UINT64_MAX - 1;

std::uint64_t hash_of_bytes(ByteSpan bytes) {
  return std::hash<std::string_view>()(as_text(bytes));
}

/// The entry that an item stands for, in a table of entries.
const Node* entry_of(const RowTree& tree, ItemRef ref) {
  if (!tree.tables()[tree.kind(ref).table].holds_entries) return nullptr;
  return &tree.node(ref.version).children[tree.row(ref)];
}

/// The `id` of a page's rows, unless their list has another beside it that may count on its order.
std::optional<std::size_t> id_column(const RowTree& tree, const Schema& schema) {
  const std::optional<std::size_t> id = schema.find("id");
  if (!id || !schema.nested || schema.single || schema.field_column ||
      schema.columns[*id].role != Role::data || schema.columns[*id].type != Type::integer) {
    return std::nullopt;
  }
  for (const TableVersions& other : tree.tables()) {
    for (const Link& link : other.schema->links) {
      if (other.schema != &schema &&
          std::ranges::count(schema.links, link.parent, &Link::parent) > 0)
        return std::nullopt;
    }
  }
  return id;
}

}  // namespace

ListRules::ListRules(const RowTree& tree, const ListKind& kind) {
  const TableVersions& table = tree.tables()[kind.table];
  const Schema& schema = *table.schema;
  format = tree.node(0).format->merge_rules(schema);
  if (format.by_key && kind.form != ListKind::Form::steps) key = schema.key;
  if (const auto id = id_column(tree, schema); id && kind.form == ListKind::Form::rows) key = {*id};
  by_key = !key.empty();
  if (table.holds_entries) {
    // The members of an archive have paths, and the entries of a pack may have ids.
    const std::vector<Node>& entries = tree.node(0).children;
    if (!entries.empty() && entries.front().id) key = kind.columns;
    has_keys = !entries.empty() && !entries.front().path.empty();
  }
  by_number = !by_key && !has_keys;
  has_keys = has_keys || !key.empty();

  std::vector<std::size_t> leaders(schema.columns.size());
  std::iota(leaders.begin(), leaders.end(), 0);
  for (const std::vector<std::size_t>& tied : format.tied) {
    for (const std::size_t column : tied)
      std::ranges::replace(leaders, std::size_t{leaders[column]}, std::size_t{leaders[tied[0]]});
  }
  std::map<std::size_t, std::vector<std::size_t>> by_leader;
  for (const std::size_t column : kind.columns) by_leader[leaders[column]].push_back(column);
  for (auto& tied : by_leader) cells.push_back(std::move(tied.second));
}

ListVersions::ListVersions(const RowTree& tree, std::size_t kind, const ListRules& rules,
                           Slot parents, const PlaceIn& parent_place)
    : tree_(tree),
      kind_(tree.kinds()[kind]),
      rules_(rules),
      parents_(parents),
      parent_place_(parent_place),
      lists_(parents.size()) {
  for (std::uint32_t version = 0; version < parents.size(); ++version) {
    if (has(version))
      lists_[version] = tree.list({version, static_cast<std::uint32_t>(parents[version])}, kind);
  }
}

bool ListVersions::same(std::size_t version, std::size_t other) const {
  if (size(version) != size(other)) return false;
  for (std::size_t item = 0; item < size(version); ++item) {
    if (content(version, item) != content(other, item)) return false;
  }
  return true;
}

std::vector<std::vector<std::uint32_t>> ListVersions::number_keys() const {
  const auto path_of = [&](ItemRef item) {
    const Node* entry = entry_of(tree_, item);
    return entry != nullptr ? std::string_view(entry->path) : std::string_view();
  };
  const auto same_key = [&](ItemRef a, ItemRef b) {
    return tree_.same_cells(a, b, rules_.key) && path_of(a) == path_of(b);
  };
  Numbering<ItemRef> numbering;
  std::vector<std::vector<std::uint32_t>> keys(version_count());
  for (std::size_t version = 0; version < keys.size(); ++version) {
    for (std::size_t item = 0; item < size(version); ++item) {
      const ItemRef own = ref(version, item);
      std::uint64_t hash = std::hash<std::string_view>()(path_of(own));
      for (const std::size_t column : rules_.key)
        hash = mix_secretly(hash, tree_.table(own).cell_hash(tree_.row(own), column));
      keys[version].push_back(numbering.number_of(own, hash, same_key));
    }
  }
  return keys;
}

std::vector<Cell> ListVersions::key_cells(std::size_t version, std::size_t item) const {
  const ItemRef own = ref(version, item);
  std::vector<Cell> cells;
  cells.reserve(rules_.key.size());
  for (const std::size_t column : rules_.key)
    cells.push_back(tree_.table(own)[tree_.row(own)][column]);
  return cells;
}

std::uint64_t ListVersions::body_hash(std::size_t version, std::size_t item) const {
  const ItemRef own = ref(version, item);
  std::uint64_t hash = body_seed;
  for (const std::size_t column : kind_.columns) {
    if (std::ranges::count(rules_.key, column) == 0)
      hash = mix_secretly(hash, tree_.table(own).cell_hash(tree_.row(own), column));
  }
  for (const Attachment& one : tree_.attachments(own))
    hash = mix_secretly(hash, hash_of_bytes(one.bytes));
  for (const std::uint32_t child : tree_.children(own))
    hash = mix_secretly(hash, tree_.content({own.version, child}));
  return hash;
}

void ListVersions::add_features(ItemRef own, std::vector<std::uint64_t>& found) const {
  const ListKind& kind = tree_.kind(own);
  for (const std::size_t column : kind.columns) {
    found.push_back(mix_secretly(mix_secretly(kind.table, column),
                                 tree_.table(own).cell_hash(tree_.row(own), column)));
  }
  for (const Attachment& one : tree_.attachments(own)) {
    found.push_back(mix_secretly(hash_of_bytes(as_bytes(one.name)), hash_of_bytes(one.bytes)));
    if (one.entry == nullptr) continue;
    walk(*one.entry, [&](const Node& layer, const Node*) {
      for (const Table& table : stored_tables(layer.content)) {
        for (std::size_t row = 0; row < table.size(); ++row) found.push_back(table.row_hash(row));
      }
    });
  }
  for (const std::size_t below : tree_.kinds_below({&own, 1})) {
    const RowTree::Items list = tree_.list(own, below);
    for (const std::uint32_t child : list)
      found.push_back(mix_secretly(child_seed, tree_.content({own.version, child})));
    // A case of a variant, or a parallel item, is as good as a part of the row.
    if (list.size() == 1) add_features({own.version, list.front()}, found);
  }
}

std::vector<std::uint64_t> ListVersions::features(std::size_t version, std::size_t item) const {
  std::vector<std::uint64_t> found{body_hash(version, item)};
  add_features(ref(version, item), found);
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

bool ListVersions::may_depend_on_places(RowTree::Items a, std::uint32_t a_version, RowTree::Items b,
                                        std::uint32_t b_version) const {
  if (a.size() != b.size()) return true;
  for (std::size_t at = 0; at < a.size(); ++at) {
    const ItemRef one{a_version, a[at]};
    const ItemRef other{b_version, b[at]};
    if (tree_.content(one) == tree_.content(other)) continue;
    if (rules_.format.placeless.empty() || !tree_.same_attachments(one, other)) return true;
    std::vector<std::size_t> columns = tree_.kind(one).columns;
    for (const std::size_t column : rules_.format.placeless) std::erase(columns, column);
    if (!tree_.same_cells(one, other, columns) ||
        may_depend_on_places(tree_.children(one), a_version, tree_.children(other), b_version)) {
      return true;
    }
  }
  return false;
}

bool ListVersions::may_depend_on_places(std::size_t version, std::size_t other) const {
  return may_depend_on_places(lists_[version], static_cast<std::uint32_t>(version), lists_[other],
                              static_cast<std::uint32_t>(other));
}

ItemPlace ListVersions::place(std::size_t version, std::size_t item) const {
  parent_places_.resize(version_count());
  const ItemPlace& parent = parent_places_[version].emplace(parent_place_(version));
  const bool alone = std::ranges::all_of(lists_, [](auto list) { return list.size() <= 1; });
  return {&parent, ref(version, item), item, alone};
}

std::string ListVersions::name() const {
  const TableVersions& table = tree_.tables()[kind_.table];
  std::string outer = tree_.name(parent_place_(0));
  if (table.schema->nested) return outer.empty() ? unit() : outer + ' ' + unit();
  if (!outer.empty()) return outer;
  return table.schema->file == "rows" || table.holds_entries ? "" : table.schema->name;
}

std::string ListVersions::name(std::size_t version, std::size_t item) const {
  return tree_.name(place(version, item));
}

std::string ListVersions::summary(std::size_t version, std::size_t item) const {
  const ItemRef own = ref(version, item);
  if (const Node* entry = entry_of(tree_, own)) {
    return fmt::format("{}{}{}, {}", entry->path.empty() ? "" : '"' + entry->path + "\", ",
                       entry->id ? fmt::format("id {}, ", *entry->id) : "", wrapping_of(*entry),
                       counted(entry->length, "byte"));
  }
  if (kind_.form != ListKind::Form::units) return tree_.summary(own);
  constexpr std::size_t most = 8;
  const RowTree::Items steps = tree_.children(own);
  std::vector<std::string> words;
  for (const std::uint32_t step : steps.first(std::min(steps.size(), most)))
    words.push_back(tree_.summary({own.version, step}));
  if (steps.size() > most) words.push_back(fmt::format("and {} more", steps.size() - most));
  return join(words, "; ");
}

std::string ListVersions::edit(std::size_t base_item, std::size_t version, std::size_t item) const {
  const Node* entry = entry_of(tree_, ref(0, base_item));
  Changes changes = entry == nullptr
                        ? Changes()
                        : compare_trees(*entry, *entry_of(tree_, ref(version, item))).changes;
  compare_items(tree_, place(0, base_item), place(version, item), changes);
  if (changes.count() == 0) return "other bytes in a layout note, a gap or an inner entry";
  return describe_changes(changes, name(0, base_item));
}

std::string ListVersions::changes(std::size_t version) const {
  constexpr std::size_t most = 3;
  std::string& text = changes_[version];
  if (!text.empty()) return text;
  const auto ways_to_pair = [&](std::size_t of) {
    std::vector<std::vector<std::uint64_t>> ways(2);
    for (std::size_t item = 0; item < size(of); ++item) ways[0].push_back(content(of, item));
    ways[1].resize(size(of));
    return ways;
  };
  const std::vector<Pairing> pairs = pair_up(ways_to_pair(0), ways_to_pair(version));
  std::vector<std::string> words;
  for (const auto [a, b] : std::span(pairs).first(std::min(pairs.size(), most))) {
    words.push_back(
        a == Pairing::none   ? fmt::format("adds {} ({})", name(version, b), summary(version, b))
        : b == Pairing::none ? fmt::format("removes {} ({})", name(0, a), summary(0, a))
                             : fmt::format("changes {} ({})", name(0, a), edit(a, version, b)));
  }
  if (pairs.size() > most) words.push_back(fmt::format("and {} more", pairs.size() - most));
  return text = join(words, "; ");
}

std::string wrapping_of(const Node& entry) {
  const std::string own(entry.carried() ? "unknown data" : entry.format->name());
  return &entry == &entry.innermost() ? own : own + " > " + wrapping_of(entry.children.front());
}

}  // namespace tor::merging
