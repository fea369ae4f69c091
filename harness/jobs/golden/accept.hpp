#pragma once

#include "harness/verify/totals.hpp"

namespace tor {

struct AcceptOptions {
  fs::path golden;
  bool hashes_only = false;         ///< A set that is hashes only stays so without this.
  std::optional<std::string> only;  ///< One file or entry.
  Expectations expected;
};

/// Makes or updates a golden set for the part of the root that `paths` cover. If any entry does
/// not rebuild, or a guard stops it, nothing is written.
Outcome accept(const Workspace& workspace, const std::vector<fs::path>& paths,
               const AcceptOptions& options);

}  // namespace tor
