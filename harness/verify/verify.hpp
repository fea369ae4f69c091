#pragma once

#include "harness/verify/totals.hpp"

namespace tor {

/// Hashes, decodes, rebuilds and compares every source.
std::vector<FileResult> round_trip(const Workspace& workspace, const Corpus& corpus,
                                   bool recompress = false);

/// The same, but rebuilding from JSON Lines text: that of the export in `rows`, or else text made
/// in memory, a file at a time.
std::vector<FileResult> read_back(const Workspace& workspace, Corpus& corpus,
                                  const std::optional<fs::path>& rows = {});

/// The in-memory read-back of one source.
FileResult read_back_in_memory(const Workspace& workspace, const Source& source,
                               const Loaded& loaded);

}  // namespace tor
