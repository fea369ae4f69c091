#pragma once

#include <chrono>

#include "harness/verify/totals.hpp"

namespace tor {

struct EditCheckOptions {
  std::vector<std::string> targets;  ///< TABLE, TABLE.COLUMN or "all".
  std::vector<std::string> reader;   ///< Only ever from the command line.
  std::chrono::milliseconds timeout{};
  std::optional<fs::path> keep;  ///< Gets the edited files that the reader did not accept.
  Expectations expected;
};

/// Edits entries of the workspace's one format, builds their files, and has someone else's reader
/// judge them.
Outcome check_edits(const Workspace& workspace, const std::vector<fs::path>& paths,
                    const EditCheckOptions& options);

}  // namespace tor
