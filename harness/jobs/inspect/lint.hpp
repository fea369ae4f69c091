#pragma once

#include "harness/corpus/workspace.hpp"

namespace tor {

namespace verdict {
/// A lint finding that would break the game. Exit code 1.
inline constexpr std::string_view breaks_game = "breaks_game";
}  // namespace verdict

/// Finds what parses but looks wrong in files, or in the files that an export would build.
/// What `baseline` also has is left out.
Outcome lint_paths(const Workspace& workspace, const std::vector<fs::path>& paths,
                   const std::optional<fs::path>& baseline);

}  // namespace tor
