#pragma once

#include "harness/corpus/corpus.hpp"
#include "harness/jobs/bench/bench.hpp"
#include "harness/jobs/bench/run.hpp"

namespace tor::bench {

/// Times each measure once in each repeat, so that all meet the same share of the machine's slow
/// spells. Throws Failure if a command fails.
std::vector<Measure> take_measures(const Workspace& workspace, const Corpus& corpus,
                                   const Options& options);

}  // namespace tor::bench
