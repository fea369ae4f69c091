#include "harness/jobs/bench/run.hpp"

#include <array>
#include <cmath>
#include <numeric>

#include "harness/support/failure.hpp"

namespace tor::bench {
namespace {

constexpr std::int64_t run_format_version = 1;
constexpr double megabyte = 1e6;
constexpr std::array<std::string_view, 4> kind_names{"floor", "round_trip", "stage", "command"};

double mean_of(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

/// Nothing for a command, which may read other files.
std::optional<double> speed_of(const Run& run, const Measure& measure) {
  if (measure.kind == Measure::Kind::command) return std::nullopt;
  return static_cast<double>(run.bytes) / megabyte / measure.mean();
}

Measure read_measure(const Json& json) {
  const auto* const kind = std::ranges::find(kind_names, json["kind"].string());
  if (kind == kind_names.end()) json["kind"].fail("the kind of a measure is unknown");
  Measure measure{static_cast<Measure::Kind>(kind - kind_names.begin()), json["name"].string()};
  for (const Json& seconds : json["seconds"].array()) {
    if (seconds.real() <= 0) seconds.fail("expected a time above 0");
    measure.seconds.push_back(seconds.real());
  }
  return measure;
}

}  // namespace

double Measure::mean() const {
  return mean_of(seconds);
}

Ratio::Ratio(const Measure& measure, const Measure& floor) : mean(measure.mean() / floor.mean()) {
  std::vector<double> turns(measure.seconds.size());
  std::ranges::transform(measure.seconds, floor.seconds, turns.begin(), std::divides());
  least = std::ranges::min(turns);
  most = std::ranges::max(turns);
  const double middle = mean_of(turns);
  for (double& turn : turns) turn = (turn - middle) * (turn - middle);
  standard_error = std::sqrt(mean_of(turns) / static_cast<double>(turns.size() - 1));
}

const Measure* Run::find(Measure::Kind kind, std::string_view name) const {
  const auto found = std::ranges::find_if(
      measures, [&](const Measure& one) { return one.kind == kind && one.name == name; });
  return found == measures.end() ? nullptr : &*found;
}

Json Run::json() const {
  Json::Array all;
  for (const Measure& measure : measures) {
    const Ratio ratio = ratio_of(measure);
    const std::optional<double> speed = speed_of(*this, measure);
    all.emplace_back(
        Json::Object{{"kind", kind_names.at(static_cast<std::size_t>(measure.kind))},
                     {"name", measure.name},
                     {"mean_seconds", measure.mean()},
                     {"megabytes_per_second", speed ? Json(*speed) : Json()},
                     {"ratio", ratio.mean},
                     {"least_ratio", ratio.least},
                     {"most_ratio", ratio.most},
                     {"seconds", Json::Array(measure.seconds.begin(), measure.seconds.end())}});
  }
  return Json::Object{
      {"format_version", run_format_version},
      {"program", program},
      {"machine", machine},
      {"data",
       Json::Object{
           {"sha256", data_sha256}, {"files", files}, {"identical", identical}, {"bytes", bytes}}},
      {"peak_memory", peak_memory},
      {"measures", std::move(all)}};
}

std::vector<std::string> Run::table() const {
  std::size_t width = 0;
  for (const Measure& measure : measures) width = std::max(width, measure.name.size() + 2);
  const auto line = [&](const auto&... cells) {
    return fmt::format("{1:<{0}} {2:>10} {3:>9} {4:>8}  {5}", width, cells...);
  };
  std::vector<std::string> lines{line("", "ms", "MB/s", "x floor", "spread")};
  for (const Measure& measure : measures) {
    const Ratio ratio = ratio_of(measure);
    const std::optional<double> speed = speed_of(*this, measure);
    const auto [least, most] = std::ranges::minmax(measure.seconds);
    lines.push_back(line((measure.kind == Measure::Kind::stage ? "  " : "") + measure.name,
                         fmt::format("{:.2f}", 1000 * measure.mean()),
                         speed ? fmt::format("{:.1f}", *speed) : "",
                         fmt::format("{:.2f}", ratio.mean),
                         measure.kind == Measure::Kind::floor
                             ? fmt::format("{:.2f} to {:.2f} ms", 1000 * least, 1000 * most)
                             : fmt::format("{:.2f} to {:.2f}", ratio.least, ratio.most)));
  }
  lines.push_back(
      fmt::format("peak memory: {:.0f} MB", static_cast<double>(peak_memory) / megabyte));
  lines.push_back("machine: " + machine);
  lines.push_back("program: " + program);
  return lines;
}

Run Run::read(const fs::path& file) try {
  const Json json = Json::parse(as_text(read_file(file)));
  json.require_version(run_format_version);
  const Json& data = json["data"];
  Run run{json["program"].string(),   json["machine"].string(),  data["sha256"].string(),
          data["files"].count(),      data["identical"].count(), data["bytes"].count(),
          json["peak_memory"].count()};
  for (const Json& listed : json["measures"].array()) {
    const std::size_t repeats = run.measures.emplace_back(read_measure(listed)).seconds.size();
    if (repeats < fewest_repeats || repeats != run.measures.front().seconds.size()) {
      listed.fail(fmt::format("expected as many times as the floor has, and at least {}, found {}",
                              fewest_repeats, repeats));
    }
  }
  if (run.measures.size() < 2 || run.measures[0].kind != Measure::Kind::floor ||
      run.measures[1].kind != Measure::Kind::round_trip) {
    json["measures"].fail("the measures must start with the floor and the round trip");
  }
  return run;
} catch (const Json::Error& error) {
  throw Failure("{}: expected what tor bench --json prints: {}", error.place_in(path_text(file)),
                error.message);
}

}  // namespace tor::bench
