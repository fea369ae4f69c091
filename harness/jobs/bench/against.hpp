#pragma once

#include "harness/jobs/bench/run.hpp"
#include "harness/support/outcome.hpp"

namespace tor::bench {

/// Compares the ratios of two runs on the same data. Each that has grown by more than the noise is
/// a problem.
void compare_runs(const Run& earlier, const Run& now, Outcome& outcome);

}  // namespace tor::bench
