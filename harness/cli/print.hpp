#pragma once

#include "harness/support/outcome.hpp"
#include "harness/support/timings.hpp"

namespace tor::cli {

/// Results go to standard output, and warnings to standard error. Jobs hand over text as it is:
/// here it is made harmless to terminals and CI logs.
void print_text(const Outcome& outcome, bool quiet);
void print_json(const Outcome& outcome);
void print_timings(const Timings& timings);

}  // namespace tor::cli
