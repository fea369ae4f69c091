#include "harness/jobs/merge/list_plan.hpp"

#include <algorithm>

namespace tor::merging {

void ListPlan::add_base_item(std::size_t item, const std::vector<MatchedSide>& sides) {
  const std::span<std::size_t> slot = add();
  slot[0] = item;
  for (const MatchedSide& side : sides) {
    if (!side.overruled[item]) slot[side.version] = side.in_side[item];
  }
}

bool ListPlan::has_shape_of(const ListVersions& lists, std::size_t version) const {
  for (std::size_t at = 0; at < size(); ++at) {
    if ((*this)[at][version] != at) return false;
  }
  return lists.size(version) == size();
}

MatchedSide& side_of(std::vector<MatchedSide>& sides, std::size_t version) {
  return *std::ranges::find(sides, version, &MatchedSide::version);
}

std::string describe_doubt(const ListVersions& lists, const MatchedSide& side, std::size_t item) {
  const std::size_t own = side.in_side[item];
  const bool edited = own != none && lists.content(side.version, own) != lists.content(0, item);
  return edited && lists.size(0) == lists.size(side.version)
             ? "may have moved it, or changes it: " + lists.edit(item, side.version, own)
             : "may have moved, copied or removed it, as it " + lists.changes(side.version);
}

ListPlan plan_list(const ListVersions& lists, const Resolver& resolver) {
  ListPlan plan(lists.version_count());
  std::vector<std::size_t> versions;
  for (std::size_t version = 0; version < lists.version_count(); ++version) {
    if (lists.has(version)) versions.push_back(version);
  }
  const std::size_t first = versions.front();
  // A lone item of a parallel list or a header is the same item in every version.
  const bool alike = std::ranges::all_of(versions, [&](std::size_t version) {
    return lists.same(first, version) ||
           (!lists.rules().has_keys && lists.size(first) == 1 && lists.size(version) == 1);
  });
  if (alike) {
    for (std::size_t item = 0; item < lists.size(first); ++item) {
      const std::span<std::size_t> slot = plan.add();
      for (const std::size_t version : versions) slot[version] = item;
    }
    return plan;
  }
  std::vector<MatchedSide> sides = match_sides(lists);
  for (const MatchedSide& side : sides) {
    if (side.renumbers || side.in_base.size() != side.in_side.size() ||
        std::ranges::count(side.in_base, none) > 0) {
      plan.reshapers.push_back(side.version);
    }
  }
  const bool keyed =
      lists.rules().by_key && std::ranges::all_of(sides, &MatchedSide::keys_tell_apart);
  (keyed ? plan_keyed : plan_numbered)(lists, sides, resolver, plan);
  return plan;
}

}  // namespace tor::merging
