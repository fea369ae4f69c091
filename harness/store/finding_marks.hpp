#pragma once

#include "codec/core/finding_log.hpp"

namespace tor {

/// Adds a short mark to `marks` for each finding, and lists none. By these a build can tell which
/// findings an edit introduced, after the source is gone. Entries count from `top`.
IsKnown marking_into(std::string& marks, std::string top = {});

/// Knows each finding that has one of these marks, once for each.
IsKnown known_by_marks(std::string_view marks, std::string top = {});

}  // namespace tor
