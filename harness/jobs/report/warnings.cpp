#include "harness/jobs/report/warnings.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <utility>

#include "codec/base/text.hpp"
#include "harness/jobs/report/pages.hpp"
#include "harness/support/log.hpp"

namespace tor::report {
namespace {

/// "invk" for a warning that starts "docs/formats/invk.md:12: ". Empty if it names no page.
std::string page_warned_of(std::string_view warning) {
  constexpr std::string_view folder = "formats/";
  const std::string text = lower(warning);
  for (std::size_t at = text.find(folder); at != text.npos; at = text.find(folder, at + 1)) {
    const std::size_t start = at + folder.size();
    const std::size_t end = text.find_first_of("/:", start);
    if (end != text.npos && text[end] == ':')
      return text.substr(start, std::min(end, text.find('.', start)) - start);
  }
  return {};
}

bool says_passed_over(std::string_view warning) {
  const auto says = [&](std::string_view words) { return warning.find(words) != warning.npos; };
  // A page of prose has no table to lose. If it had one, that gets a warning of its own.
  if (says("it has no table of a known kind") || says("it has no record whose")) return false;
  return says(": passed over") || says(" applies to nothing: ");
}

}  // namespace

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
  std::vector<std::string> unread = spec.warnings();
  append(unread, workspace.docs_warnings);
  for (const std::string& warning : unread) {
    const std::string page = page_warned_of(warning);
    // A page that was not even loaded might have read some of these files.
    if (says_passed_over(warning) &&
        (met.contains(page) || std::ranges::count(spec.pages(), page) == 0)) {
      pages.insert(page);
    }
  }
  // A user's page that matched no file is likely the one meant for review, unless another is.
  const bool lead_is_meant = !results.options.only_format.empty() || !results.expected.empty() ||
                             !spec.is_built_in(lead_format(results));
  for (const std::string& warning :
       workspace.page_use->warnings(registry, workspace.decoding.only_format)) {
    const std::string page = page_warned_of(warning);
    if (met.contains(page) || !lead_is_meant) pages.insert(page);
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
