#pragma once

#include "harness/jobs/merge/sides.hpp"

namespace tor::merging {

/// A side that was made from other files than the base would undo the difference, as if that were
/// its own change. Only an export's hashes and a table of sizes can give that away. Returns a
/// guard for each such sign. `files` are the base's.
std::vector<Problem> signs_of_other_base(const Workspace& workspace, const Side& side,
                                         const Side& base, const Neighbours& files);

}  // namespace tor::merging
