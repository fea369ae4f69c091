#include "harness/diff/compare_trees.hpp"

#include <fmt/format.h>

#include <array>

#include "codec/base/text.hpp"
#include "codec/core/format.hpp"
#include "codec/core/members.hpp"
#include "harness/diff/align.hpp"
#include "harness/diff/numbering.hpp"

namespace tor {
namespace {

/// The layers that share an entry's name, the outermost first.
std::vector<const Node*> chain_of(const Node& entry) {
  std::vector<const Node*> chain{&entry};
  while (chain.back() != &entry.innermost()) chain.push_back(&chain.back()->children.front());
  return chain;
}

std::string formats_of(const std::vector<const Node*>& chain) {
  std::vector<std::string> names;
  names.reserve(chain.size());
  for (const Node* node : chain)
    names.emplace_back(node->carried() ? "unknown data" : node->format->name());
  return join(names, " > ");
}

std::set<std::string_view> labels_in(const Node& container) {
  std::set<std::string_view> labels;
  for (const Node& child : container.children) {
    if (!child.label.empty()) labels.insert(child.label);
  }
  return labels;
}

/// For each entry of a container, a number for its bytes, then hashes of less and less about it.
/// One whose name `other` has too is not taken for an edit of an entry of another name.
std::vector<std::vector<std::uint64_t>> entry_hashes(const Node& container, const Node& other,
                                                     Numbering<ByteSpan>& contents) {
  const std::hash<std::string_view> hash;
  std::vector<std::vector<std::uint64_t>> hashes(4);
  const std::set<std::string_view> theirs = labels_in(other);
  for (const Node& child : container.children) {
    const std::uint64_t label = mix_hash(hash(child.label), child.id.value_or(0));
    hashes[0].push_back(
        contents.number_of(child.consumed(), hash(as_text(child.consumed())),
                           [](ByteSpan a, ByteSpan b) { return same_bytes(a, b); }));
    hashes[1].push_back(mix_hash(label, hash(child.innermost().format->name())));
    const std::uint64_t shared = theirs.contains(child.label) ? hash(child.label) : 0;
    hashes[2].push_back(mix_hash(shared, hash(child.innermost().format->name())));
    hashes[3].push_back(shared);
  }
  return hashes;
}

/// An entry is found by its id or name, so those are more than packing.
bool same_names(const Node& a, const Node& b) {
  return std::ranges::equal(a.children, b.children, [](const Node& one, const Node& other) {
    return !one.index || (one.id == other.id && one.label == other.label);
  });
}

/// Each entry that went from one place and came in another, by either version. It is known by its
/// name and id, or if it has neither by its bytes, which no other such entry may have.
std::map<const Node*, const Node*> moves_among(const std::vector<Pairing>& pairs, const Node& a,
                                               const Node& b) {
  using Identity = std::tuple<std::string_view, std::optional<std::uint64_t>, std::string_view>;
  std::map<Identity, std::array<std::vector<const Node*>, 2>> lone;
  for (const auto [left, right] : pairs) {
    if (left != Pairing::none && right != Pairing::none) continue;
    const Node& entry = left != Pairing::none ? a.children[left] : b.children[right];
    const std::string_view bytes =
        entry.label.empty() && !entry.id ? as_text(entry.consumed()) : "";
    lone[{entry.label, entry.id, bytes}][left != Pairing::none ? 0 : 1].push_back(&entry);
  }
  std::map<const Node*, const Node*> moves;
  for (const auto& [identity, sides] : lone) {
    if (sides[0].size() != 1 || sides[1].size() != 1) continue;
    moves[sides[0][0]] = sides[1][0];
    moves[sides[1][0]] = sides[0][0];
  }
  return moves;
}

class TreeComparison {
 public:
  void compare_entries(const Node& a, const Node& b) {
    if (same_bytes(a.source, b.source)) return;
    std::vector<const Node*> left = chain_of(a);
    std::vector<const Node*> right = chain_of(b);
    // A ZIP of one member is a wrapper, but is an archive beside one that has more or none.
    const std::size_t shared = std::min(left.size(), right.size());
    const Format* const last = left[shared - 1]->format;
    if (last == right[shared - 1]->format && lists_members(*last) &&
        left[shared - 1]->refusals.empty() && right[shared - 1]->refusals.empty()) {
      left.resize(shared);
      right.resize(shared);
    }
    if (left.back()->format != right.back()->format) {
      result.content_differs = true;
      add(a, "format", fmt::format("{} -> {}", formats_of(left), formats_of(right)));
      report_refusals(*left.back(), *right.back());
      return;
    }
    compare_layers(*left.back(), *right.back(), false);
    if (formats_of(left) != formats_of(right)) {
      result.packing.insert("wrappers");
      add(a, "wrappers", fmt::format("{} -> {}", formats_of(left), formats_of(right)));
      return;
    }
    for (std::size_t layer = left.size() - 1; layer-- > 0;)
      compare_layers(*left[layer], *right[layer], true);
  }

  TreeDifference result;

 private:
  void add(const Node& node, std::string field, std::string message) {
    result.changes.add(
        [&] { return Change{node.entry, "", std::move(field), std::move(message)}; });
  }

  bool report_refusals(const Node& a, const Node& b) {
    for (const Node* node : {&a, &b}) {
      if (node->refusals.empty()) continue;
      const Refusal& refusal = node->refusals.front();
      add(a, "",
          fmt::format("the {} is refused, so its rows cannot be compared: {} at offset {}, {}: {}",
                      node == &a ? "first" : "second", refusal.rule, refusal.offset, refusal.field,
                      refusal.message));
    }
    return !a.refusals.empty() || !b.refusals.empty();
  }

  void compare_layers(const Node& a, const Node& b, bool wrapper) {
    if (same_bytes(a.source, b.source)) return;
    const std::size_t before = result.changes.count();
    if (!a.refusals.empty() || !b.refusals.empty()) {
      compare_bytes(a, a.source, b, b.source, "", result.changes);
      report_refusals(a, b);
      result.content_differs = true;
      return;
    }
    const std::size_t layer = result.layers.size();
    result.layers.push_back({{&a, &b}});
    Turnover turnover = wrapper ? Turnover() : compare_children(a, b);
    // A container has a row for each entry, so one that came or went is already reported.
    const bool packs = a.format->is_container() && !has_nested_rows(a);
    if (!turnover.any || !packs) {
      const std::size_t inner = result.changes.count();
      if (const Turnover of_rows = compare_tables(a, b, result.changes); of_rows.any)
        turnover = of_rows;
      if (compare_carried(a, b, a.carried(), result.changes)) result.packing.insert("padding");
      if (result.changes.count() > inner && (!packs || !same_names(a, b)))
        result.content_differs = true;
      if (result.changes.count() > inner && packs) {
        result.container_fields.insert(fmt::format("{} fields", a.format->name()));
      }
    }
    result.layers[layer].turnover = turnover;
    compare_packing(a, b);
    const bool unexplained = !wrapper && a.children.empty() && result.changes.count() == before &&
                             result.packing.empty() && !same_bytes(a.consumed(), b.consumed());
    if (unexplained) {
      compare_bytes(a, a.consumed(), b, b.consumed(), "", result.changes);
      result.content_differs = true;
    }
  }

  Turnover compare_children(const Node& a, const Node& b) {
    Turnover turnover;
    Numbering<ByteSpan> contents;
    const std::vector<Pairing> pairs =
        pair_up(entry_hashes(a, b, contents), entry_hashes(b, a, contents));
    const std::map<const Node*, const Node*> moves = moves_among(pairs, a, b);
    for (const auto [left, right] : pairs) {
      if (left != Pairing::none && right != Pairing::none) {
        compare_entries(a.children[left], b.children[right]);
        continue;
      }
      const Node& lone = left != Pairing::none ? a.children[left] : b.children[right];
      ++(left != Pairing::none ? turnover.removed : turnover.inserted);
      turnover.any = result.content_differs = true;
      const std::string label = lone.label.empty() ? "" : '"' + lone.label + "\", ";
      const auto move = moves.find(&lone);
      if (move == moves.end()) {
        add(lone, "",
            fmt::format("{} entry ({}{}, {})", left != Pairing::none ? "removed" : "inserted",
                        label, formats_of(chain_of(lone)), counted(lone.length, "byte")));
      } else if (left != Pairing::none) {
        add(lone, "",
            fmt::format("moved entry ({}now #{})", label, move->second->index.value_or(0)));
        compare_entries(lone, *move->second);
      }
    }
    return turnover;
  }

  void compare_packing(const Node& a, const Node& b) {
    for (const auto& [one, other] : {std::pair(&a, &b), std::pair(&b, &a)}) {
      for (const auto& [name, kept] : one->content.kept) {
        const auto match = other->content.kept.find(name);
        const bool lone = match == other->content.kept.end();
        if (name.kind == KeptKind::carried ||
            (!lone && same_bytes(kept.bytes, match->second.bytes)))
          continue;
        if (name.kind == KeptKind::note) {
          result.packing.insert(
              fmt::format("padding or layout ({} {})", a.format->name(), name.name));
        } else if (lone || same_bytes(*kept.payload, *match->second.payload)) {
          result.packing.insert("compression");
        }
      }
    }
  }
};

}  // namespace

TreeDifference compare_trees(const Node& a, const Node& b) {
  TreeComparison comparison;
  comparison.compare_entries(a, b);
  return std::move(comparison.result);
}

}  // namespace tor
