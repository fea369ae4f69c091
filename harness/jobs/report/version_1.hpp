#pragma once

#include "harness/jobs/report/statement.hpp"

namespace tor::report {

/// Converts a statement of format version 1, and checks it for edits by that version's rules.
/// No other code knows of that version. Throws Json::Error.
StoredReport read_version_1(const Json& statement);

}  // namespace tor::report
