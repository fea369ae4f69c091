#pragma once

#include <span>
#include <vector>

#include "harness/jobs/merge/matching.hpp"

/// Which items a merged list has, and in what order. What goes into each is left to the caller.
namespace tor::merging {

class ListPlan {
 public:
  explicit ListPlan(std::size_t versions) : width_(versions) {}

  std::size_t size() const { return places_.size() / width_; }
  Slot operator[](std::size_t slot) const { return {&places_[slot * width_], width_}; }

  /// A new last slot, in which no version has a say yet.
  std::span<std::size_t> add() {
    places_.resize(places_.size() + width_, none);
    return std::span(places_).last(width_);
  }

  /// A new last slot for an item of the base, with each side that has a say in it.
  void add_base_item(std::size_t item, const std::vector<MatchedSide>& sides);

  /// Whether the merged items are just those of this version, in its order.
  bool has_shape_of(const ListVersions& lists, std::size_t version) const;

  /// The sides that add, remove or move items, whether or not that lost a conflict.
  std::vector<std::size_t> reshapers;

 private:
  std::size_t width_;
  std::vector<std::size_t> places_;
};

ListPlan plan_list(const ListVersions& lists, const Resolver& resolver);

/// For items that are found by their keys: any side may add and remove some.
void plan_keyed(const ListVersions& lists, std::vector<MatchedSide>& sides,
                const Resolver& resolver, ListPlan& plan);

/// For any others: only one side may add, remove or move any.
void plan_numbered(const ListVersions& lists, std::vector<MatchedSide>& sides,
                   const Resolver& resolver, ListPlan& plan);

/// The side that has this version.
MatchedSide& side_of(std::vector<MatchedSide>& sides, std::size_t version);

/// What a side that is not sure of an item of the base may have done to it.
std::string describe_doubt(const ListVersions& lists, const MatchedSide& side, std::size_t item);

}  // namespace tor::merging
