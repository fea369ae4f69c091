#pragma once

#include "harness/cli/command.hpp"

namespace tor::cli {

inline constexpr std::string_view program_summary =
    "rebuild binary files from typed rows, and prove it byte for byte";
inline constexpr std::string_view exit_codes =
    "Exit 0: all holds. Exit 1: a difference, a refusal, or nothing verified. Exit 2: could not "
    "run.";

/// "tor export PATH... [options]"
std::string usage_line(const Command& command);

/// "--out DIR", "PATH..."
std::string argument_form(const Argument& argument);

/// Its help, with its choices.
std::string argument_help(const Argument& argument);

}  // namespace tor::cli
