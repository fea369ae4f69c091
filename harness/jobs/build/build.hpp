#pragma once

#include "harness/corpus/workspace.hpp"

namespace tor {

inline constexpr Guard game_differs{"build.game_differs",
                                    "a file that would undo a patch or mod in --game"};

struct BuildOptions {
  fs::path rows;
  fs::path out;
  std::optional<fs::path> game;  ///< What the files will be copied over.
  bool changed_only = false;
  bool normalize = false;
};

/// Makes the files of an export. If any has a problem or raises a guard, nothing is written.
Outcome build(const Workspace& workspace, const BuildOptions& options);

}  // namespace tor
