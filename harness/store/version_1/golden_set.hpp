#pragma once

#include "harness/store/golden/golden_set.hpp"

namespace tor::version_1 {

/// Reads the records and tables of the set in `folder` into `set`, which has its header's values,
/// and makes `set.layers_of` convert what it reads. What the set did not record is left as an empty
/// optional. Throws Failure.
void read_golden_set(const Workspace& workspace, const fs::path& folder, GoldenSet& set);

}  // namespace tor::version_1
