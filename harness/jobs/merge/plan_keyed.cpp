#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <unordered_map>

#include "harness/jobs/merge/list_plan.hpp"

namespace tor::merging {
namespace {

/// What one side adds.
struct Additions {
  /// By the base's item that the side lacks: the addition that took its place.
  std::unordered_map<std::size_t, std::size_t> successors;

  /// By the side's item. Sides that add the same item give it one number. `none` if it is not
  /// added, as after losing a conflict.
  std::vector<std::size_t> numbers;
};

/// Some items of each of some versions.
using Runs = std::map<std::size_t, std::vector<std::size_t>>;

class KeyedPlanner {
 public:
  KeyedPlanner(const ListVersions& lists, std::vector<MatchedSide>& sides, const Resolver& resolver,
               ListPlan& plan)
      : lists_(lists),
        sides_(sides),
        resolver_(resolver),
        plan_(plan),
        additions_(lists.version_count()),
        removed_(lists.size(0)) {}

  void run() {
    std::map<std::uint32_t, Runs> by_key;
    for (const MatchedSide& side : sides_) {
      find_successors(side);
      additions_[side.version].numbers.assign(side.in_base.size(), none);
      for (std::size_t at = 0; at < side.in_base.size(); ++at) {
        if (side.in_base[at] == none) by_key[side.keys[at]][side.version].push_back(at);
      }
    }
    for (const auto& added : by_key) settle_addition(added.second);
    for (std::size_t item = 0; item < lists_.size(0); ++item) settle_removal(item);

    // An addition follows the item that it followed in its side.
    std::unordered_map<std::size_t, Runs> following;
    for (const MatchedSide& side : sides_) {
      for (std::size_t at = 0, after = none; at < side.in_base.size(); ++at) {
        if (side.in_base[at] != none && !removed_[side.in_base[at]]) after = side.in_base[at];
        if (additions_[side.version].numbers[at] != none)
          following[after][side.version].push_back(at);
      }
    }
    add_in_turn(following[none]);
    for (const std::size_t item : settle_order()) {
      plan_.add_base_item(item, sides_);
      if (const auto runs = following.find(item); runs != following.end())
        add_in_turn(runs->second);
    }
  }

 private:
  /// A successor has the same body under another key, or else lies alone at the same place.
  void find_successors(const MatchedSide& side) {
    std::array<std::unordered_map<std::uint64_t, std::size_t>, 2> lone;
    const auto marks = [&](std::size_t version, std::size_t item, std::size_t after) {
      return std::array<std::uint64_t, 2>{lists_.body_hash(version, item), after};
    };
    for (std::size_t at = 0, after = none; at < side.in_base.size(); ++at) {
      if (side.in_base[at] != none) after = side.in_base[at];
      for (std::size_t way = 0; side.in_base[at] == none && way < lone.size(); ++way) {
        const auto [known, added] = lone[way].try_emplace(marks(side.version, at, after)[way], at);
        if (!added) known->second = none;
      }
    }
    auto& successors = additions_[side.version].successors;
    std::vector<bool> taken(side.in_base.size());
    for (std::size_t way = 0; way < lone.size(); ++way) {
      for (std::size_t item = 0, after = none; item < side.in_side.size(); ++item) {
        if (side.in_side[item] != none) after = item;
        if (side.in_side[item] != none || successors.contains(item)) continue;
        const auto found = lone[way].find(marks(0, item, after)[way]);
        if (found == lone[way].end() || found->second == none || taken[found->second]) continue;
        successors[item] = found->second;
        taken[found->second] = true;
      }
    }
  }

  /// For the items that sides add under one key.
  void settle_addition(const Runs& runs) {
    std::vector<std::size_t> adders;
    adders.reserve(runs.size());
    for (const auto& run : runs) adders.push_back(run.first);
    const auto same = [&](std::size_t one, std::size_t other) {
      return std::ranges::equal(runs.at(one), runs.at(other), [&](std::size_t a, std::size_t b) {
        return lists_.content(one, a) == lists_.content(other, b);
      });
    };
    const auto describe = [&](std::size_t version) {
      const std::vector<std::size_t>& items = runs.at(version);
      return fmt::format("adds it ({}){}", lists_.summary(version, items.front()),
                         items.size() > 1 ? fmt::format(" and {} more", items.size() - 1) : "");
    };
    const std::size_t taken = resolver_.choose(adders, same, [&] {
      return Conflict{lists_.name(adders.front(), runs.begin()->second.front()), "",
                      "added differently", describe};
    });
    for (const auto& [version, items] : runs) {
      if (!same(taken, version)) continue;
      std::size_t number = placed_.size();
      for (const std::size_t item : items) additions_[version].numbers[item] = number++;
    }
    placed_.resize(placed_.size() + runs.at(taken).size());
  }

  std::size_t successor_of(const MatchedSide& side, std::size_t item) const {
    const auto& successors = additions_[side.version].successors;
    const auto found = successors.find(item);
    return found == successors.end() ? none : found->second;
  }

  /// What stands in a side for an item of the base.
  std::optional<std::uint32_t> content_for(const MatchedSide& side, std::size_t item) const {
    const std::size_t own =
        side.in_side[item] != none ? side.in_side[item] : successor_of(side, item);
    return own == none ? std::nullopt : std::optional(lists_.content(side.version, own));
  }

  std::string describe(const MatchedSide& side, std::size_t item) const {
    if (side.doubtful[item]) return describe_doubt(lists_, side, item);
    if (side.in_side[item] != none) return lists_.edit(item, side.version, side.in_side[item]);
    const std::size_t successor = successor_of(side, item);
    if (successor == none) return "removes it";
    return fmt::format("replaces it with {} ({})", lists_.name(side.version, successor),
                       lists_.summary(side.version, successor));
  }

  void settle_removal(std::size_t item) {
    if (std::ranges::all_of(sides_, [&](const auto& side) { return side.is_sure_of(item); }))
      return;
    std::vector<std::size_t> changers;
    for (const MatchedSide& side : sides_) {
      const std::size_t successor = successor_of(side, item);
      // If its new key went to another side, it keeps the old one.
      const bool key_lost = successor != none &&
                            additions_[side.version].numbers[successor] == none &&
                            lists_.body_hash(side.version, successor) == lists_.body_hash(0, item);
      if (!key_lost &&
          (side.in_side[item] == none || content_for(side, item) != lists_.content(0, item)))
        changers.push_back(side.version);
    }
    const auto same = [&](std::size_t one, std::size_t other) {
      return content_for(side_of(sides_, one), item) == content_for(side_of(sides_, other), item);
    };
    const auto is_sure = [&](std::size_t one) { return side_of(sides_, one).is_sure_of(item); };
    if (std::ranges::all_of(changers, is_sure)) return;
    const std::size_t taken = resolver_.choose(changers, same, [&] {
      return Conflict{lists_.name(0, item), "", "one side changes what another removes or moves",
                      [&](std::size_t one) { return describe(side_of(sides_, one), item); }};
    });
    removed_[item] = side_of(sides_, taken).in_side[item] == none;
    for (const std::size_t version : changers) {
      if (same(taken, version) || (is_sure(taken) && is_sure(version))) continue;
      MatchedSide& loser = side_of(sides_, version);
      loser.overruled[item] = true;
      if (const std::size_t successor = successor_of(loser, item); successor != none)
        additions_[version].numbers[successor] = none;
    }
  }

  /// The base's items that stay, as a side orders them. One that it lacks follows the one before.
  std::vector<std::size_t> order_of(const MatchedSide& side, std::vector<std::size_t> items) const {
    std::vector<std::size_t> places(lists_.size(0));
    std::size_t place = 0;
    for (const std::size_t item : items)
      places[item] = place = side.in_side[item] != none ? side.in_side[item] + 1 : place;
    std::ranges::stable_sort(items, {}, [&](std::size_t item) { return places[item]; });
    return items;
  }

  std::vector<std::size_t> settle_order() {
    std::vector<std::vector<std::size_t>> orders(lists_.version_count());
    for (std::size_t item = 0; item < lists_.size(0); ++item) {
      if (!removed_[item]) orders[0].push_back(item);
    }
    std::vector<std::size_t> movers;
    for (const MatchedSide& side : sides_) {
      orders[side.version] = order_of(side, orders[0]);
      if (orders[side.version] != orders[0]) movers.push_back(side.version);
    }
    const auto same = [&](std::size_t one, std::size_t other) {
      return orders[one] == orders[other];
    };
    const auto describe = [&](std::size_t version) {
      const auto [own, before] = std::ranges::mismatch(orders[version], orders[0]);
      return fmt::format("puts {} before {}", lists_.name(0, *own), lists_.name(0, *before));
    };
    return orders[resolver_.choose(movers, same, [&] {
      return Conflict{lists_.name(), "", "put in different orders", describe};
    })];
  }

  /// Each side's additions keep their order. Between sides the lower key goes first, so that the
  /// order of the sides does not count.
  void add_in_turn(Runs& runs) {
    for (auto& run : runs) std::ranges::reverse(run.second);
    while (!runs.empty()) {
      const auto run = std::ranges::min_element(runs, {}, [&](const auto& one) {
        return std::pair(lists_.key_cells(one.first, one.second.back()),
                         additions_[one.first].numbers[one.second.back()]);
      });
      auto& [version, items] = *run;
      if (const std::size_t number = additions_[version].numbers[items.back()]; !placed_[number]) {
        placed_[number] = true;
        plan_.add()[version] = items.back();
      }
      items.pop_back();
      if (items.empty()) runs.erase(run);
    }
  }

  const ListVersions& lists_;
  std::vector<MatchedSide>& sides_;
  const Resolver& resolver_;
  ListPlan& plan_;
  std::vector<Additions> additions_;  ///< By version.
  std::vector<bool> removed_;         ///< By the base's item.
  std::vector<bool> placed_;          ///< By the number of an addition.
};

}  // namespace

void plan_keyed(const ListVersions& lists, std::vector<MatchedSide>& sides,
                const Resolver& resolver, ListPlan& plan) {
  KeyedPlanner(lists, sides, resolver, plan).run();
}

}  // namespace tor::merging
