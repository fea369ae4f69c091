#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "harness/jobs/merge/conflicts.hpp"

namespace tor::merging {

/// An entry inside the merged layer, in the versions that have a say in it.
struct InnerEntry {
  std::vector<std::size_t> versions;
  Layers layers;
};

struct MergedRows {
  std::vector<Table> tables;
  std::map<KeptName, Kept> notes;  ///< Those that belong to rows.
  std::vector<InnerEntry> entries;

  /// The version whose offsets, gaps and entry numbers the rows have.
  std::size_t layout = 0;

  /// That version adds, removes or moves what is counted by place, such as entries.
  bool reshaped = false;

  /// If set, why the layer can only be taken whole from one side. Nothing else is then filled in.
  std::string_view obstacle;
};

/// Merges all the tables of one layer, from the root of their tree down.
MergedRows merge_rows(const RowTree& tree, const Resolver& resolver);

}  // namespace tor::merging
