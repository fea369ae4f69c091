#pragma once

#include "harness/verify/totals.hpp"

namespace tor {

struct ExportOptions {
  fs::path out;
  bool force = false;  ///< Overwrite edited rows.
  Expectations expected;
};

/// Writes the rows of every source that survives a round trip.
Outcome export_rows(const Workspace& workspace, const std::vector<fs::path>& paths,
                    const ExportOptions& options);

}  // namespace tor
