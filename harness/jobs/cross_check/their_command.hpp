#pragma once

#include <chrono>

#include "harness/jobs/cross_check/results.hpp"
#include "harness/support/os/process.hpp"

namespace tor::cross {

/// Someone else's codec, as a program to run.
struct TheirCommand {
  std::vector<std::string> words;
  std::chrono::milliseconds timeout{};

  struct Answer {
    enum class Kind { gave, refused, failed };

    Kind kind = Kind::failed;
    std::string failure;  ///< "did not end within 10 s"
    Bytes output;
    std::vector<std::string>
        last_errors;  ///< The end of its standard error, as a problem's details.
  };

  // `expected_size` is that of a right answer, by which a flood is known. Both throw Failure if
  // the program cannot be started.
  Answer decode(std::string_view format, ByteSpan bytes, std::uint64_t expected_size) const;
  Answer encode(std::string_view format, ByteSpan rows, std::uint64_t expected_size) const;
};

/// "crashed with signal 11 (Segmentation fault)" and the like. Empty if the program exited.
std::string abnormal_end(const os::ProgramRun& run, const os::ProgramLimits& limits);

/// The end of what a program wrote to one stream, as a problem's details.
std::vector<std::string> last_lines(std::string_view stream, std::string_view text);

}  // namespace tor::cross
