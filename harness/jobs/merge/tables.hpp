#pragma once

#include "harness/diff/changes.hpp"
#include "harness/jobs/merge/row_merger.hpp"

/// Merging all the tables of one layer.
namespace tor::merging {

/// One layer in each version. All have the same format.
using Layers = std::vector<const Node*>;

struct MergedTables {
  std::vector<Table> tables;
  std::size_t frame = 0;  ///< The version whose positions the rows have, and so whose notes fit.

  /// If set, why they can only be taken whole from one side. Nothing else is then filled in.
  std::string_view obstacle;
};

/// For tables that lie side by side. `frame` must be the frame if it is `fixed`.
MergedTables merge_flat_tables(const Layers& layers, std::size_t frame, bool fixed,
                               const Court& court);

/// For tables that form a tree.
MergedTables merge_nested_tables(const Layers& layers, std::size_t frame, const Court& court);

/// The first few differences between two entries, as `tor diff` words them, less `place`.
std::string differences(const Changes& changes, std::string_view place = {});

}  // namespace tor::merging
