#include "harness/jobs/merge/entries.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codec/core/members.hpp"
#include "codec/core/stored_cells.hpp"
#include "harness/diff/compare_trees.hpp"
#include "harness/jobs/merge/kept_bytes.hpp"
#include "harness/jobs/merge/list_versions.hpp"

namespace tor::merging {
namespace {

Node merge_entry(const Layers& versions, const Resolver& outer);

/// The first refusal in the layers that share an entry's name.
const Refusal* refusal_of(const Node& entry) {
  if (!entry.refusals.empty()) return &entry.refusals.front();
  return &entry == &entry.innermost() ? nullptr : refusal_of(entry.children.front());
}

/// Whether a layer that shares an entry's name has a member that only its own packing can hold.
bool holds_still_compressed(const Node& entry) {
  return std::ranges::any_of(entry.children, [&](const Node& child) {
    return size_if_still_compressed(entry, child) ||
           (!child.index && holds_still_compressed(child));
  });
}

/// For layers of one format, inside wrappers of the same formats.
Node merge_layer(const Layers& layers, const Resolver& resolver) {
  const auto whole = [&](std::string_view reason) {
    return *layers[choose_whole(layers, reason, resolver)];
  };
  if (carried_bytes_are_tied(layers))
    return whole("one side changes carried bytes that another's rows may point into");
  const RowTree tree(layers, RowTree::Holding::everything);
  MergeLog log;
  MergedRows rows = merge_rows(tree, resolver.logging_to(log));
  if (!rows.obstacle.empty()) return whole(rows.obstacle);
  if (kept_bytes_are_displaced(tree, rows))
    return whole("one side adds, removes or moves rows, and another changes the bytes among them");
  resolver.keep(std::move(log));

  Node merged{.format = layers[0]->format, .content = merge_kept(tree, rows, resolver)};
  merged.content.tables = std::move(rows.tables);
  add_empty_computed_tables(merged);
  merged.content.had_rows = layers[0]->content.had_rows;
  for (const InnerEntry& entry : rows.entries) {
    const std::optional<std::size_t> index = entry.layers[0]->index;
    const std::optional<std::size_t> new_index =
        layers[rows.layout]->children[merged.children.size()].index;
    merged.children.push_back(merge_entry(
        entry.layers, resolver.among(entry.versions, index ? fmt::format("#{}", *index) : "")));
    merged.children.back().index = new_index;
  }
  return merged;
}

/// For an entry that some side saved in other wrappers.
Node merge_rewrapped(const Layers& versions, const Resolver& resolver) {
  const auto describe = [&](std::size_t version) {
    return fmt::format("{} -> {}", wrapping_of(*versions[0]), wrapping_of(*versions[version]));
  };
  const std::size_t taken = resolver.choose_changed(
      [&](std::size_t one, std::size_t other) {
        return wrapping_of(*versions[one]) == wrapping_of(*versions[other]);
      },
      [&] { return Conflict{"", "wrappers", "changed differently", describe}; });
  resolver.warn(
      "", fmt::format("it has the wrappers of {}: {}", resolver.name_of(taken), describe(taken)));
  Layers innermost;
  for (const Node* version : versions) innermost.push_back(&version->innermost());
  Node merged = *versions[taken];
  merged.innermost() = merge_entry(innermost, resolver);
  return merged;
}

Node merge_entry(const Layers& versions, const Resolver& outer) {
  Layers layers;
  std::vector<std::size_t> changed;
  for (std::size_t version = 0; version < versions.size(); ++version) {
    if (version > 0 && same_bytes(own_bytes(*versions[version]), own_bytes(*versions[0]))) continue;
    changed.push_back(version);
    layers.push_back(versions[version]);
  }
  if (std::all_of(layers.begin() + 1, layers.end(), [&](const Node* layer) {
        return same_bytes(own_bytes(*layer), own_bytes(*layers.back()));
      })) {
    return *layers.back();
  }
  const Resolver resolver = outer.among(changed);
  const auto whole = [&](std::string_view reason) {
    return *layers[choose_whole(layers, reason, resolver)];
  };
  bool rewrapped = false;
  for (std::size_t version = 0; version < layers.size(); ++version) {
    const Node& layer = *layers[version];
    if (const Refusal* refusal = refusal_of(layer)) {
      return whole(fmt::format("that of {} is refused by {}, so it has no rows ({})",
                               resolver.name_of(version), refusal->rule, refusal->message));
    }
    if (holds_still_compressed(layer))
      return whole("a member is compressed by a method that is not read");
    if (layer.innermost().format != layers[0]->innermost().format)
      return whole("a side gives it another format");
    rewrapped = rewrapped || wrapping_of(layer) != wrapping_of(*layers[0]);
  }
  if (rewrapped) return merge_rewrapped(layers, resolver);
  if (layers[0]->carried()) return whole("it is of no known format");
  return merge_layer(layers, resolver);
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

std::size_t choose_whole(const Layers& entries, std::string_view reason, const Resolver& resolver) {
  const auto describe = [&](std::size_t version) {
    return describe_changes(compare_trees(*entries[0], *entries[version]).changes);
  };
  return resolver.choose_changed(
      [&](std::size_t one, std::size_t other) {
        return same_bytes(own_bytes(*entries[one]), own_bytes(*entries[other]));
      },
      [&] {
        return Conflict{"", "", fmt::format("it can only be taken whole: {}", reason), describe};
      });
}

Node merge_trees(const Layers& roots, const Resolver& resolver) {
  Node root = merge_entry(roots, resolver);
  root.entry.clear();
  root.layer = 0;
  finish(root);
  return root;
}

}  // namespace tor::merging
