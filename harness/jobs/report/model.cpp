#include "harness/jobs/report/model.hpp"

#include <tuple>

namespace tor::report {

Report::Tests Report::tests() const {
  Tests tests;
  const auto add = [&](bool holds, std::string name) {
    (holds ? tests.passed : tests.failed).push_back(std::move(name));
  };
  const auto add_rebuilds = [&](const std::string& name, const Rebuilds& rebuilds) {
    add(rebuilds.round_trip.all_identical(), "round trip: " + name);
    add(rebuilds.read_back.all_identical(), "read-back: " + name);
  };
  for (const auto& [name, format] : results.formats) add_rebuilds(name, format);
  add_rebuilds("files", results.files);
  const std::size_t rebuilt = std::ranges::count_if(results.sources, [](const auto& source) {
    return source.second.verdict() == name_of(Verdict::identical);
  });
  if (results.formats.empty() || rebuilt == 0) add(false, "something was verified");
  if (rebuilt + results.files.skipped != results.sources.size()) add(false, "every source");

  for (const auto& [rule, probes] : results.probes) {
    if (probes.tried == 0) {
      tests.untried.push_back("probe: " + rule);
    } else {
      add(probes.held(), "probe: " + rule);
    }
  }
  for (const auto& [sentence, fact] : results.facts) {
    if (fact.result == FactResult::not_tested) {
      tests.untried.push_back("fact: " + sentence);
    } else {
      add(fact.result == FactResult::holds && fact.counter_examples == 0, "fact: " + sentence);
    }
  }
  if (const FormatResult* lead = results.formats.find(lead_format(results))) {
    if (lead->bytes.typed == 0) tests.warned.emplace_back(typed_test);
    if (lead->expected_entries_present < lead->expected_entries)
      tests.warned.emplace_back(required_test);
  }
  if (!results.needed_tolerant.empty()) tests.warned.emplace_back(tolerant_test);
  if (!results.pages_passed_over.empty()) tests.warned.emplace_back(tables_test);
  if (const std::optional<LockComparison>& golden = results.provenance.golden) {
    (golden->matches ? tests.passed : tests.warned).emplace_back(lock_test);
  }
  if (!results.problems.empty()) add(false, "no problems");
  return tests;
}

std::string lead_format(const Results& results) {
  const auto rank = [&](const auto& format) {
    return std::tuple(format.first != results.options.only_format,
                      results.expected.find(format.first) == nullptr, format.second.container);
  };
  const auto lead = std::ranges::min_element(results.formats, {}, rank);
  return lead == results.formats.end() ? "" : lead->first;
}

}  // namespace tor::report
