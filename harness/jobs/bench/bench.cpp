#include "harness/jobs/bench/bench.hpp"

#include "codec/base/text.hpp"
#include "harness/jobs/bench/against.hpp"
#include "harness/jobs/bench/method.hpp"
#include "harness/support/build_info.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"
#include "harness/support/os/system.hpp"
#include "harness/verify/verify.hpp"

namespace tor::bench {
namespace {

/// Says what the files are, by a round trip that also brings them into the page cache.
Run warm_up(const Workspace& workspace, const Corpus& corpus, Outcome& outcome) {
  const std::vector<FileResult> results = round_trip(workspace, corpus);
  Run run{fmt::format("tor {} (commit {}), compiler {}", build_info.version, build_info.commit,
                      __VERSION__),
          os::describe_machine()};
  std::vector<std::string> hashes{options_json(workspace.decoding).dump()};
  for (const FileResult& file : results) {
    if (file.verdict == Verdict::unreadable) append(outcome.problems, file.problems);
    hashes.push_back(file.sha256);
    run.bytes += file.size;
  }
  std::ranges::sort(hashes);
  run.data_sha256 = sha256(join(hashes, "\n"));
  const Totals totals(*workspace.registry, results);
  require_counts(workspace, totals, {}, outcome);
  run.files = results.size();
  run.identical = totals.files.identical;
  if (const std::size_t failed = totals.files.total() - run.identical; failed > 0) {
    outcome.warnings.push_back(fmt::format(
        "the round trip fails for {}, which may be timed only in part; see tor round-trip",
        counted(failed, "file")));
  }
  return run;
}

}  // namespace

Outcome benchmark(const Workspace& workspace, const std::vector<fs::path>& paths,
                  const Options& options) {
  const std::optional<Run> earlier =
      options.against ? std::optional(Run::read(*options.against)) : std::nullopt;
  const Corpus corpus = Corpus::scan(workspace, paths);
  Outcome outcome = corpus.begin_outcome();
  Run run = warm_up(workspace, corpus, outcome);
  if (!outcome.problems.empty()) return outcome;
  if (earlier && earlier->data_sha256 != run.data_sha256) {
    throw Failure(
        "--against {}: that run was on other files, or with other options, so its ratios say "
        "nothing of these: {} of {} then, and {} of {} now",
        path_text(*options.against), counted(earlier->files, "file"),
        counted(earlier->bytes, "byte"), counted(run.files, "file"), counted(run.bytes, "byte"));
  }
  run.measures = take_measures(workspace, corpus, options);
  run.peak_memory = os::peak_memory();

  outcome.json = run.json();
  outcome.listing = run.table();
  outcome.summary.push_back(
      fmt::format("the round trip takes {:.2f} x the floor: {}, {}, mean of {} repeats",
                  run.ratio_of(run.measures[1]).mean, counted(run.files, "file"),
                  counted(run.bytes, "byte"), options.repeats));
  if (earlier) compare_runs(*earlier, run, outcome);
  return outcome;
}

}  // namespace tor::bench
