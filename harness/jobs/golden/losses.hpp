#pragma once

#include <vector>

#include "harness/jobs/golden/page_changes.hpp"
#include "harness/store/golden/golden_set.hpp"

namespace tor {

/// Raises a guard for each way in which `after` would pin less than `before` does.
std::vector<Problem> guard_losses(const GoldenSet& before, const GoldenSet& after,
                                  const std::vector<PageChange>& page_changes);

}  // namespace tor
