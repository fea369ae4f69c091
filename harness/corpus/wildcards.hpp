#pragma once

#include <vector>

#include "harness/support/os/path.hpp"

namespace tor {

/// With the shell's `*`, `?` and `[...]`, for one name.
bool matches_glob(std::string glob, const std::string& name);

/// A path from the command line. Fails on a name that this system would take for another.
fs::path typed_path(const std::string& word);

/// Whether it has a `*` or a `?`, and is not the name of a file.
bool is_pattern(const fs::path& path);

/// The one path; or those that a pattern matches in any letter case.
/// The shells of Windows leave that to the program.
std::vector<fs::path> typed_paths(const std::string& word);

}  // namespace tor
