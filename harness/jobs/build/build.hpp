#pragma once

#include "harness/corpus/workspace.hpp"

namespace tor {

struct BuildOptions {
  fs::path rows;
  fs::path out;
  std::optional<fs::path> game;  ///< What the files will be copied over.
  bool changed_only = false;
  bool normalize = false;
  bool force = false;  ///< Build even if an edit would break the game, or undo a change to it.
};

/// Makes the files of an export. If any has a problem, nothing is written.
Outcome build(const Workspace& workspace, const BuildOptions& options);

}  // namespace tor
