#pragma once

#include <vector>

#include "harness/jobs/golden/golden_set.hpp"
#include "harness/jobs/golden/page_changes.hpp"

namespace tor {

/// Raises a guard for each way in which `after` would pin less than `before` does.
std::vector<Problem> guard_losses(const GoldenSet& before, const GoldenSet& after,
                                  const std::vector<PageChange>& page_changes);

}  // namespace tor
