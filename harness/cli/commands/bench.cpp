#include "harness/jobs/bench/bench.hpp"

#include "harness/cli/commands/commands.hpp"
#include "harness/jobs/bench/run.hpp"
#include "harness/support/failure.hpp"

namespace tor::cli {
namespace {

Outcome run_bench(const Workspace& workspace, const Given& given) {
  bench::Options options{.against = given.path("--against")};
  options.repeats = given.amount("--repeats").value_or(options.repeats);
  if (options.repeats < bench::Run::fewest_repeats) {
    throw Failure("--repeats: expected at least {}, to give a spread, found {}",
                  bench::Run::fewest_repeats, options.repeats);
  }
  for (const std::string& item : given.all("--command")) {
    const std::size_t equals = item.find('=');
    if (equals == 0 || equals == item.npos || equals + 1 == item.size())
      throw Failure("--command: expected NAME=COMMAND, found \"{}\"", item);
    const std::string name = item.substr(0, equals);
    for (const auto& [taken, command] : options.commands) {
      if (taken == name) throw Failure("--command: the name \"{}\" is repeated", name);
    }
    options.commands.emplace_back(name, item.substr(equals + 1));
  }
  return bench::benchmark(workspace, given.paths(), options);
}

}  // namespace

Command bench_command() {
  return {
      "bench",
      "Time the round trip against only reading, hashing and inflating",
      {whole_files_argument(),
       {"--against", "FILE", "Fail if a ratio is slower than in this run, stored with --json"},
       {.name = "--repeats",
        .value = "N",
        .help = "How often to time each thing (default: 7)",
        .most = 1000},
       {.name = "--command",
        .value = "NAME=COMMAND",
        .help = "Also time this shell command, from start to exit",
        .repeats = true}},
      {"tor bench Data", "tor bench Data --json > run.json", "tor bench Data --against run.json",
       "tor bench Data --command 'gate=tor gate Data --golden golden --jobs 1'"},
      run_bench};
}

}  // namespace tor::cli
