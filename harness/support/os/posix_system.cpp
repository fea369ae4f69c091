#include <fcntl.h>
#include <fmt/format.h>
#include <malloc.h>
#include <sys/resource.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <csignal>
#include <fstream>
#include <thread>

#include "codec/base/text.hpp"
#include "harness/support/os/system.hpp"

namespace tor::os {

bool is_terminal(Stream stream) {
  return ::isatty(stream == Stream::output ? STDOUT_FILENO : STDERR_FILENO) == 1;
}

long process_id() {
  return ::getpid();
}

bool process_is_running(long id) {
  return ::kill(static_cast<pid_t>(id), 0) == 0 || errno != ESRCH;
}

void prepare_process() {
#ifdef __GLIBC__
  // Freed memory is reused rather than returned: faulting fresh pages in for each file or table
  // would cost more than decoding it.
  constexpr int mebibyte = 1 << 20;
  ::mallopt(M_MMAP_MAX, 0);
  ::mallopt(M_TRIM_THRESHOLD, 1024 * mebibyte);
  ::mallopt(M_TOP_PAD, 16 * mebibyte);
#endif
  std::signal(SIGXFSZ, SIG_IGN);
  // The next file opened would take the place of a closed stream.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // Results that nobody can get stay a failure, so standard output is not made writable.
    if (::fcntl(stream, F_GETFD) < 0) {
      ::open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
    }
  }
}

std::vector<std::string> arguments(int count, char** words) {
  return {words + 1, words + count};
}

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
