#pragma once

#include "harness/jobs/golden/gate_file.hpp"

namespace tor {

/// Sets the pages and names of today against those that the compared layers were accepted with.
/// A change that entries feel becomes a cause, and their problems are folded under it. A moved name
/// or a passed-over table fails even if none does. Returns the notes that list the other changes.
std::vector<std::string> explain_changes(const GateContext& context, std::vector<GatedFile>& files,
                                         Outcome& outcome);

}  // namespace tor
