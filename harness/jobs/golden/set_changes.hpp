#pragma once

#include <string>
#include <vector>

#include "harness/jobs/golden/page_changes.hpp"
#include "harness/store/golden/golden_set.hpp"

/// What an accept changes in a set.
namespace tor {

/// The rows of pages that have changed since the renewed layers were last accepted.
std::vector<PageChange> accepted_page_changes(const Workspace& workspace, const GoldenSet& before,
                                              const GoldenSet& after);

/// A line for each change to a file or an entry.
std::vector<std::string> describe_changes(const GoldenSet& before, const GoldenSet& after);

}  // namespace tor
