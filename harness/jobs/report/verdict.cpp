#include "harness/jobs/report/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "codec/base/text.hpp"

namespace tor::report {
namespace {

std::string problem_clause(const ReportedProblem& problem) {
  const std::string rule = problem.rule.empty() ? "" : " (" + problem.rule + ')';
  if (problem.entry.empty()) return problem.message + rule;
  return fmt::format("{}: {}{}", problem.entry, problem.verdict, rule);
}

std::string warning_clause(const Results& results, std::string_view test) {
  const std::string lead = lead_format(results);
  if (test == typed_test) return fmt::format("{} has no typed byte", lead);
  if (test == required_test) {
    const FormatResult& format = *results.formats.find(lead);
    const std::uint64_t present = format.expected_entries_present;
    return fmt::format(
        "{} of the {} {} entries that its page requires were checked, as the rest are absent "
        "or excluded{}",
        present == 0 ? "none" : fmt::format("only {}", present), format.expected_entries, lead,
        format.absent_entries.empty() ? "" : " (" + first_few(format.absent_entries) + ')');
  }
  if (test == tolerant_test) {
    return fmt::format("{} needed --tolerant ({})",
                       counted(results.needed_tolerant.size(), "entry", "entries"),
                       first_few(results.needed_tolerant));
  }
  if (test == tables_test) {
    return fmt::format("a table was passed over on the page of {}",
                       first_few(results.pages_passed_over));
  }
  return "the sources do not match the golden set's lock";
}

}  // namespace

std::string first_few(const std::vector<std::string>& names, std::string_view separator) {
  constexpr std::size_t most = 3;
  std::vector<std::string> shown(names.begin(),
                                 names.size() > most ? names.begin() + most : names.end());
  if (names.size() > most) shown.push_back(fmt::format("and {} more", names.size() - most));
  return join(shown, separator);
}

std::vector<std::string> reasons(const Report& report) {
  const Report::Tests tests = report.tests();
  std::vector<std::string> clauses;
  if (tests.failed.empty()) {
    for (const std::string& test : tests.warned)
      clauses.push_back(warning_clause(report.results, test));
    return clauses;
  }
  for (const ReportedProblem& problem : report.results.problems)
    clauses.push_back(problem_clause(problem));
  return {clauses.empty() ? "failed checks: " + first_few(tests.failed) : first_few(clauses, "; ")};
}

std::string reasons_sentence(const Report& report) {
  const std::vector<std::string> all = reasons(report);
  if (all.empty()) return {};
  return fmt::format(" {}: {}.", all.size() > 1 ? "Reasons" : "Reason", join(all, "; "));
}

}  // namespace tor::report
