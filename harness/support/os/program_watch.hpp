#pragma once

#include "harness/support/os/process.hpp"

namespace tor::os {

/// Gathers what a running program prints, and holds it to its limits.
class ProgramWatch {
 public:
  static constexpr std::size_t piece = 64 << 10;

  explicit ProgramWatch(const ProgramLimits& limits)
      : most_(limits.output), deadline_(std::chrono::steady_clock::now() + limits.time) {}

  void add_errors(ByteSpan bytes) {
    errors_total_ += bytes.size();
    run.errors += as_text(bytes);
    if (run.errors.size() > 2 * piece) run.errors.erase(0, run.errors.size() - piece);
  }

  /// If so, says which in `run`.
  bool is_past_a_limit(bool ended) {
    if (run.output.size() > most_) {
      run.end = ProgramRun::End::flooded_output;
    } else if (errors_total_ > most_) {
      run.end = ProgramRun::End::flooded_errors;
    } else if (!ended && std::chrono::steady_clock::now() > deadline_) {
      run.end = ProgramRun::End::timed_out;
    } else {
      return false;
    }
    return true;
  }

  ProgramRun run;

 private:
  std::uint64_t most_;
  std::chrono::steady_clock::time_point deadline_;
  std::uint64_t errors_total_ = 0;
};

}  // namespace tor::os
