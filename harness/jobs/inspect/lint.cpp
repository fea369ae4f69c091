#include "harness/jobs/inspect/lint.hpp"

#include <atomic>

#include "codec/base/text.hpp"
#include "harness/jobs/inspect/lint_baseline.hpp"
#include "harness/support/failure.hpp"

namespace tor {

Outcome lint_paths(const Workspace& workspace, const std::vector<fs::path>& paths,
                   const std::optional<fs::path>& baseline_path) {
  LintInput input(workspace, paths);
  Outcome outcome = input.corpus.begin_outcome();
  std::vector<Source> sources = input.corpus.sources;
  std::optional<fs::path> stock_game;
  std::optional<LintBaseline> baseline;
  if (baseline_path) {
    const Corpus& stock = baseline.emplace(workspace, *baseline_path, input).corpus();
    if (stock.sources.empty())
      throw Failure("--baseline {}: it holds no files", baseline_path->string());
    append(outcome.problems, stock.problems);
    outcome.notes.push_back("baseline: " + shown_path(stock.root));
    if (baseline->lies_under_mod()) {
      outcome.notes.back() += ", which supplies the files that the mod lacks";
      stock_game = baseline->game_folder();
      append(sources, baseline->size_tables_kept());
    }
  }

  std::atomic<std::size_t> in_baseline = 0;
  std::vector<Linted> results = workspace.workers.map(sources, [&](const Source& source) {
    Linted linted = input.lint_source(source, stock_game);
    const std::size_t found = linted.findings.size();
    if (baseline) baseline->remove_known(source, linted);
    in_baseline += found - linted.findings.size();
    return linted;
  });

  std::size_t files = 0;
  std::size_t breaking = 0;
  std::size_t warnings = 0;
  std::size_t unread = 0;
  for (std::size_t at = 0; at < results.size(); ++at) {
    Linted& linted = results[at];
    if (linted.known) outcome.checked.push_back(sources[at].name);
    files += linted.known && at < input.corpus.sources.size() ? 1 : 0;
    unread += linted.problems.empty() ? 0 : 1;
    append(outcome.problems, std::move(linted.problems));
    append(outcome.warnings, std::move(linted.warnings));
    for (auto& [entry, finding] : linted.findings) {
      ++(finding.breaks_game ? breaking : warnings);
      outcome.problems.push_back(
          {.entry = sources[at].name + entry,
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
  if (baseline) summary += fmt::format("; left out {} that the baseline has", in_baseline.load());
  if (unread > 0) summary += fmt::format("; {} could not be read in full", counted(unread, "file"));
  outcome.summary.push_back(std::move(summary));
  if (breaking > 0 && !baseline) {
    outcome.summary.emplace_back(
        "for a mod, --baseline PATH names the stock files, which may account for some of these");
  }
  outcome.json.set("linted", files)
      .set("findings", Json::Object{{"breaks_game", breaking},
                                    {"warning", warnings},
                                    {"in_baseline", in_baseline.load()}});
  return outcome;
}

}  // namespace tor
