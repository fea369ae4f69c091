#pragma once

#include "harness/cli/command.hpp"
#include "harness/verify/totals.hpp"

namespace tor::cli {

/// Loads the pages, and applies the flags that every command takes.
Workspace open_workspace(const Given& given);

Expectations expectations(const Workspace& workspace, const Given& given);

}  // namespace tor::cli
