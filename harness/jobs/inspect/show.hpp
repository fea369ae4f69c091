#pragma once

#include "harness/corpus/workspace.hpp"

namespace tor {

/// Prints the layers of `target`, which is FILE or FILE#N, and what its entry holds: as its format
/// words it, or with `hex` as a dump of named fields.
Outcome show_entry(const Workspace& workspace, const std::string& target, bool hex);

}  // namespace tor
