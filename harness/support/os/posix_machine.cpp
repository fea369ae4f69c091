#include <fmt/core.h>
#include <sys/resource.h>
#include <sys/utsname.h>

#include <fstream>
#include <thread>

#include "codec/base/text.hpp"
#include "harness/support/os/machine.hpp"

namespace tor::os {

std::string describe_machine() {
  std::string processor = "unnamed processor";
  std::ifstream processors("/proc/cpuinfo");
  for (std::string line; std::getline(processors, line);) {
    if (!line.starts_with("model name")) continue;
    processor = trim(std::string_view(line).substr(line.find(':') + 1));
    break;
  }
  utsname system{};
  ::uname(&system);
  return fmt::format("{}, {}, {} {} {}", processor,
                     counted(std::thread::hardware_concurrency(), "core"), system.sysname,
                     system.release, system.machine);
}

std::uint64_t peak_memory() {
  rusage usage{};
  ::getrusage(RUSAGE_SELF, &usage);
  return static_cast<std::uint64_t>(usage.ru_maxrss) * 1024;
}

}  // namespace tor::os
