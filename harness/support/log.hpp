#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/support/os/system.hpp"

/// Messages for standard error, through spdlog.
namespace tor::log {

void start(bool verbose);
void detail(std::string_view message);  ///< Only with --verbose.
void warning(std::string_view message);
void error(std::string_view message);

/// Shown as a warning, but it only explains a delay, so --strict lets it pass.
void delay(std::string_view message);

/// Those that could not wait for the end of the job, for --strict.
std::vector<std::string> warnings_so_far();

/// True on a terminal, unless NO_COLOR is set or the terminal is dumb.
bool colour(os::Stream stream);

}  // namespace tor::log
