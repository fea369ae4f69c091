#pragma once

#include <string_view>

#include "harness/support/os/os.hpp"

/// Messages for standard error, through spdlog.
namespace tor::log {

void start(bool verbose);
void detail(std::string_view message);  ///< Only with --verbose.
void warning(std::string_view message);
void error(std::string_view message);

/// True on a terminal, unless NO_COLOR is set or the terminal is dumb.
bool colour(os::Stream stream);

}  // namespace tor::log
