#include <fmt/core.h>

#include "codec/base/text.hpp"
#include "codec/core/table.hpp"
#include "harness/jobs/merge/list_plan.hpp"

namespace tor::merging {
namespace {

/// One side's list, set against the base's.
struct NumberedSide {
  std::size_t version = 0;
  const Items* items = nullptr;
  Matching matching;
  std::vector<std::size_t> in_base;
  std::optional<std::uint64_t> shape;  ///< Set if it adds, removes or moves an item.
  std::vector<bool> only_removed;      ///< Of the base's: nothing may have taken its place.
  std::vector<bool> lost;              ///< Of the base's: its change lost a conflict.
  mutable std::string reshaping;  ///< Worded once, as it may be part of any number of conflicts.

  bool is_sure_of(std::size_t item) const {
    return matching.in_side[item] != none && !matching.doubtful[item];
  }
};

class NumberedPlanner {
 public:
  NumberedPlanner(const Lists& lists, const Court& court, bool entries)
      : lists_(lists),
        court_(court),
        entries_(entries),
        base_(*lists.versions[0]),
        plan_(lists.versions.size()),
        restored_(base_.size()) {
    for (std::size_t version = 1; version < lists.versions.size(); ++version) {
      if (lists.versions[version]) sides_.push_back(read_side(version));
    }
  }

  ListPlan run() {
    settle_shape();
    for (std::size_t item = 0; item < base_.size(); ++item) settle_item(item);
    const auto shaper = std::ranges::find_if(
        sides_, [&](const NumberedSide& side) { return side.shape && !is_overruled(side); });
    if (shaper == sides_.end()) {
      for (std::size_t item = 0; item < base_.size(); ++item) add_base_item(item);
    } else {
      follow(*shaper);
    }
    return std::move(plan_);
  }

 private:
  bool is_overruled(const NumberedSide& side) const { return plan_.overruled[side.version]; }

  NumberedSide read_side(std::size_t version) const {
    const Items& items = *lists_.versions[version];
    NumberedSide side{version, &items, match_by_place(base_, items)};
    std::vector<std::size_t>& in_side = side.matching.in_side;
    for (std::size_t item = 0; entries_ && item < base_.size(); ++item) {
      if (in_side[item] != none && items[in_side[item]].key != base_[item].key)
        in_side[item] = none;
    }
    side.in_base = inverse_of(side.matching, items.size());
    side.lost.resize(base_.size());
    bool in_place = items.size() == base_.size();
    std::uint64_t shape = 0;
    Occurrences added;
    for (std::size_t at = 0; at < items.size(); ++at) {
      const std::size_t origin = side.in_base[at];
      in_place = in_place && origin == at;
      shape = mix_hash(mix_hash(shape, origin), origin == none ? items[at].content : 0);
      if (origin == none) added.add(items[at].content, at);
    }
    if (!in_place) side.shape = shape;
    side.only_removed.resize(base_.size());
    for (std::size_t item = 0, next = 0; item < base_.size(); ++item) {
      if (in_side[item] != none) next = in_side[item] + 1;
      const bool replaced = next < items.size() && side.in_base[next] == none;
      side.only_removed[item] =
          !entries_ && in_side[item] == none && !replaced && !added.contains(base_[item].content);
    }
    return side;
  }

  const NumberedSide& side_of(std::size_t version) const {
    return *std::ranges::find(sides_, version, &NumberedSide::version);
  }

  std::string reshaping(const NumberedSide& side) const {
    if (!side.reshaping.empty()) return side.reshaping;
    std::vector<std::string> deeds;
    const auto add = [&](const std::vector<std::size_t>& matches, std::string_view verb,
                         std::size_t version) {
      const auto count = std::ranges::count(matches, none);
      if (count == 0) return;
      const std::size_t first = std::ranges::find(matches, none) - matches.begin();
      deeds.push_back(fmt::format("{} {} ({}){}", verb, lists_.name(version, first),
                                  lists_.content(version, first),
                                  count > 1 ? fmt::format(" and {} more", count - 1) : ""));
    };
    add(side.matching.in_side, "removes", 0);
    add(side.in_base, "adds", side.version);
    return side.reshaping = join(deeds, "; ");
  }

  void settle_shape() {
    std::vector<Claim> claims;
    for (const NumberedSide& side : sides_) {
      if (side.shape) claims.push_back({side.version, *side.shape});
    }
    const Claim standing = court_.decide(claims, [&] {
      return Dispute{
          lists_.place(), "",
          fmt::format("each side adds or removes some {}, and they may be referred to by number",
                      lists_.unit),
          [&](std::size_t version) { return reshaping(side_of(version)); }};
    });
    for (const Claim& claim : claims)
      plan_.overruled[claim.version] = claim.outcome != standing.outcome;
  }

  std::string deed(const NumberedSide& side, std::size_t item) const {
    const std::size_t own = side.matching.in_side[item];
    if (side.is_sure_of(item)) return lists_.edit(item, side.version, own);
    if (side.only_removed[item]) return "removes it";
    if (own == none) return reshaping(side);
    if ((*side.items)[own].content == base_[item].content)
      return "moves it among others that are just like it";
    return "may have moved it: " + lists_.edit(item, side.version, own);
  }

  /// An edit can follow its item only if every side is sure where that is.
  void settle_item(std::size_t item) {
    claims_.clear();
    bool unsure = false;
    bool edited = false;
    for (const NumberedSide& side : sides_) {
      const std::size_t own = side.matching.in_side[item];
      const bool sure = side.is_sure_of(item);
      const std::uint64_t outcome = own == none ? 0 : (*side.items)[own].content;
      if (sure ? outcome == base_[item].content : is_overruled(side)) continue;
      claims_.push_back({side.version, outcome});
      unsure = unsure || !sure;
      edited = edited || (own != none && outcome != base_[item].content);
    }
    if (!unsure || !edited || agree(claims_)) return;
    const Claim standing = court_.decide(claims_, [&] {
      return Dispute{lists_.name(0, item), "", "one side changes what another removes or moves",
                     [&](std::size_t version) { return deed(side_of(version), item); }};
    });
    const bool edit_stands = side_of(standing.version).is_sure_of(item);
    for (NumberedSide& side : sides_) {
      const auto claim = std::ranges::find(claims_, side.version, &Claim::version);
      if (claim == claims_.end() || claim->outcome == standing.outcome) continue;
      if (side.is_sure_of(item)) {
        side.lost[item] = !edit_stands;
      } else if (side.only_removed[item]) {
        restored_[item] = true;
      } else {
        plan_.overruled[side.version] = true;
        court_.warn(lists_.place(),
                    fmt::format("to keep {}, all that {} adds, removes or moves here is left out",
                                lists_.name(0, item), court_.name_of(side.version)));
      }
    }
  }

  void add_base_item(std::size_t item) {
    const std::span<std::size_t> slot = plan_.add();
    slot[0] = item;
    for (const NumberedSide& side : sides_) {
      if (!side.lost[item] && (side.is_sure_of(item) || !is_overruled(side)))
        slot[side.version] = side.matching.in_side[item];
    }
  }

  void follow(const NumberedSide& shaper) {
    plan_.shaper = shaper.version;
    std::size_t next = 0;
    const auto restore_up_to = [&](std::size_t end) {
      for (; next < end; ++next) {
        if (restored_[next]) add_base_item(next);
      }
    };
    std::size_t first_shifted = none;
    for (std::size_t at = 0; at < shaper.in_base.size(); ++at) {
      const std::size_t item = shaper.in_base[at];
      if (item == none) {
        plan_.add()[shaper.version] = at;
        continue;
      }
      restore_up_to(item);
      if (plan_.size() != item) first_shifted = std::min(first_shifted, item);
      add_base_item(next++);
    }
    restore_up_to(base_.size());
    if (first_shifted != none) warn_of_shift(shaper, first_shifted);
  }

  void warn_of_shift(const NumberedSide& shaper, std::size_t first) const {
    for (const NumberedSide& side : sides_) {
      const bool unchanged =
          std::ranges::equal(base_, *side.items, {}, &Item::content, &Item::content);
      if (side.shape == shaper.shape || unchanged) continue;
      court_.warn(lists_.name(0, first),
                  fmt::format("{0} gives it and later ones other numbers. The edits of {1} follow "
                              "them, but a number by which {1} refers to one is not changed",
                              court_.name_of(shaper.version), court_.name_of(side.version)));
    }
  }

  const Lists& lists_;
  const Court& court_;
  bool entries_;
  const Items& base_;
  ListPlan plan_;
  std::vector<NumberedSide> sides_;
  std::vector<bool> restored_;  ///< Of the base's: its removal lost a conflict.
  std::vector<Claim> claims_;
};

}  // namespace

ListPlan plan_numbered(const Lists& lists, const Court& court, bool entries) {
  return NumberedPlanner(lists, court, entries).run();
}

}  // namespace tor::merging
