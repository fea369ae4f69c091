#pragma once

#include "harness/cli/command.hpp"

namespace tor::cli {

/// Parses the words after a command's name. Throws Failure for bad usage, but not for a
/// missing argument, which tor.toml may yet give.
Given parse_arguments(const Command& command, const std::vector<std::string>& words);

std::string program_help();
std::string command_help(const Command& command);

}  // namespace tor::cli
