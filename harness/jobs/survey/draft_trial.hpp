#pragma once

#include "harness/jobs/survey/group.hpp"
#include "harness/jobs/survey/theory.hpp"

namespace tor::survey {

/// Adds the fullest page that round-trips every entry of the group, and how to use it.
void add_draft(const Workspace& workspace, const Group& group, const Theory& theory,
               Outcome& outcome);

}  // namespace tor::survey
