#include "harness/jobs/bench/method.hpp"

#include "codec/base/text.hpp"
#include "codec/core/compression.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/log.hpp"
#include "harness/support/os/process.hpp"
#include "harness/support/timings.hpp"
#include "harness/verify/verify.hpp"

namespace tor::bench {
namespace {

template <class Work>
double seconds_of(const Work& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

/// Finding the streams is not timed, and their output buffer is reused, so the floor is as low as
/// it can fairly be.
double inflate_seconds(const Tree& tree, Bytes& payload) {
  double seconds = 0;
  walk(tree.root, [&](const Node& node, const Node*) {
    for (const auto& named : node.content.kept) {
      const Kept& kept = named.second;
      if (!kept.payload) continue;
      payload.truncate(0);
      payload.append(kept.payload->size(), 0);
      seconds += seconds_of([&] {
        decompress(kept.method, kept.bytes, payload);
        // A store that the compiler must make, even with both calls in view.
        [[maybe_unused]] const volatile std::uint32_t crc = crc32_of(payload);
      });
    }
  });
  return seconds;
}

/// One thread that only reads the files, takes SHA-256, and inflates with CRC.
double floor_seconds(const Workspace& workspace, const Corpus& corpus) {
  Bytes payload;
  double seconds = 0;
  for (const Source& source : corpus.sources) {
    seconds += seconds_of([&] { digest_file(source.path); });
    const Loaded loaded = load(workspace, source);
    if (loaded.tree) seconds += inflate_seconds(*loaded.tree, payload);
  }
  return seconds;
}

double command_seconds(const std::string& name, const std::string& command) {
  os::ProgramRun run;
  const double seconds = seconds_of([&] {
    run = os::run_in_shell(command,
                           {std::chrono::hours(24), std::numeric_limits<std::uint64_t>::max()});
  });
  if (run.end == os::ProgramRun::End::exited && run.code == 0) return seconds;
  const std::vector<std::string_view> errors = split(run.errors, '\n');
  throw Failure("--command {}: expected exit code 0, found {}{}{}", name,
                run.end == os::ProgramRun::End::exited    ? std::to_string(run.code)
                : run.end == os::ProgramRun::End::crashed ? run.crash
                                                          : "no end in a day",
                errors.empty() ? "" : ": ", errors.empty() ? "" : errors.back());
}

class Stopwatch {
 public:
  Stopwatch(const Workspace& workspace, const Corpus& corpus, std::size_t repeats)
      : workspace_(workspace), corpus_(corpus), repeats_(repeats) {
    workspace_.verbose = false;
    workspace_.workers = {};
  }

  /// Adds one pass over the files to a repeat. Returns the time of its round trip.
  double pass(std::size_t repeat, std::size_t jobs) {
    using enum Measure::Kind;
    at(floor, "floor", repeat) += floor_seconds(workspace_, corpus_);
    const double seconds = round_trip_seconds(1, nullptr);
    at(round_trip, "round trip", repeat) += seconds;
    // Apart, because timing the stages slows the whole.
    Timings timings;
    round_trip_seconds(1, &timings);
    for (const auto& [name, spent] : timings.stages()) at(stage, name, repeat) += spent;
    if (jobs > 1) {
      at(round_trip, fmt::format("round trip, {} jobs", jobs), repeat) +=
          round_trip_seconds(jobs, nullptr);
    }
    return seconds;
  }

  /// A pass that is too quick to time well is made several times, and the mean is taken.
  void time_files(std::size_t repeat, std::size_t jobs) {
    constexpr double least_seconds = 0.02;
    double passes = 0;
    for (double seconds = 0; seconds < least_seconds; ++passes) seconds += pass(repeat, jobs);
    for (Measure& measure : measures) measure.seconds[repeat] /= passes;
  }

  /// No time is 0, however coarse the clock.
  double& at(Measure::Kind kind, const std::string& name, std::size_t repeat) {
    auto found = std::ranges::find_if(
        measures, [&](const Measure& one) { return one.kind == kind && one.name == name; });
    if (found == measures.end())
      found = measures.insert(found, {kind, name, std::vector(repeats_, 1e-9)});
    return found->seconds[repeat];
  }

  std::vector<Measure> measures;

 private:
  double round_trip_seconds(std::size_t jobs, StageClock* clock) const {
    Workspace timed = workspace_;
    timed.workers.jobs = jobs;
    timed.decoding.clock = clock;
    return seconds_of([&] { round_trip(timed, corpus_); });
  }

  Workspace workspace_;
  const Corpus& corpus_;
  std::size_t repeats_;
};

}  // namespace

std::vector<Measure> take_measures(const Workspace& workspace, const Corpus& corpus,
                                   const Options& options) {
  Stopwatch watch(workspace, corpus, options.repeats);
  for (std::size_t repeat = 0; repeat < options.repeats; ++repeat) {
    if (workspace.verbose) log::detail(fmt::format("repeat {} of {}", repeat + 1, options.repeats));
    watch.time_files(repeat, workspace.workers.jobs);
    for (const auto& [name, command] : options.commands)
      watch.at(Measure::Kind::command, name, repeat) = command_seconds(name, command);
  }
  return std::move(watch.measures);
}

}  // namespace tor::bench
