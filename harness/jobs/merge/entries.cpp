#include "harness/jobs/merge/entries.hpp"

#include <fmt/core.h>

#include "codec/base/text.hpp"
#include "harness/diff/compare_trees.hpp"
#include "harness/jobs/merge/kept_bytes.hpp"

namespace tor::merging {
namespace {

Node merge_entry(const Layers& versions, const Court& outer);

/// The formats of the layers that share an entry's name.
std::string wrapping_of(const Node& entry) {
  const std::string own(entry.carried() ? "unknown data" : entry.format->name());
  return &entry == &entry.innermost() ? own : own + " > " + wrapping_of(entry.children.front());
}

/// The first refusal in those layers.
const Refusal* refusal_of(const Node& entry) {
  if (!entry.refusals.empty()) return &entry.refusals.front();
  return &entry == &entry.innermost() ? nullptr : refusal_of(entry.children.front());
}

std::string entry_edit(const Node& before, const Node& after) {
  return differences(compare_trees(before, after).changes);
}

/// Some of the versions, with a court of their own.
struct Hearing {
  Layers layers;
  std::vector<std::size_t> versions;

  void add(std::size_t version, const Node& layer) {
    layers.push_back(&layer);
    versions.push_back(version);
  }
  Court court(const Court& outer, const std::string& suffix = {}) const {
    return outer.among(versions, outer.entry() + suffix);
  }
};

Lists entry_lists(const Layers& layers) {
  Lists lists{.unit = "entry", .place = [] { return std::string(); }};
  for (const Node* layer : layers) {
    Items& items = lists.versions.emplace_back().emplace();
    for (const Node& child : layer->children) {
      const std::uint64_t key =
          mix_hash(bytes_hash(as_bytes(child.path)), child.id ? *child.id + 1 : 0);
      const std::uint64_t body = bytes_hash(child.source);
      items.push_back({mix_hash(key, body), key, body});
    }
  }
  lists.name = [](std::size_t, std::size_t item) { return fmt::format("entry {}", item); };
  lists.content = [&](std::size_t version, std::size_t item) {
    const Node& child = layers[version]->children[item];
    return fmt::format("{}{}{}, {}", child.path.empty() ? "" : '"' + child.path + "\", ",
                       child.id ? fmt::format("id {}, ", *child.id) : "", wrapping_of(child),
                       counted(child.length, "byte"));
  };
  lists.edit = [&](std::size_t base_item, std::size_t version, std::size_t item) {
    return entry_edit(layers[0]->children[base_item], layers[version]->children[item]);
  };
  return lists;
}

/// The entries of a container, or the one layer that a wrapper holds.
ListPlan plan_children(const Layers& layers, const Court& court) {
  if (layers[0] == &layers[0]->innermost()) {
    return plan_numbered(entry_lists(layers), court, /*entries=*/true);
  }
  ListPlan plan(layers.size());
  std::ranges::fill(plan.add(), 0);
  return plan;
}

Node merge_child(const Layers& layers, Slot slot, const Court& court) {
  Hearing child;
  for (std::size_t version = 0; version < slot.size(); ++version) {
    if (slot[version] != none) child.add(version, layers[version]->children[slot[version]]);
  }
  if (slot[0] == none) return *child.layers[0];
  const std::optional<std::size_t> index = child.layers[0]->index;
  return merge_entry(child.layers, child.court(court, index ? fmt::format("#{}", *index) : ""));
}

/// For layers of one format, inside wrappers of the same formats.
Node merge_layer(const Layers& layers, const Court& court) {
  const auto whole = [&](std::string_view reason) {
    return *layers[choose_whole(layers, reason, court)];
  };
  if (carried_bytes_are_tied(layers))
    return whole("one side changes carried bytes that another's rows may point into");
  const ListPlan children = plan_children(layers, court);

  // A container's own rows go with its entries.
  Hearing own;
  std::size_t frame = 0;
  for (std::size_t version = 0; version < layers.size(); ++version) {
    if (version == children.shaper) frame = own.layers.size();
    if (!children.overruled[version]) own.add(version, *layers[version]);
  }
  const Court own_court = own.court(court);
  const bool nested = has_nested_rows(*layers[0]);
  const std::size_t keeper = keeper_of_layout(own.layers, own_court);
  if (nested && frame != 0 && keeper != 0 && keeper != frame)
    return whole("one side adds or removes entries, and another changes the bytes between them");
  if (frame == 0) frame = keeper;
  MergedTables tables = nested
                            ? merge_nested_tables(own.layers, frame, own_court)
                            : merge_flat_tables(own.layers, frame, children.shaper != 0, own_court);
  if (!tables.obstacle.empty()) return whole(tables.obstacle);

  Node merged{.format = layers[0]->format};
  merged.content = merge_kept(own.layers, tables.frame, own_court);
  merged.content.tables = std::move(tables.tables);
  merged.content.had_rows = std::ranges::any_of(layers[0]->content.tables,
                                                [](const Table& table) { return !table.empty(); });
  const Node& shaper = *layers[children.shaper];
  for (std::size_t at = 0; at < children.size(); ++at) {
    merged.children.push_back(merge_child(layers, children[at], court));
    merged.children.back().index = shaper.children[at].index;
  }
  return merged;
}

/// For an entry that some side saved in other wrappers.
Node merge_rewrapped(const Layers& versions, const std::vector<Claim>& claims, const Court& court) {
  const auto deed = [&](std::size_t version) {
    return fmt::format("{} -> {}", wrapping_of(*versions[0]), wrapping_of(*versions[version]));
  };
  const std::size_t wrapper =
      court.decide(claims, [&] { return Dispute{"", "wrappers", "changed differently", deed}; })
          .version;
  court.warn("",
             fmt::format("it has the wrappers of {}: {}", court.name_of(wrapper), deed(wrapper)));
  Layers innermost;
  for (const Node* version : versions) innermost.push_back(&version->innermost());
  Node merged = *versions[wrapper];
  merged.innermost() = merge_entry(innermost, court);
  return merged;
}

Node merge_entry(const Layers& versions, const Court& outer) {
  Hearing changed;
  for (std::size_t version = 0; version < versions.size(); ++version) {
    if (version == 0 || !same_bytes(versions[version]->source, versions[0]->source))
      changed.add(version, *versions[version]);
  }
  const Layers& layers = changed.layers;
  if (std::all_of(layers.begin() + 1, layers.end(), [&](const Node* layer) {
        return same_bytes(layer->source, layers.back()->source);
      })) {
    return *layers.back();
  }
  const Court court = changed.court(outer);
  const auto whole = [&](std::string_view reason) {
    return *layers[choose_whole(layers, reason, court)];
  };
  const Node& inner = layers[0]->innermost();
  std::vector<Claim> rewrapped;
  for (std::size_t version = 0; version < layers.size(); ++version) {
    const Node& layer = *layers[version];
    if (const Refusal* refusal = refusal_of(layer)) {
      return whole(fmt::format("that of {} is refused by {}, so it has no rows ({})",
                               court.name_of(version), refusal->rule, refusal->message));
    }
    if (layer.innermost().format != inner.format) return whole("a side gives it another format");
    if (const std::string wrapping = wrapping_of(layer); wrapping != wrapping_of(*layers[0]))
      rewrapped.push_back({version, bytes_hash(as_bytes(wrapping))});
  }
  if (!rewrapped.empty()) return merge_rewrapped(layers, rewrapped, court);
  if (layers[0]->carried()) return whole("it is of no known format");
  return merge_layer(layers, court);
}

/// Names each layer after its place, and carries those that were refused.
void finish(Node& node) {
  if (!node.refusals.empty()) {
    Node carried{&raw_format(), node.index, node.entry, node.layer};
    carried.content.kept[{KeptKind::carried, "data"}] = {node.source};
    node = std::move(carried);
  }
  for (Node& child : node.children) {
    child.entry = child.index ? fmt::format("{}#{}", node.entry, *child.index) : node.entry;
    child.layer = child.index ? 0 : node.layer + 1;
    finish(child);
  }
}

}  // namespace

std::size_t choose_whole(const Layers& entries, std::string_view reason, const Court& court) {
  std::vector<Claim> claims;
  for (std::size_t version = 1; version < entries.size(); ++version)
    claims.push_back({version, bytes_hash(entries[version]->source)});
  const auto deed = [&](std::size_t version) { return entry_edit(*entries[0], *entries[version]); };
  const auto describe = [&] {
    return Dispute{"", "", fmt::format("it can only be taken whole: {}", reason), deed};
  };
  return court.decide(claims, describe).version;
}

Node merge_trees(const Layers& roots, const Court& court) {
  Node root = merge_entry(roots, court);
  root.entry.clear();
  root.layer = 0;
  finish(root);
  return root;
}

}  // namespace tor::merging
