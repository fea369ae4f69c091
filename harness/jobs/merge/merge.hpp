#pragma once

#include "harness/corpus/workspace.hpp"

namespace tor {

struct MergeOptions {
  std::vector<fs::path> sides;
  fs::path base;
  fs::path out;
  std::vector<fs::path> preferred;  ///< The sides that settle conflicts, the strongest first.
};

/// Writes the files that give the base the changes of every side. If there is a conflict or another
/// problem, nothing is written.
Outcome merge(const Workspace& workspace, const MergeOptions& options);

}  // namespace tor
