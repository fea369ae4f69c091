#include <benchmark/benchmark.h>

#include "codec/base/text.hpp"
#include "harness/bench/bench.hpp"
#include "harness/support/failure.hpp"

namespace tor::bench {

void add_command(const std::string& name, const std::string& command, std::int64_t runs) {
  const auto measure = [command](benchmark::State& state) {
    // GNU time reports the peak memory in KiB, after any note on the exit status.
    const fs::path peak = scratch_beside(fs::current_path() / "peak");
    const std::string timed =
        fmt::format("/usr/bin/time -f %M -o {} {} >/dev/null", peak.filename().string(), command);
    int status = 0;
    bool first = true;
    for ([[maybe_unused]] const auto iteration : state) {
      const int before = std::exchange(status, std::system(timed.c_str()));
      if (!first && status != before) throw Failure("ends differently each time: {}", command);
      first = false;
    }
    const Bytes report = read_file(peak);
    fs::remove(peak);
    // Exit code 1 is a result, such as a difference found. Anything else means that no work was
    // done.
    if (status != 0 && !starts_with(report, "Command exited with non-zero status 1\n")) {
      throw Failure("could not run: {}", command);
    }
    const std::uint64_t kibibytes = parse_number(split(as_text(report), '\n').back()).value_or(0);
    state.counters["peak_MB"] = static_cast<double>(kibibytes) * 1024 / 1e6;
    state.counters["exit"] = status == 0 ? 0 : 1;
  };
  benchmark::RegisterBenchmark(name.c_str(), measure)->UseRealTime()->Iterations(runs);
}

}  // namespace tor::bench
