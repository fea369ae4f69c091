#include "harness/jobs/cross_check/cross_check.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/diff/diff.hpp"
#include "harness/jobs/cross_check/rows_folder.hpp"
#include "harness/jobs/cross_check/trial.hpp"

namespace tor {
namespace {

using cross::Results;
using cross::Score;

struct CrossCheckedFile {
  FileResult own;  ///< tor's round trip. Its rows are no standard unless that holds.
  Results results;
};

void add_results(Results& all, Results more) {
  all.rows.add(more.rows);
  all.bytes.add(more.bytes);
  for (const auto& [rule, score] : more.probes) all.probes[rule].add(score);
  all.unprobed += more.unprobed;
  all.in_stock_layout += more.in_stock_layout;
  append(all.entries, std::move(more.entries));
  append(all.problems, std::move(more.problems));
}

/// One fault in a command shows in every entry, so the log has it once.
void fold_alike(std::vector<Problem>& problems) {
  std::map<std::pair<std::string_view, std::string>, std::vector<Problem*>> kinds;
  for (Problem& problem : problems) {
    if (problem.verdict == cross::lenient || problem.verdict == cross::command_failed ||
        problem.verdict == cross::wrongly_refused) {
      kinds[{problem.verdict, problem.rule}].push_back(&problem);
    }
  }
  for (const auto& [kind, alike] : kinds) fold_repeats(alike);
}

Json score_json(const Score& score, std::string_view passed) {
  return Json(Json::Object()).set("total", score.total).set(passed, score.passed);
}

void summarise_command(const Format& format, const Results& all, Outcome& outcome) {
  outcome.summary.push_back(fmt::format("{}/{} {} entries rebuilt from tor's rows",
                                        all.bytes.passed, all.bytes.total, format.name()));
  if (all.in_stock_layout > 0) {
    outcome.summary.back() +=
        fmt::format(" ({} in stock layout, as rows do not hold layout notes)", all.in_stock_layout);
  }
  Score probes;
  Json rules = Json::Object();
  std::vector<std::string> missed;
  std::vector<std::string> untried;
  for (const Rule rule : format.compiled_info().rules) {
    const auto found = all.probes.find(std::string(rule));
    const Score score = found == all.probes.end() ? Score() : found->second;
    probes.add(score);
    rules.set(rule, score_json(score, "refused"));
    if (score.total == 0) untried.emplace_back(rule);
    if (score.passed < score.total)
      missed.push_back(fmt::format("{} ({})", rule, score.total - score.passed));
  }
  std::string& line = outcome.summary.emplace_back(
      fmt::format("{}/{} probes refused", probes.passed, probes.total));
  if (!missed.empty()) line += "; not those of " + join(missed, ", ");
  if (all.unprobed > 0) {
    line += fmt::format("; no probe was made of {} that it did not decode",
                        counted(all.unprobed, "entry", "entries"));
  } else if (!untried.empty() && all.rows.total > 0) {
    line += "; no entry has a place to break " + join(untried, ", ");
  }
  outcome.json
      .set("bytes", score_json(all.bytes, "rebuilt").set("in_stock_layout", all.in_stock_layout))
      .set("probes", score_json(probes, "refused")
                         .set("entries_not_probed", all.unprobed)
                         .set("rules", std::move(rules)));
}

}  // namespace

Outcome cross_check(const Workspace& workspace, const std::vector<fs::path>& paths,
                    const CrossCheckOptions& options) {
  const Format& format = *workspace.registry->find(workspace.decoding.only_format);
  const cross::TheirCommand command{options.command, options.timeout};
  std::optional<cross::RowsFolder> folder;
  if (options.rows) folder.emplace(*options.rows);
  const Corpus corpus = folder ? Corpus::scan(workspace, paths, options.rows)
                               : Corpus::scan_entries(workspace, paths);

  std::vector<CrossCheckedFile> files =
      workspace.workers.map(corpus.sources, [&](const Source& source) {
        const Loaded loaded = load(workspace, source);
        CrossCheckedFile file{check(workspace, source, loaded)};
        if (!loaded.tree) return file;
        std::map<const Node*, std::string> places;
        if (folder) places = folder->folders_of(source.name, loaded.tree->root);
        walk(loaded.tree->root, [&](const Node& node, const Node*) {
          if (node.format != &format || (node.refusals.empty() && node.holds_refusal())) return;
          const cross::Subject subject{workspace, source.name, node};
          file.results.entries.push_back(subject.name());
          if (folder) {
            folder->check(subject, places.at(&node), file.results);
          } else {
            try_command(command, subject, file.results);
          }
        });
        return file;
      });

  Outcome outcome = corpus.begin_outcome();
  Results all;
  std::vector<FileResult> results;
  for (CrossCheckedFile& file : files) {
    append(all.problems, file.own.problems);
    append(outcome.warnings, file.own.warnings);
    add_results(all, std::move(file.results));
    results.push_back(std::move(file.own));
  }
  if (workspace.verbose) {
    std::set<std::string_view> faulty;
    for (const Problem& problem : all.problems) faulty.insert(problem.entry);
    for (const std::string& entry : all.entries)
      outcome.listing.push_back((faulty.contains(entry) ? "fails   " : "agrees  ") + entry);
  }
  fold_alike(all.problems);
  const Totals totals(*workspace.registry, results);
  require_counts(workspace, totals, options.expected, outcome);
  append(outcome.problems, std::move(all.problems));
  outcome.checked = std::move(all.entries);
  if (folder) append(outcome.warnings, folder->unused(corpus, format.name()));

  outcome.summary.push_back(fmt::format("{}/{} {} entries have rows equal to tor's",
                                        all.rows.passed, all.rows.total, format.name()));
  if (const FormatTotals* own = totals.find(format.name()); own && own->counts.refused > 0)
    outcome.summary.back() += fmt::format("; tor refuses {} more", own->counts.refused);
  outcome.json.set("format", format.name()).set("rows", score_json(all.rows, "equal"));
  if (!folder) summarise_command(format, all, outcome);
  cap_problems(outcome, workspace.verbose);
  return outcome;
}

}  // namespace tor
