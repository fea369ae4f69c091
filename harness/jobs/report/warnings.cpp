#include "harness/jobs/report/warnings.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "codec/base/text.hpp"
#include "harness/jobs/report/pages.hpp"
#include "harness/support/log.hpp"

namespace tor::report {

std::vector<std::string> all_warnings(const Workspace& workspace, const Outcome& outcome) {
  Outcome concluded{.guards = outcome.guards, .warnings = outcome.warnings};
  workspace.conclude(concluded);
  std::vector<std::string> all = log::warnings_so_far();
  append(all, std::move(concluded.warnings));
  return all;
}

std::vector<std::string> pages_passed_over(const Workspace& workspace, const Results& results) {
  const Registry& registry = *workspace.registry;
  const Spec& spec = registry.spec();
  const PageSet met = pages_met(registry, results);
  std::set<std::string> pages;
  for (const std::string& page : workspace.partly_read_pages) {
    // A page that was not even loaded might have read some of these files.
    if (met.contains(page) || std::ranges::count(spec.pages(), page) == 0) pages.insert(page);
  }
  // A user's page that matched no file is likely the one meant for review, unless another is.
  const bool lead_is_meant = !results.options.only_format.empty() || !results.expected.empty() ||
                             !spec.is_built_in(lead_format(results));
  for (const PageTable* table :
       workspace.page_use->unused(registry, workspace.decoding.only_format)) {
    // A format's own page that was met without applying has only lent its records.
    const bool is_format = std::ranges::count(spec.format_pages(), table->page) > 0;
    if ((met.contains(table->page) && !is_format) || !lead_is_meant) pages.insert(table->page);
  }
  return {pages.begin(), pages.end()};
}

std::string without_values(std::string message) {
  // How each such message is known, and where its quotation starts.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 5> quoting{{
      {" applied to nothing", ": "},
      {"skipped, but it starts as", "; yet "},
      {"kept as hex rows, because", " does not fit it: "},
      {"its rows are", ", but its header says "},
      {"decoded up to offset", ": "},
  }};
  for (const auto& [known_by, before_values] : quoting) {
    const std::size_t cut = message.find(before_values, message.find(known_by));
    if (cut != std::string::npos) return message.substr(0, cut) + " ...";
  }
  return message;
}

}  // namespace tor::report
