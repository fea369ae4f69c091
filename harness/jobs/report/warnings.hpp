#pragma once

#include "harness/corpus/workspace.hpp"
#include "harness/jobs/report/model.hpp"

namespace tor::report {

/// Every warning that the run will print if it ends with `outcome`.
std::vector<std::string> all_warnings(const Workspace& workspace, const Outcome& outcome);

/// The pages with a table that was passed over, and that bears on this run.
std::vector<std::string> pages_passed_over(const Workspace& workspace, const Results& results);

/// A warning or a remark, cut short where it would go on to quote a source.
std::string without_values(std::string message);

}  // namespace tor::report
