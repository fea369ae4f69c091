#pragma once

#include "harness/jobs/merge/sides.hpp"

namespace tor::merging {

/// A side that was made from other files than the base would undo the difference, as if that were
/// its own change. An export's hashes prove that, and raise a guard. Other sizes in a side's table
/// are only a warning, since a mod that was built beside another mod has them too. `files` are the
/// base's.
void check_base(const Workspace& workspace, const Side& side, const Side& base,
                const Neighbours& files, Outcome& outcome);

}  // namespace tor::merging
