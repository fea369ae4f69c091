#pragma once

#include "harness/jobs/cross_check/their_command.hpp"

namespace tor::cross {

/// Has the command decode an entry, encode tor's rows of it, and refuse its probes. An entry that
/// tor refuses is itself a probe.
void try_command(const TheirCommand& command, const Subject& subject, Results& results);

}  // namespace tor::cross
