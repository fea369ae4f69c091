#pragma once

#include "harness/jobs/report/model.hpp"
#include "harness/store/staged_folder.hpp"

namespace tor::report {

/// Stages the index of the reports in `folder` and the new one. Warns of a review's name that is
/// used again, a report that cannot be read, and an index.md of the user's, which it leaves alone.
void write_index(const fs::path& folder, const Report& newest, StagedFolder& staged,
                 std::vector<std::string>& warnings);

}  // namespace tor::report
