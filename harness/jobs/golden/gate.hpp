#pragma once

#include "harness/verify/totals.hpp"

namespace tor {

struct GateOptions {
  fs::path golden;
  bool hide_content = false;  ///< Always so for a set that is hashes only.
  Expectations expected;
};

/// Checks that the sources are the locked ones, that they decode to the golden rows, and that the
/// golden rows encode to the golden bytes. Writes nothing.
Outcome gate(const Workspace& workspace, const std::vector<fs::path>& paths,
             const GateOptions& options);

}  // namespace tor
