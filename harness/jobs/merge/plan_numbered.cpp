#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/jobs/merge/list_plan.hpp"

namespace tor::merging {
namespace {

class NumberedPlanner {
 public:
  NumberedPlanner(const ListVersions& lists, std::vector<MatchedSide>& sides,
                  const Resolver& resolver, ListPlan& plan)
      : lists_(lists), sides_(sides), resolver_(resolver), plan_(plan), shapers_(plan.reshapers) {}

  void run() {
    settle_shape();
    if (lists_.rules().by_number) settle_renumbering();
    for (std::size_t item = 0; item < lists_.size(0); ++item) settle_doubt(item);
    if (shapers_.empty()) {
      for (std::size_t item = 0; item < lists_.size(0); ++item) plan_.add_base_item(item, sides_);
      return;
    }
    const std::vector<std::size_t>& in_base = side(shapers_.front()).in_base;
    for (std::size_t at = 0; at < in_base.size(); ++at) {
      if (in_base[at] != none) {
        plan_.add_base_item(in_base[at], sides_);
        continue;
      }
      const std::span<std::size_t> slot = plan_.add();
      for (const std::size_t version : shapers_) slot[version] = at;
    }
  }

 private:
  MatchedSide& side(std::size_t version) const { return side_of(sides_, version); }
  bool is_shaper(std::size_t version) const { return std::ranges::count(shapers_, version) > 0; }

  /// Whether two sides surely add the same items, and keep the same ones at the same places.
  bool same_shape(std::size_t one, std::size_t other) const {
    const std::vector<std::size_t>& in_base = side(one).in_base;
    if (in_base != side(other).in_base) return false;
    for (const std::size_t version : {one, other}) {
      if (std::ranges::count(side(version).doubtful, true) > 0) return lists_.same(one, other);
    }
    for (std::size_t at = 0; at < in_base.size(); ++at) {
      if (in_base[at] == none && lists_.content(one, at) != lists_.content(other, at)) return false;
    }
    return true;
  }

  /// Leaves out what a side adds, removes and moves. Its edits stay, where it is sure of the item.
  void drop_shape_of(std::size_t version) {
    std::erase(shapers_, version);
    MatchedSide& loser = side(version);
    for (std::size_t item = 0; item < lists_.size(0); ++item) {
      if (!loser.is_sure_of(item)) loser.overruled[item] = true;
    }
  }

  Conflict of_list(std::string message) const {
    return {lists_.name(), "", std::move(message),
            [this](std::size_t version) { return lists_.changes(version); }};
  }

  void settle_shape() {
    const auto same = [&](std::size_t one, std::size_t other) { return same_shape(one, other); };
    const std::size_t taken = resolver_.choose(shapers_, same, [&] {
      return of_list(fmt::format("each side adds, removes or moves some {}, and {}", lists_.unit(),
                                 lists_.rules().by_number ? "they may be referred to by number"
                                                          : "only one can be followed"));
    });
    for (const std::size_t version : plan_.reshapers) {
      if (!same_shape(taken, version)) drop_shape_of(version);
    }
  }

  /// A cell that a side edited may hold the number that an item had in the base.
  void settle_renumbering() {
    if (shapers_.empty() || !side(shapers_.front()).renumbers) return;
    std::vector<std::size_t> involved;
    for (const MatchedSide& one : sides_) {
      const bool reshapes = std::ranges::count(plan_.reshapers, one.version) > 0;
      if (reshapes ? is_shaper(one.version) : lists_.may_depend_on_places(one.version, 0))
        involved.push_back(one.version);
    }
    if (involved.size() == shapers_.size()) return;
    const std::size_t taken = resolver_.conflict(
        involved, of_list(fmt::format("one side seems to give some {} another number, and another "
                                      "side's change may refer to it by the old one",
                                      lists_.unit())));
    while (!shapers_.empty() && !is_shaper(taken)) drop_shape_of(shapers_.back());
  }

  /// A change can follow its item only if every other side is sure where that is.
  void settle_doubt(std::size_t item) {
    const auto is_unsure = [&](const MatchedSide& one) {
      return !one.overruled[item] && !one.is_sure_of(item);
    };
    if (std::ranges::none_of(sides_, is_unsure)) return;
    std::vector<std::size_t> changers;
    for (const MatchedSide& one : sides_) {
      if (is_unsure(one) ||
          (!one.overruled[item] && content_in(one, item) != lists_.content(0, item)))
        changers.push_back(one.version);
    }
    const auto same = [&](std::size_t one, std::size_t other) {
      return same_change(side(one), side(other), item);
    };
    const std::size_t taken = resolver_.choose(changers, same, [&] {
      return Conflict{lists_.name(0, item), "", "one side changes what another removes or moves",
                      [&](std::size_t version) { return describe(side(version), item); }};
    });
    for (const std::size_t version : changers) {
      MatchedSide& loser = side(version);
      if (same(taken, version) || (loser.is_sure_of(item) && side(taken).is_sure_of(item)))
        continue;
      // Half of a swap would leave one item twice.
      if (!loser.is_sure_of(item)) {
        resolver_.warn(
            lists_.name(),
            fmt::format("to keep {}, all that {} may have added, removed or moved here is left out",
                        lists_.name(0, item), resolver_.name_of(version)));
        drop_shape_of(version);
      }
      loser.overruled[item] = true;
    }
  }

  std::uint32_t content_in(const MatchedSide& one, std::size_t item) const {
    return lists_.content(one.version, one.in_side[item]);
  }

  /// Sides that each removed one of two equal items may have meant different ones. That is taken
  /// for one change only if their lists are the same.
  bool same_change(const MatchedSide& one, const MatchedSide& other, std::size_t item) {
    if (one.doubtful[item] || other.doubtful[item]) {
      const auto [known, added] = same_lists_.try_emplace({one.version, other.version});
      if (added) known->second = lists_.same(one.version, other.version);
      return known->second;
    }
    if (one.in_side[item] == none || other.in_side[item] == none)
      return one.in_side[item] == other.in_side[item];
    return content_in(one, item) == content_in(other, item);
  }

  std::string describe(const MatchedSide& one, std::size_t item) const {
    if (one.is_sure_of(item)) return lists_.edit(item, one.version, one.in_side[item]);
    return one.doubtful[item] ? describe_doubt(lists_, one, item) : "removes it";
  }

  const ListVersions& lists_;
  std::vector<MatchedSide>& sides_;
  const Resolver& resolver_;
  ListPlan& plan_;
  std::vector<std::size_t> shapers_;  ///< The sides whose additions, removals and order it has.
  std::map<std::pair<std::size_t, std::size_t>, bool> same_lists_;
};

}  // namespace

void plan_numbered(const ListVersions& lists, std::vector<MatchedSide>& sides,
                   const Resolver& resolver, ListPlan& plan) {
  NumberedPlanner(lists, sides, resolver, plan).run();
}

}  // namespace tor::merging
