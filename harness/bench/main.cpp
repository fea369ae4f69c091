// tor-bench [--benchmark_...] [--corpus LABEL PATH]... [--command NAME COMMAND]...
//           [--ten-times NAME COMMAND]...
// ci/bench chooses the corpora and commands, and compares the results with their targets.

#include <benchmark/benchmark.h>

#include "harness/bench/bench.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/os/os.hpp"

int main(int argc, char** argv) try {
  tor::os::prepare_process();
  benchmark::Initialize(&argc, argv);
  benchmark::SetDefaultTimeUnit(benchmark::kMillisecond);
  const tor::Workspace workspace = tor::Workspace::open();
  std::list<tor::Corpus> corpora;
  for (int at = 1; at < argc; at += 3) {
    const std::string_view flag = argv[at];
    const bool is_command = flag == "--command" || flag == "--ten-times";
    if (at + 2 >= argc || (flag != "--corpus" && !is_command)) {
      throw tor::Failure(
          "expected --corpus LABEL PATH, or --command or --ten-times NAME COMMAND, found {}", flag);
    }
    if (is_command) {
      tor::bench::add_command(argv[at + 1], argv[at + 2], flag == "--command" ? 1 : 10);
      continue;
    }
    corpora.push_back(tor::Corpus::scan(workspace, {argv[at + 2]}));
    tor::bench::add_floor(argv[at + 1], workspace, corpora.back());
    tor::bench::add_stages(argv[at + 1], workspace, corpora.back());
  }
  return benchmark::RunSpecifiedBenchmarks() > 0 ? 0 : 2;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
