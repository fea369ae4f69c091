#include "harness/jobs/inspect/lint.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/corpus/names.hpp"
#include "harness/jobs/inspect/lint_source.hpp"
#include "harness/store/export_sources.hpp"

namespace tor {

Outcome lint_paths(const Workspace& workspace, const std::vector<fs::path>& paths,
                   const std::optional<fs::path>& baseline_path) {
  const Corpus corpus = scan_with_exports(workspace, paths);
  Outcome outcome = corpus.begin_outcome();
  std::vector<Source> sources = corpus.sources;
  std::optional<LintBaseline> baseline;
  if (baseline_path) baseline.emplace(workspace, *baseline_path);
  GameFiles story(workspace, baseline ? &baseline->story() : nullptr);
  story.add(corpus);
  LintContext context{workspace, corpus, story};
  if (baseline) {
    context.baseline = &*baseline;
    std::vector<std::string> names;
    names.reserve(sources.size());
    for (const Source& source : sources) names.push_back(source.with_entry("").name);
    context.overlay = baseline->overlay_of_folder(names, *corpus.disk);
    append(outcome.problems, baseline->corpus().problems);
    outcome.notes.push_back("baseline: " + shown_path(baseline->corpus().root));
    if (context.overlay.is_partial)
      outcome.notes.back() += ", which supplies the files that the mod lacks";
    append(sources, baseline->size_tables_kept(*corpus.disk, context.overlay));
  }

  const auto twins = earlier_twins(names_of(sources));
  std::vector<Linted> results = workspace.workers.map(sources, [&](const Source& source) {
    const std::optional<std::size_t> twin = twins[&source - sources.data()];
    return lint_source(context, source, twin ? &sources[*twin] : nullptr);
  });

  std::uint64_t in_baseline = 0;
  std::size_t files = 0;
  std::size_t breaking = 0;
  std::size_t warnings = 0;
  std::size_t unread = 0;
  for (std::size_t at = 0; at < results.size(); ++at) {
    Linted& linted = results[at];
    in_baseline += linted.in_baseline;
    if (linted.known_format) outcome.checked.push_back(sources[at].name);
    files += linted.known_format && at < corpus.sources.size() ? 1 : 0;
    unread += linted.problems.empty() ? 0 : 1;
    append(outcome.problems, std::move(linted.problems));
    append(outcome.guards, std::move(linted.guards));
    append(outcome.warnings, std::move(linted.warnings));
    const std::string file = sources[at].with_entry("").name;
    for (auto& [entry, finding, stands_for] : linted.findings) {
      (finding.breaks_game ? breaking : warnings) += std::max<std::uint64_t>(stands_for, 1);
      outcome.problems.push_back(
          {.entry = file + entry,
           .verdict = finding.breaks_game ? verdict::breaks_game : verdict::warning,
           .message = std::move(finding.message),
           .rule = std::move(finding.rule),
           .place = std::move(finding.place)});
    }
  }
  if (files == 0 && unread == 0) {
    outcome.problems.push_back(
        {"", verdict::nothing_verified, "found no file of a known format, and no export"});
  }
  std::string summary =
      fmt::format("linted {}: {}, {}", counted(files, "file"),
                  counted(breaking, "game-breaking finding"), counted(warnings, "warning"));
  if (baseline) summary += fmt::format("; left out {} that the baseline has", in_baseline);
  if (unread > 0) summary += fmt::format("; {} could not be read in full", counted(unread, "file"));
  outcome.summary.push_back(std::move(summary));
  if (breaking > 0 && !baseline) {
    outcome.summary.emplace_back(
        "for a mod, --baseline PATH names the stock files, which may account for some of these");
  }
  outcome.json.set("linted", files)
      .set("findings",
           Json::Object{
               {"breaks_game", breaking}, {"warning", warnings}, {"in_baseline", in_baseline}});
  return outcome;
}

}  // namespace tor
