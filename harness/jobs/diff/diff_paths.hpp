#pragma once

#include "harness/corpus/workspace.hpp"

namespace tor {

/// What differs between two files or folders. Each side is rooted alone.
Outcome diff_paths(const Workspace& workspace, const fs::path& a, const fs::path& b);

}  // namespace tor
