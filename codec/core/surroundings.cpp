#include "codec/core/surroundings.hpp"

#include <fmt/format.h>

#include "codec/core/finding_log.hpp"

namespace tor {
namespace {

using Visit = std::function<void(const Surroundings&)>;
using MemberVisit = std::function<void(const Node&)>;

void walk_among(const Node& node, const std::vector<const Node*>& siblings, const Neighbours& files,
                const Visit& visit, const MemberVisit& visit_member) {
  visit({node, siblings, files});
  std::vector<const Node*> entries;
  for (const Node& child : node.children) {
    if (child.index && child.path.empty()) entries.push_back(&child.innermost());
  }
  for (const Node& child : node.children) {
    if (!child.path.empty()) {
      visit_member(child);
    } else if (child.index) {
      walk_among(child, entries, Neighbours(), visit, visit_member);
    } else {
      walk_among(child, siblings, files, visit, visit_member);
    }
  }
}

void lint_entry(Surroundings around, FindingLog& log) {
  const Node& node = around.node;
  if (!node.refusals.empty()) return;
  for (const auto& kept : node.content.kept) {
    const KeptName& name = kept.first;
    if (!node.is_layout_note(name, kept.second)) continue;
    log.add(
        node.entry, fmt::format("{}.layout", node.format->name()), false,
        [&] {
          return node.children.size() > 1 ? fmt::format("{} {}", name.name, name.index) : name.name;
        },
        [] { return "departs from the stock layout; tor build --normalize writes that"; });
  }
  around.log = &log;
  for (Finding& finding : node.format->lint(around)) log.add({node.entry, std::move(finding)});
}

}  // namespace

void walk_surroundings(const Node& root, const Neighbours& files, const Visit& visit) {
  walk_among(root, {&root.innermost()}, files, visit,
             [&](const Node& member) { walk_surroundings(member, Neighbours(), visit); });
}

void lint_file(const Node& file, const Neighbours& files, FindingLog& log, std::string_view only,
               const Game* game) {
  const auto visit = [&](Surroundings around) {
    around.game = game;
    if (is_within_entry(around.node.entry, only)) lint_entry(around, log);
  };
  walk_among(file, {&file.innermost()}, files, visit, [](const Node&) {});
}

std::vector<EntryFinding> lint(const Node& root, const Neighbours& files) {
  FindingLog log;
  walk_surroundings(root, files, [&](const Surroundings& around) { lint_entry(around, log); });
  return log.finish();
}

}  // namespace tor
