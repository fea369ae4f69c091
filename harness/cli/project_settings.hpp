#pragma once

#include "harness/cli/command.hpp"

namespace tor::cli {

/// Adds to `given` each setting of tor.toml that suits the command and that no argument replaces.
/// Returns notes that say which those were.
std::vector<std::string> take_project_settings(const Command& command, Given& given);

/// An error such as "--docs x: no such folder", as "tor.toml:2: docs x: no such folder" if the flag
/// came from there.
std::string with_project_line(std::string error, const Given& given);

}  // namespace tor::cli
