#pragma once

#include "harness/jobs/report/model.hpp"

namespace tor::report {

/// One change from a report to a later one, in words.
struct Difference {
  std::string what;                ///< "2 sources changed".
  std::vector<std::string> names;  ///< Which, if `what` does not say.

  /// With the first few names.
  std::string text() const;
};

/// Empty only if the verdict, the code and every source, table and result are the same.
std::vector<Difference> differences(const Report& before, const Report& after);

}  // namespace tor::report
