#include "harness/jobs/merge/side_notes.hpp"

#include <algorithm>
#include <numeric>
#include <set>

namespace tor::merging {

SideNotes::SideNotes(const Node& merged, const Layers& roots) {
  std::vector<std::set<std::pair<std::string_view, std::string_view>>> held(roots.size());
  for (std::size_t version = 0; version < roots.size(); ++version) {
    walk(*roots[version], [&](const Node& node, const Node*) {
      for (const auto& [name, kept] : node.content.kept) {
        if (node.is_layout_note(name, kept)) held[version].emplace(name.name, as_text(kept.bytes));
      }
    });
  }
  walk(merged, [&](const Node& node, const Node*) {
    for (const auto& [name, kept] : node.content.kept) {
      if (!node.is_layout_note(name, kept)) continue;
      Notes& notes = notes_[{node.entry, node.layer, name.name}];
      ++notes.count;
      notes.brought_by.resize(roots.size());
      const std::pair<std::string_view, std::string_view> note(name.name, as_text(kept.bytes));
      for (std::size_t side = 1; side < roots.size() && !held[0].contains(note); ++side)
        notes.brought_by[side] = notes.brought_by[side] || held[side].contains(note);
    }
  });
}

void SideNotes::require_in(const Node& built, const Resolver& resolver) const {
  for (const auto& named : notes_) {
    const std::string& entry = std::get<0>(named.first);
    const std::string& name = std::get<2>(named.first);
    const std::vector<bool>& brought_by = named.second.brought_by;
    if (std::ranges::count(brought_by, true) == 0) continue;
    const auto& kept = built.find(entry, std::get<1>(named.first))->content.kept;
    const std::size_t count = std::distance(kept.lower_bound({KeptKind::note, name}),
                                            kept.upper_bound({KeptKind::note, name, UINT64_MAX}));
    if (count >= named.second.count) continue;
    std::vector<std::size_t> versions(brought_by.size());
    std::iota(versions.begin(), versions.end(), 0);
    resolver.among(versions, entry)
        .conflict(
            {versions.begin() + 1, versions.end()},
            {"", name,
             "the layout note does not fit the merged rows, which can only have the stock layout",
             [&](std::size_t side) {
               return brought_by[side] ? "has the note" : "changes the file without it";
             }});
  }
}

}  // namespace tor::merging
