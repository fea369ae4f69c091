#pragma once

#include <atomic>
#include <chrono>

#include "harness/support/files.hpp"

namespace tor::cross {

/// Someone else's program that reads a whole file, such as `gzip -t`. Threads may share it.
class TheirReader {
 public:
  struct Answer {
    enum class Kind { accepted, rejected, failed };

    Kind kind = Kind::failed;
    std::string end;  ///< "exited with 2" or "crashed with signal 11 (Segmentation fault)".
    std::vector<std::string> last_output;  ///< The end of both streams, as a problem's details.
  };

  /// Makes a scratch folder, which lasts as long as the reader.
  TheirReader(std::vector<std::string> words, std::chrono::milliseconds timeout);
  ~TheirReader();
  TheirReader(const TheirReader&) = delete;
  TheirReader& operator=(const TheirReader&) = delete;

  /// Runs it on a new file that has the last part of `name`, alone in a folder. So it may change or
  /// remove the file. Throws Failure if it cannot be started.
  Answer read(std::string_view name, ByteSpan bytes) const;

 private:
  std::vector<std::string> words_;
  std::chrono::milliseconds timeout_;
  fs::path scratch_;
  mutable std::atomic<std::uint64_t> runs_ = 0;
};

}  // namespace tor::cross
