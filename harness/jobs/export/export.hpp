#pragma once

#include "harness/verify/totals.hpp"

namespace tor {

inline constexpr Guard edited_rows{"export.edited", "replacing rows that were edited",
                                   "or --force overwrites it"};
inline constexpr Guard replaces_mod{"export.replaces_mod",
                                    "a mod's file exported over that of another mod"};

struct ExportOptions {
  fs::path out;
  Expectations expected;
  bool csv = false;  ///< In place of JSON Lines.
};

/// Writes the rows of every source that survives a round trip.
Outcome export_rows(const Workspace& workspace, const std::vector<fs::path>& paths,
                    const ExportOptions& options);

}  // namespace tor
