#include "harness/jobs/bench/against.hpp"

#include <fmt/format.h>

#include <cmath>

namespace tor::bench {
namespace {

/// How far a ratio can move by chance. Repeats share their run's conditions, so their scatter alone
/// understates it; and a stage that takes next to no time can double for no reason.
double noise_between(const Ratio& before, const Ratio& after, const Run& earlier,
                     Measure::Kind kind) {
  const double whole = earlier.ratio_of(earlier.measures[1]).mean;
  return std::max({3 * std::hypot(before.standard_error, after.standard_error), before.mean / 10,
                   kind == Measure::Kind::stage ? whole / 20 : 0});
}

}  // namespace

void compare_runs(const Run& earlier, const Run& now, Outcome& outcome) {
  if (earlier.machine != now.machine) {
    outcome.warnings.push_back(
        fmt::format("the earlier run was on another machine, which can change a ratio too: {}",
                    earlier.machine));
  }
  if (now.identical < earlier.identical) {
    outcome.problems.push_back(
        {"", verdict::different,
         fmt::format(
             "expected {} identical files as in the earlier run, found {}, so the times are "
             "of other work",
             earlier.identical, now.identical)});
  }
  outcome.listing.push_back(fmt::format("against {}:", earlier.program));
  Json::Array compared;
  std::size_t slower = 0;
  for (const Measure& measure : std::span(now.measures).subspan(1)) {
    const Measure* was = earlier.find(measure.kind, measure.name);
    if (was == nullptr) {
      outcome.listing.push_back(fmt::format("  {}: not in the earlier run", measure.name));
      continue;
    }
    const Ratio before = earlier.ratio_of(*was);
    const Ratio after = now.ratio_of(measure);
    const double noise = noise_between(before, after, earlier, measure.kind);
    const double growth = after.mean - before.mean;
    const std::string_view result = growth > noise ? "slower" : -growth > noise ? "faster" : "same";
    const std::string text = fmt::format("{}: {:.2f} -> {:.2f} x the floor, noise {:.2f}",
                                         measure.name, before.mean, after.mean, noise);
    outcome.listing.push_back(fmt::format("  {}: {}", text, result));
    compared.emplace_back(Json::Object{{"name", measure.name},
                                       {"before", before.mean},
                                       {"after", after.mean},
                                       {"noise", noise},
                                       {"result", result}});
    if (growth <= noise) continue;
    ++slower;
    outcome.problems.push_back({"", "slower", text});
  }
  for (const Measure& measure : earlier.measures) {
    if (now.find(measure.kind, measure.name) == nullptr)
      outcome.listing.push_back(fmt::format("  {}: not in this run", measure.name));
  }
  outcome.summary.push_back(
      fmt::format("{}/{} ratios are slower than the noise allows", slower, compared.size()));
  outcome.json.set("against", std::move(compared));
}

}  // namespace tor::bench
