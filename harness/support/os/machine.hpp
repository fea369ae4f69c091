#pragma once

#include <cstdint>
#include <string>

/// What a benchmark says of where it ran. A port replaces posix_machine.cpp.
namespace tor::os {

/// "AMD EPYC, 2 cores, Linux 6.1.0 x86_64"
std::string describe_machine();

/// The most bytes that this process has had in memory.
std::uint64_t peak_memory();

}  // namespace tor::os
