#include "harness/jobs/cross_check/edit_results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "codec/base/text.hpp"
#include "harness/diff/diff.hpp"

namespace tor::cross {
namespace {

struct EditCounts {
  std::size_t accepted = 0;
  std::size_t rejected = 0;
  std::size_t failed = 0;
  std::size_t refused = 0;

  void add(const std::vector<EditResult>& edits) {
    using End = EditResult::End;
    accepted += std::ranges::count(edits, End::accepted, &EditResult::end);
    rejected += std::ranges::count(edits, End::rejected, &EditResult::end);
    failed += std::ranges::count(edits, End::failed, &EditResult::end);
    refused += std::ranges::count(edits, End::refused, &EditResult::end);
  }

  std::size_t built() const { return accepted + rejected + failed; }

  std::string_view status() const {
    if (built() == 0) return refused == 0 ? "untried" : "refused";
    if (accepted == 0) return "unsafe";
    return accepted == built() ? "safe" : "partly";
  }

  Json json() const {
    return Json::Object{{"accepted", accepted},
                        {"rejected", rejected},
                        {"command_failed", failed},
                        {"refused_by_build", refused}};
  }
};

/// "; 4 rejected (longer, shorter)", or nothing if no edit ended so.
std::string edits_that_ended(const std::vector<EditResult>& edits, EditResult::End end,
                             std::string_view words) {
  std::vector<std::string> kinds;
  std::size_t count = 0;
  for (const EditResult& edit : edits) {
    if (edit.end != end) continue;
    ++count;
    if (std::ranges::count(kinds, edit.kind) == 0) kinds.emplace_back(edit.kind);
  }
  return count == 0 ? "" : fmt::format("; {} {} ({})", count, words, join(kinds, ", "));
}

std::string describe_edits(const TargetResults& results, const EditCounts& counts) {
  using End = EditResult::End;
  if (!results.has_sites) return "no file has a value or row to edit";
  if (results.edits.empty()) return "found no other value or order that fits";
  return fmt::format("{} accepted", counts.accepted) +
         edits_that_ended(results.edits, End::rejected, "rejected") +
         edits_that_ended(results.edits, End::failed, "crashed or hung the reader") +
         edits_that_ended(results.edits, End::refused, "refused by build");
}

/// The edits of a named target that the reader did not accept, or else why it accepted none.
std::vector<Problem> problems_of(const TargetResults& results, const EditCounts& counts) {
  std::vector<Problem> problems;
  Problem none{results.target.name, verdict::nothing_verified,
               "no edit was accepted: " + describe_edits(results, counts)};
  for (const EditResult& edit : results.edits) {
    if (edit.end == EditResult::End::refused) {
      if (none.details.size() < 3) none.details.push_back(edit.problem.text());
    } else if (edit.end != EditResult::End::accepted) {
      problems.push_back(edit.problem);
    }
  }
  if (counts.built() == 0) problems.push_back(std::move(none));
  std::vector<Problem*> alike;
  alike.reserve(problems.size());
  for (Problem& problem : problems) alike.push_back(&problem);
  fold_repeats(alike);
  return problems;
}

}  // namespace

void report_edits(const std::vector<TargetResults>& targets, bool verbose, Outcome& outcome) {
  const auto is_named = [](const TargetResults& results) { return results.target.named; };
  const auto is_listed = [&](const TargetResults& results) {
    return is_named(results) || results.has_sites || verbose;
  };
  // With `--edit all` these lines are what was asked for.
  std::vector<std::string>& lines =
      std::ranges::all_of(targets, is_named) ? outcome.listing : outcome.body;
  std::size_t width = 0;
  for (const TargetResults& results : targets) {
    if (is_listed(results)) width = std::max(width, results.target.name.size());
  }
  EditCounts all;
  std::size_t unlisted = 0;
  std::set<std::string> checked;
  Json::Array list;
  for (const TargetResults& results : targets) {
    EditCounts counts;
    counts.add(results.edits);
    all.add(results.edits);
    if (is_listed(results)) {
      lines.push_back(fmt::format("{:<7}  {:<{}}  {}", counts.status(), results.target.name, width,
                                  describe_edits(results, counts)));
    } else {
      ++unlisted;
    }
    Json::Array others;
    bool has_reason = false;
    for (const EditResult& edit : results.edits) {
      checked.insert(edit.problem.entry);
      if (edit.end == EditResult::End::accepted) continue;
      others.push_back(edit.problem.json());
      // A refusal is no problem, but a pass may owe much to it.
      const bool is_refusal = edit.end == EditResult::End::refused;
      const bool explains_pass = is_refusal && counts.built() > 0 && is_named(results);
      if (verbose ? is_refusal || !is_named(results)
                  : explains_pass && !std::exchange(has_reason, true)) {
        lines.push_back(fmt::format("    {}: {}", edit.problem.verdict, edit.problem.text()));
        for (const std::string& detail : edit.problem.details) lines.push_back("        " + detail);
      }
    }
    if (is_named(results)) append(outcome.problems, problems_of(results, counts));
    list.push_back(counts.json()
                       .set("name", results.target.name)
                       .set("status", counts.status())
                       .set("not_accepted", std::move(others)));
  }
  if (all.accepted == 0 && std::ranges::none_of(targets, is_named))
    outcome.problems.push_back({"", verdict::nothing_verified, "no edit at all was accepted"});
  outcome.checked.insert(outcome.checked.end(), checked.begin(), checked.end());

  std::string& summary =
      outcome.summary.emplace_back(fmt::format("{}/{} edits accepted", all.accepted, all.built()));
  if (all.refused > 0) summary += fmt::format("; build refused {} more", all.refused);
  if (unlisted > 0) {
    summary += fmt::format("; no file has anything to edit in {}",
                           counted(unlisted, "other table or column", "other tables and columns"));
  }
  outcome.json.set("edits", all.json()).set("targets", std::move(list));
}

}  // namespace tor::cross
