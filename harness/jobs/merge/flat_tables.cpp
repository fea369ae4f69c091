#include <fmt/core.h>

#include <deque>

#include "codec/base/text.hpp"
#include "harness/diff/cells.hpp"
#include "harness/jobs/merge/tables.hpp"

namespace tor::merging {
namespace {

/// The versions of one table, cut into units: single rows, or runs of steps that have a key.
class FlatTable {
 public:
  FlatTable(const Layers& layers, const Schema& schema)
      : empty_(schema),
        rules_(layers[0]->format->merge_rules(schema)),
        rows_(tables_in(layers), rules_, schema.key),
        step_(rules_.by_key ? schema.step_column() : std::nullopt) {
    for (std::size_t version = 0; version < layers.size(); ++version) cut(version);
    lists_.unit = schema.unit;
    lists_.place = [&schema] { return schema.file == "rows" ? "" : schema.name; };
    lists_.name = [this](std::size_t version, std::size_t unit) { return name(version, unit); };
    lists_.content = [this](std::size_t version, std::size_t unit) {
      return rows_.content(version, starts_[version][unit], length(version, unit));
    };
    lists_.edit = [this](std::size_t base_unit, std::size_t version, std::size_t unit) {
      return edit(base_unit, version, unit);
    };
  }
  FlatTable(const FlatTable&) = delete;
  FlatTable& operator=(const FlatTable&) = delete;

  const Schema& schema() const { return empty_.schema(); }

  ListPlan plan(const Court& court) const {
    return rules_.by_key ? plan_keyed(lists_, court) : plan_numbered(lists_, court);
  }

  /// Whether a side has other rows than the base, or the same under other keys.
  bool is_reshaped_by(std::size_t version) const {
    const Table& before = rows_.table(0);
    const Table& after = rows_.table(version);
    if (before.size() != after.size()) return true;
    for (std::size_t row = 0; row < before.size(); ++row) {
      for (const std::size_t column : schema().key) {
        if (cell_hash(before, row, column) != cell_hash(after, row, column)) return true;
      }
    }
    return false;
  }

  /// Whether each edit of the other sides still holds once `shaper` has moved rows.
  bool edits_hold(const ListPlan& planned, std::size_t shaper) const {
    for (std::size_t at = 0; at < planned.size(); ++at) {
      const Slot slot = planned[at];
      if (slot[shaper] == none) return false;
      for (std::size_t version = 1; version < slot.size() && slot[0] != none; ++version) {
        if (slot[version] == none || content(version, slot) == content(shaper, slot)) continue;
        if (!rows_.edits_only(rules_.placeless, slot[0], version, slot[version])) return false;
        // A key that seems edited may be another row's, which moved here.
        if (key(shaper, slot) != key(0, slot) && content(version, slot) != content(0, slot))
          return false;
      }
    }
    return true;
  }

  Table merge(std::size_t frame, const Court& court) const {
    Table out(schema());
    const ListPlan planned = plan(court);
    for (std::size_t at = 0; at < planned.size(); ++at) {
      const Slot slot = planned[at];
      if (step_) {
        merge_steps(slot, court, out);
      } else {
        rows_.merge(slot, frame, court, [&] { return name(0, slot[0]); }, out);
      }
    }
    return out;
  }

 private:
  std::vector<const Table*> tables_in(const Layers& layers) const {
    std::vector<const Table*> tables;
    for (const Node* layer : layers) {
      const Table* table = layer->content.find(schema().name);
      tables.push_back(table != nullptr ? table : &empty_);
    }
    return tables;
  }

  void cut(std::size_t version) {
    const Table& table = rows_.table(version);
    std::vector<std::size_t>& starts = starts_.emplace_back();
    for (std::size_t row = 0, end = table.size(); row < end; ++row) {
      if (row == 0 || !step_ || table[row][*step_] == 0) starts.push_back(row);
    }
    starts.push_back(table.size());
    Items& items = lists_.versions.emplace_back().emplace();
    for (std::size_t unit = 0; unit + 1 < starts.size(); ++unit)
      items.push_back(rows_.item(version, starts[unit], length(version, unit)));
  }

  std::size_t length(std::size_t version, std::size_t unit) const {
    return starts_[version][unit + 1] - starts_[version][unit];
  }
  std::uint64_t content(std::size_t version, Slot slot) const {
    return (*lists_.versions[version])[slot[version]].content;
  }
  std::uint64_t key(std::size_t version, Slot slot) const {
    return (*lists_.versions[version])[slot[version]].key;
  }
  std::string name(std::size_t version, std::size_t unit) const {
    return rows_.name(version, starts_[version][unit], unit);
  }

  void copy_unit(std::size_t version, std::size_t unit, Table& out) const {
    for (std::size_t row = starts_[version][unit]; row < starts_[version][unit + 1]; ++row)
      rows_.copy(version, row, out);
  }

  std::string edit(std::size_t base_unit, std::size_t version, std::size_t unit) const {
    if (!step_) return rows_.edit(base_unit, version, unit);
    Node before;
    Node after;
    copy_unit(0, base_unit, before.content.tables.emplace_back(schema()));
    copy_unit(version, unit, after.content.tables.emplace_back(schema()));
    Changes changes;
    compare_tables(before, after, changes);
    return differences(changes, name(0, base_unit));
  }

  /// The steps of a unit make sense only together, so it is taken whole.
  void merge_steps(Slot slot, const Court& court, Table& out) const {
    std::vector<Claim> claims;
    for (std::size_t version = 1; version < slot.size(); ++version) {
      if (slot[version] != none && (slot[0] == none || content(version, slot) != content(0, slot)))
        claims.push_back({version, content(version, slot)});
    }
    const Claim standing = court.decide(claims, [&] {
      return Dispute{name(0, slot[0]), "", "changed differently",
                     [&](std::size_t version) { return edit(slot[0], version, slot[version]); }};
    });
    copy_unit(standing.version, slot[standing.version], out);
  }

  Table empty_;
  MergeRules rules_;
  RowMerger rows_;
  std::optional<std::size_t> step_;
  std::vector<std::vector<std::size_t>> starts_;
  Lists lists_;
};

bool is_merged(const Format& format, const Schema& schema) {
  return !schema.only_positions() && !format.merge_rules(schema).packing;
}

/// The tables to merge, in the format's order. Nothing if a side has the rows in another form.
std::optional<std::vector<const Schema*>> schemas_of(const Layers& layers) {
  std::vector<const Schema*> schemas;
  const Format& format = *layers[0]->format;
  for (const Schema& schema : format.schemas()) {
    const std::size_t holders = std::ranges::count_if(
        layers, [&](const Node* layer) { return layer->content.find(schema.name) != nullptr; });
    if (holders == 0 || !is_merged(format, schema)) continue;
    const bool rivalled = std::ranges::count(schemas, schema.file, &Schema::file) > 0;
    if (rivalled || (schema.single && holders < layers.size())) return std::nullopt;
    schemas.push_back(&schema);
  }
  return schemas;
}

std::uint64_t carried_hash(const Node& layer) {
  std::uint64_t hash = 0;
  for (const auto& [name, kept] : layer.content.kept) {
    if (name.kind == KeptKind::carried)
      hash = mix_hash(hash, std::hash<std::string_view>()(as_text(kept.bytes)));
  }
  return hash;
}

/// Several tables of rows count each other's rows, or refer to them by place. So one side alone may
/// reshape them, and only if what the others do is untouched by that. Returns that side, or 0 if
/// there is none; nothing if they cannot be merged.
std::optional<std::size_t> only_shaper(const Layers& layers, const std::deque<FlatTable>& tables,
                                       const Court& court) {
  Minutes trial;
  std::vector<ListPlan> plans;
  plans.reserve(tables.size());
  for (const FlatTable& table : tables) plans.push_back(table.plan(court.on_trial(trial)));
  if (!trial.conflicts.empty() || !trial.settled.empty()) return std::nullopt;
  std::size_t shaper = 0;
  for (std::size_t version = 1; version < layers.size() && shaper == 0; ++version) {
    for (std::size_t at = 0; at < tables.size(); ++at) {
      if (plans[at].shaper == version || tables[at].is_reshaped_by(version)) shaper = version;
    }
  }
  if (shaper == 0) return 0;
  for (std::size_t version = 1; version < layers.size(); ++version) {
    const std::uint64_t carried = carried_hash(*layers[version]);
    if (carried != carried_hash(*layers[0]) && carried != carried_hash(*layers[shaper]))
      return std::nullopt;
  }
  for (std::size_t at = 0; at < tables.size(); ++at) {
    const bool shaped_by_another = plans[at].shaper != 0 && plans[at].shaper != shaper;
    if (shaped_by_another || !tables[at].edits_hold(plans[at], shaper)) return std::nullopt;
  }
  return shaper;
}

}  // namespace

std::string differences(const Changes& changes, std::string_view place) {
  constexpr std::size_t most = 4;
  std::vector<std::string> words;
  for (const Change& change : changes.list()) {
    if (words.size() == most) break;
    const std::string_view own = change.place;
    words.push_back(
        Problem{.message = change.message,
                .field = change.field,
                .place = std::string(trim(own.substr(own.starts_with(place) ? place.size() : 0)))}
            .text());
  }
  if (changes.count() > most) words.push_back(fmt::format("and {} more", changes.count() - most));
  return words.empty() ? "changes how it is stored" : join(words, "; ");
}

MergedTables merge_flat_tables(const Layers& layers, std::size_t frame, bool fixed,
                               const Court& court) {
  const std::optional<std::vector<const Schema*>> schemas = schemas_of(layers);
  if (!schemas) return {.obstacle = "the sides have its rows in different forms"};
  std::deque<FlatTable> tables;
  for (const Schema* schema : *schemas) tables.emplace_back(layers, *schema);
  if (std::ranges::count(*schemas, false, &Schema::single) > 1) {
    const std::optional<std::size_t> shaper = only_shaper(layers, tables, court);
    if (!shaper || (fixed && *shaper != 0 && *shaper != frame)) {
      return {.obstacle =
                  "one side adds, removes or moves rows that other rows count or refer to, and "
                  "another's change may depend on them"};
    }
    if (*shaper != 0) frame = *shaper;
  }
  MergedTables merged{.frame = frame};
  const Content& framed = layers[frame]->content;
  for (const FlatTable& table : tables) merged.tables.push_back(table.merge(frame, court));
  for (const Table& table : framed.tables) {
    if (!is_merged(*layers[0]->format, table.schema())) merged.tables.push_back(table);
  }
  return merged;
}

}  // namespace tor::merging
