#include <fmt/core.h>

#include "codec/base/text.hpp"
#include "codec/core/table.hpp"
#include "harness/jobs/merge/list_plan.hpp"

namespace tor::merging {
namespace {

/// One side's list, set against the base's.
struct KeyedSide {
  std::size_t version = 0;
  const Items* items = nullptr;
  std::vector<std::size_t> in_side;
  std::vector<std::size_t> in_base;
  std::vector<std::size_t> successors;  ///< Of the base's that it lacks: what took its place.
  std::vector<bool> dropped;            ///< Of its own: an addition that lost a conflict.
  std::vector<std::size_t> twins;       ///< Of its own: numbers an addition across the sides.
};

class KeyedPlanner {
 public:
  KeyedPlanner(const Lists& lists, const Court& court)
      : lists_(lists),
        court_(court),
        base_(*lists.versions[0]),
        plan_(lists.versions.size()),
        removed_(base_.size()) {
    for (std::size_t version = 1; version < lists.versions.size(); ++version) {
      if (lists.versions[version]) sides_.push_back(read_side(version));
    }
  }

  ListPlan run() {
    settle_additions();
    for (std::size_t item = 0; item < base_.size(); ++item) settle_removal(item);
    const std::vector<std::size_t> order = settle_order();
    gather_additions();
    add_after(none);
    for (const std::size_t item : order) {
      const std::span<std::size_t> slot = plan_.add();
      slot[0] = item;
      for (const KeyedSide& side : sides_) slot[side.version] = side.in_side[item];
      add_after(item);
    }
    return std::move(plan_);
  }

 private:
  /// What one side adds, in its order.
  struct Run {
    const KeyedSide* side = nullptr;
    std::vector<std::size_t> items;
    std::size_t next = 0;
  };

  static void extend(std::vector<Run>& runs, const KeyedSide& side, std::size_t item) {
    if (runs.empty() || runs.back().side != &side) runs.push_back({&side});
    runs.back().items.push_back(item);
  }

  KeyedSide read_side(std::size_t version) const {
    const Items& items = *lists_.versions[version];
    const Matching matching = match_by_key(base_, items);
    KeyedSide side{version,
                   &items,
                   matching.in_side,
                   inverse_of(matching, items.size()),
                   std::vector(base_.size(), none),
                   std::vector<bool>(items.size()),
                   std::vector(items.size(), none)};
    // A successor has the same body under another key, or else lies alone at the same place.
    Occurrences bodies;
    Occurrences arrivals;
    for (std::size_t at = 0, after = none; at < items.size(); ++at) {
      if (side.in_base[at] != none) {
        after = side.in_base[at];
        continue;
      }
      bodies.add(items[at].body, at);
      arrivals.add(after, at);
    }
    std::vector<bool> taken(items.size());
    for (const bool by_body : {true, false}) {
      for (std::size_t item = 0, after = none; item < base_.size(); ++item) {
        if (side.in_side[item] != none) after = item;
        if (side.in_side[item] != none || side.successors[item] != none) continue;
        const std::size_t found = by_body ? bodies.only(base_[item].body) : arrivals.only(after);
        if (found == none || taken[found]) continue;
        side.successors[item] = found;
        taken[found] = true;
      }
    }
    return side;
  }

  KeyedSide& side_of(std::size_t version) {
    return *std::ranges::find(sides_, version, &KeyedSide::version);
  }

  void settle_additions() {
    std::unordered_map<std::uint64_t, std::size_t> numbers;
    std::vector<std::vector<Run>> by_key;
    for (const KeyedSide& side : sides_) {
      for (std::size_t at = 0; at < side.in_base.size(); ++at) {
        if (side.in_base[at] != none) continue;
        const auto [number, added] = numbers.try_emplace((*side.items)[at].key, by_key.size());
        if (added) by_key.emplace_back();
        extend(by_key[number->second], side, at);
      }
    }
    for (const std::vector<Run>& runs : by_key) settle_key(runs);
  }

  void settle_key(const std::vector<Run>& runs) {
    std::vector<Claim> claims;
    for (const Run& run : runs) {
      Claim& claim = claims.emplace_back(Claim{run.side->version});
      for (const std::size_t at : run.items)
        claim.outcome = mix_hash(claim.outcome, (*run.side->items)[at].content);
    }
    const auto deed = [&](std::size_t version) {
      const Run& run = runs[std::ranges::find(claims, version, &Claim::version) - claims.begin()];
      return fmt::format(
          "adds it ({}){}", lists_.content(version, run.items.front()),
          run.items.size() > 1 ? fmt::format(" and {} more", run.items.size() - 1) : "");
    };
    const Claim standing = court_.decide(claims, [&] {
      return Dispute{lists_.name(claims.front().version, runs.front().items.front()), "",
                     "added differently", deed};
    });
    const std::size_t first_twin = placed_.size();
    for (std::size_t at = 0; at < runs.size(); ++at) {
      KeyedSide& side = side_of(claims[at].version);
      std::size_t twin = first_twin;
      for (const std::size_t item : runs[at].items) {
        side.dropped[item] = claims[at].outcome != standing.outcome;
        side.twins[item] = twin++;
      }
      placed_.resize(std::max(placed_.size(), twin));
    }
  }

  std::string deed(const KeyedSide& side, std::size_t item) const {
    const std::size_t successor = side.successors[item];
    if (side.in_side[item] != none) return lists_.edit(item, side.version, side.in_side[item]);
    if (successor == none) return "removes it";
    return fmt::format("replaces it with {} ({})", lists_.name(side.version, successor),
                       lists_.content(side.version, successor));
  }

  void settle_removal(std::size_t item) {
    std::vector<Claim> claims;
    bool lacked = false;
    for (const KeyedSide& side : sides_) {
      const std::size_t own = side.in_side[item];
      const std::size_t now = own != none ? own : side.successors[item];
      const std::uint64_t outcome = now == none ? 0 : (*side.items)[now].content;
      if (own != none && outcome == base_[item].content) continue;
      // If its new key went to another side, it keeps the old one.
      if (own == none && now != none && side.dropped[now] &&
          (*side.items)[now].body == base_[item].body) {
        continue;
      }
      claims.push_back({side.version, outcome});
      lacked = lacked || own == none;
    }
    if (!lacked) return;
    const Claim standing = court_.decide(claims, [&] {
      return Dispute{lists_.name(0, item), "", "one side changes what another removes or moves",
                     [&](std::size_t version) { return deed(side_of(version), item); }};
    });
    const auto lacks_it = [&](const Claim& claim) {
      return claim.outcome == standing.outcome && side_of(claim.version).in_side[item] == none;
    };
    removed_[item] = std::ranges::any_of(claims, lacks_it);
    for (const Claim& claim : claims) {
      KeyedSide& side = side_of(claim.version);
      if (claim.outcome != standing.outcome && side.successors[item] != none)
        side.dropped[side.successors[item]] = true;
    }
  }

  /// The base's items that stay, as a side orders them. One that it lacks follows its forerunner.
  std::vector<std::size_t> order_of(const KeyedSide& side, std::vector<std::size_t> items) const {
    std::vector<std::size_t> places(base_.size());
    std::size_t place = 0;
    for (const std::size_t item : items)
      places[item] = place = side.in_side[item] != none ? side.in_side[item] + 1 : place;
    std::ranges::stable_sort(items, {}, [&](std::size_t item) { return places[item]; });
    return items;
  }

  std::vector<std::size_t> settle_order() {
    std::vector<std::size_t> staying;
    for (std::size_t item = 0; item < base_.size(); ++item) {
      if (!removed_[item]) staying.push_back(item);
    }
    std::vector<Claim> claims;
    for (const KeyedSide& side : sides_) {
      const std::vector<std::size_t> order = order_of(side, staying);
      if (order == staying) continue;
      Claim& claim = claims.emplace_back(Claim{side.version});
      for (const std::size_t item : order) claim.outcome = mix_hash(claim.outcome, item);
    }
    if (claims.empty()) return staying;
    const auto deed = [&](std::size_t version) {
      const std::vector<std::size_t> order = order_of(side_of(version), staying);
      const auto [own, before] = std::ranges::mismatch(order, staying);
      return fmt::format("puts {} before {}", lists_.name(0, *own), lists_.name(0, *before));
    };
    const Claim standing = court_.decide(
        claims, [&] { return Dispute{lists_.place(), "", "put in different orders", deed}; });
    return order_of(side_of(standing.version), staying);
  }

  void gather_additions() {
    for (const KeyedSide& side : sides_) {
      for (std::size_t at = 0, after = none; at < side.in_base.size(); ++at) {
        const std::size_t item = side.in_base[at];
        if (item != none && !removed_[item]) after = item;
        if (item == none && !side.dropped[at]) extend(additions_[after], side, at);
      }
    }
  }

  /// Each side's additions keep their order. Between sides the lower rank goes first, so that the
  /// order of the sides does not count.
  void add_after(std::size_t item) {
    const auto found = additions_.find(item);
    if (found == additions_.end()) return;
    std::vector<Run>& runs = found->second;
    while (!runs.empty()) {
      const auto run = std::ranges::min_element(runs, {}, [](const Run& one) {
        const Item& head = (*one.side->items)[one.items[one.next]];
        return std::tuple(head.rank, head.key, one.side->twins[one.items[one.next]]);
      });
      const std::size_t own = run->items[run->next++];
      if (const std::size_t twin = run->side->twins[own]; !placed_[twin]) {
        placed_[twin] = true;
        plan_.add()[run->side->version] = own;
      }
      if (run->next == run->items.size()) runs.erase(run);
    }
  }

  const Lists& lists_;
  const Court& court_;
  const Items& base_;
  ListPlan plan_;
  std::vector<KeyedSide> sides_;
  std::vector<bool> removed_;
  std::vector<bool> placed_;                                     ///< By twin.
  std::unordered_map<std::size_t, std::vector<Run>> additions_;  ///< By the base's item before.
};

}  // namespace

ListPlan plan_keyed(const Lists& lists, const Court& court) {
  return KeyedPlanner(lists, court).run();
}

}  // namespace tor::merging
