#pragma once

#include "harness/jobs/report/model.hpp"

namespace tor::report {

/// Why a report is FAILED or WARNED, a clause for each reason. Empty only if it is PASSED.
std::vector<std::string> reasons(const Report& report);

/// The same as a sentence, after a space.
std::string reasons_sentence(const Report& report);

/// The first few of `names`, and how many more there are.
std::string first_few(const std::vector<std::string>& names, std::string_view separator = ", ");

}  // namespace tor::report
