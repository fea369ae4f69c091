#pragma once

#include "harness/jobs/survey/group.hpp"
#include "harness/jobs/survey/theory.hpp"

namespace tor::survey {

/// How much of a theory a page says. Each leaves out a part that some entry may not bear out.
enum class Detail { pieces, tables, header, magic };

/// The page that a tested theory amounts to.
std::string draft_page(const std::string& name, const Group& group, const Theory& theory,
                       Detail detail);

}  // namespace tor::survey
