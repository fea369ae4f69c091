#include "codec/core/surroundings.hpp"

#include <fmt/core.h>

namespace tor {
namespace {

void walk_among(const Node& node, const std::vector<const Node*>& siblings, const Neighbours& files,
                const std::function<void(const Surroundings&)>& visit) {
  visit({node, siblings, files});
  if (node.children.empty()) return;
  if (!node.children.front().index) {
    walk_among(node.children.front(), siblings, files, visit);
    return;
  }
  std::vector<const Node*> entries;
  entries.reserve(node.children.size());
  for (const Node& child : node.children) entries.push_back(&child.innermost());
  for (const Node& child : node.children) walk_among(child, entries, Neighbours(), visit);
}

}  // namespace

void walk_surroundings(const Node& root, const Neighbours& files,
                       const std::function<void(const Surroundings&)>& visit) {
  walk_among(root, {&root.innermost()}, files, visit);
}

std::vector<EntryFinding> lint(const Node& root, const Neighbours& files) {
  std::vector<EntryFinding> findings;
  walk_surroundings(root, files, [&](const Surroundings& around) {
    const Node& node = around.node;
    if (!node.refusals.empty()) return;
    for (const auto& [name, kept] : node.content.kept) {
      if (!around.node.is_layout_note(name, kept)) continue;
      const std::string place =
          node.children.size() > 1 ? fmt::format("{} {}", name.name, name.index) : name.name;
      findings.push_back({node.entry,
                          {fmt::format("{}.layout", node.format->name()), false, place,
                           "departs from the stock layout; tor build --normalize writes that"}});
    }
    for (Finding& finding : node.format->lint(around)) {
      findings.push_back({node.entry, std::move(finding)});
    }
  });
  return findings;
}

}  // namespace tor
