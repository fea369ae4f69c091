#pragma once

#include <set>

#include "harness/diff/changes.hpp"

namespace tor {

/// Two layers whose bytes differ.
struct LayerPair {
  std::array<const Node*, 2> nodes;
  Turnover turnover;
};

/// How two decoded files differ.
struct TreeDifference {
  Changes changes;
  bool content_differs =
      false;  ///< Some rows, carried bytes or entries do, not just their packing.
  std::set<std::string> packing;  ///< What else does: "compression", "padding", "wrappers".
  std::set<std::string> container_fields;  ///< "zip fields", which `changes` lists one by one.
  std::vector<LayerPair> layers;
};

/// Descends to the innermost changes, whatever wraps them.
TreeDifference compare_trees(const Node& a, const Node& b);

}  // namespace tor
