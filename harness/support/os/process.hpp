#pragma once

#include <chrono>
#include <vector>

#include "codec/base/bytes.hpp"

/// Running another program.
namespace tor::os {

struct ProgramLimits {
  std::chrono::milliseconds time{};
  std::uint64_t output = 0;  ///< Bytes, on each of its two streams.
};

struct ProgramRun {
  enum class End { exited, crashed, timed_out, flooded_output, flooded_errors };

  End end = End::exited;
  int code = 0;
  std::string crash;  ///< "signal 11 (Segmentation fault)"
  Bytes output;
  std::string errors;  ///< The last 64 KiB or so.
};

/// Runs `words` with no shell, and with `input` as its standard input. Neither it nor its children
/// outlive the call, or an interrupt of this process. Throws Failure if it cannot be started.
/// Threads may call this together.
ProgramRun run_program(const std::vector<std::string>& words, ByteSpan input,
                       const ProgramLimits& limits);

/// The same for a line of the system's shell, with no input. Its standard output is dropped.
ProgramRun run_in_shell(const std::string& command, const ProgramLimits& limits);

}  // namespace tor::os
