#pragma once

#include "harness/cli/command.hpp"

namespace tor::cli {

inline constexpr std::string_view program_summary =
    "rebuild binary files from typed rows, and prove it byte for byte";
inline constexpr std::string_view project_file_help =
    "tor.toml in the current folder can give paths, docs, root, golden, expect, exclude and "
    "strict.";
inline constexpr std::string_view exit_codes =
    "Exit 0: all holds. Exit 1: a check failed, or nothing was verified. Exit 2: could not "
    "run.";

/// "tor export PATH... [options]"
std::string usage_line(const Command& command);

/// "--out DIR", "PATH..."
std::string argument_form(const Argument& argument);

/// Its help, with its choices.
std::string argument_help(const Argument& argument);

}  // namespace tor::cli
