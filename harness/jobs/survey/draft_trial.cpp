#include "harness/jobs/survey/draft_trial.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/jobs/survey/draft.hpp"
#include "harness/verify/totals.hpp"

namespace tor::survey {
namespace {

/// For a page that no other has.
std::string draft_name(const Registry& registry, const std::string& magic) {
  std::string name = lower(trim(magic));
  if (!is_identifier(name) || name.starts_with('_') || name.starts_with("sqlite"))
    name = "magic_" + to_hex(as_bytes(magic));
  return registry.find(name) != nullptr &&
                 (registry.spec().is_built_in(name) || name == raw_format().name())
             ? name + "_draft"
             : name;
}

struct Trial {
  std::uint64_t identical = 0;
  Tally tally;
  std::optional<std::pair<std::uint64_t, Problem>> first_problem;
};

/// The round trip of each entry, by the page alone. Throws PageError.
Trial try_page(const Workspace& workspace, const Group& group, const std::string& name,
               const std::string& page) {
  const Workspace own{std::make_shared<Registry>(std::vector<PageText>{{name, name + ".md", page}}),
                      {.limits = workspace.decoding.limits}};
  const Node guide{.format = own.registry->find(name)};
  DecodeOptions options = own.decoding;
  options.guide = &guide;
  Trial trial;
  std::mutex mutex;
  // A file of no known format is read into memory for this.
  options.limits.file_size = std::min(options.limits.file_size, 1024 * Limits::mebibyte);
  group.for_each(options.limits.file_size,
                 [&](std::uint64_t order, const std::string& entry, const Specimen& one) {
                   Loaded loaded{.size = one.size};
                   if (one.start.size() == one.size) {
                     loaded.tree = decode(*own.registry, entry, one.start, options);
                   } else {
                     loaded.problem = Problem::from(
                         entry, limit::file_size.refusal(options.limits, std::to_string(one.size)));
                   }
                   const FileResult result = check(own, {.name = entry}, loaded);
                   const std::scoped_lock lock(mutex);
                   trial.tally += result.tally;
                   if (result.verdict == Verdict::identical) {
                     ++trial.identical;
                   } else if (!trial.first_problem || order < trial.first_problem->first) {
                     trial.first_problem = {order, result.problems.at(0)};
                   }
                 });
  return trial;
}

}  // namespace

void add_draft(const Workspace& workspace, const Group& group, const Theory& theory,
               Outcome& outcome) {
  const std::string name = draft_name(*workspace.registry, group.magic());
  std::string page;
  Trial trial;
  for (const Detail detail : {Detail::pieces, Detail::tables, Detail::header, Detail::magic}) {
    std::string plainer = draft_page(name, group, theory, detail);
    if (plainer == page) continue;
    if (trial.first_problem)
      outcome.notes.push_back("the draft says less, as a fuller one failed: " +
                              trial.first_problem->second.text());
    page = std::move(plainer);
    try {
      trial = try_page(workspace, group, name, page);
    } catch (const PageError& error) {
      trial = {.first_problem = std::pair(0, Problem{"", verdict::refused, error.what()})};
    }
    if (!trial.first_problem) break;
  }
  if (trial.first_problem) outcome.problems.push_back(trial.first_problem->second);
  const bool is_outranked = std::ranges::any_of(
      group.totals().formats, [&](const std::string& format) { return format != name; });
  const std::uint64_t entries = group.totals().entries;
  outcome.summary.push_back(
      fmt::format("the draft round-trips {} of {}: {} typed, {} derived, {} carried",
                  trial.identical, counted(entries, "entry", "entries"), trial.tally.typed,
                  trial.tally.derived, trial.tally.carried));
  outcome.summary.push_back(
      fmt::format("save it as DIR/formats/{}.md, and use it with --docs DIR{}", name,
                  is_outranked || name.ends_with("_draft") ? " --format " + name : ""));
  outcome.json.set("draft", Json::Object{{"name", name},
                                         {"page", page},
                                         {"identical", trial.identical},
                                         {"bytes", tally_json(trial.tally)}});
  outcome.data = std::move(page);
}

}  // namespace tor::survey
