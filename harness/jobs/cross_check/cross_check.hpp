#pragma once

#include <chrono>

#include "harness/verify/totals.hpp"

namespace tor {

struct CrossCheckOptions {
  std::vector<std::string> command;  ///< Only ever from the command line.
  std::chrono::milliseconds timeout{};
  std::optional<fs::path> rows;  ///< In place of the command.
  Expectations expected;
};

/// Holds someone else's codec, or the rows that it wrote, to each entry of the workspace's one
/// format.
Outcome cross_check(const Workspace& workspace, const std::vector<fs::path>& paths,
                    const CrossCheckOptions& options);

}  // namespace tor
