#pragma once

#include <span>

#include "harness/jobs/merge/matching.hpp"

/// Which items a merged list has, and in what order. What goes into each is left to the caller.
namespace tor::merging {

/// The versions of one list.
struct Lists {
  std::vector<std::optional<Items>> versions;  ///< Nothing for one that has no say.
  std::string unit;                            ///< "row"
  std::function<std::string()> place;          ///< Of the list.
  std::function<std::string(std::size_t version, std::size_t item)> name;
  std::function<std::string(std::size_t version, std::size_t item)> content;

  /// What a side made of an item of the base.
  std::function<std::string(std::size_t base_item, std::size_t version, std::size_t item)> edit;
};

/// One merged item: its place in each version, or `none` for one that has no say in it.
using Slot = std::span<const std::size_t>;

class ListPlan {
 public:
  explicit ListPlan(std::size_t versions) : overruled(versions), width_(versions) {}

  std::size_t size() const { return places_.size() / width_; }
  Slot operator[](std::size_t slot) const { return {&places_[slot * width_], width_}; }

  /// A new last slot, in which no version has a say yet.
  std::span<std::size_t> add() {
    places_.resize(places_.size() + width_, none);
    return std::span(places_).last(width_);
  }

  // Only for a numbered list.
  std::size_t shaper = 0;       ///< The version whose additions, removals and order it has.
  std::vector<bool> overruled;  ///< The versions whose own lost a conflict.

 private:
  std::size_t width_;
  std::vector<std::size_t> places_;
};

/// For items that are found by their keys: any side may add and remove some.
ListPlan plan_keyed(const Lists& lists, const Court& court);

/// For items that may be found by their numbers: only one side may add, remove or move any.
/// If they are `entries`, a new key makes a new item, and the plan is just that of its shaper.
ListPlan plan_numbered(const Lists& lists, const Court& court, bool entries = false);

}  // namespace tor::merging
