#include "harness/jobs/golden/gate.hpp"

#include "codec/base/text.hpp"
#include "harness/corpus/names.hpp"
#include "harness/diff/diff.hpp"
#include "harness/jobs/golden/causes.hpp"
#include "harness/jobs/golden/gate_facts.hpp"
#include "harness/support/failure.hpp"

namespace tor {
namespace {

/// Reports the locked sources that are gone, and returns how many lie outside the PATHs.
std::size_t account_for_lock(const GoldenSet& set, const Corpus& corpus, Outcome& outcome) {
  std::size_t outside = 0;
  for (const auto& [name, hash] : set.lock) {
    if (!corpus.covers(name)) {
      ++outside;
    } else if (corpus.find(name) == nullptr) {
      outcome.problems.push_back(
          {name, verdict::source_missing, "the golden set has it, but it is not there"});
    }
  }
  return outside;
}

/// A source that the set lacks fails if it has the name of one that the set has, whatever its
/// format. Returns the other twins.
std::vector<std::string> report_twins(const GoldenSet& set, const Corpus& corpus,
                                      std::vector<GatedFile>& files) {
  std::vector<std::string> others;
  const auto twins = earlier_twins(names_of(corpus.sources));
  for (std::size_t at = 0; at < twins.size(); ++at) {
    if (!twins[at]) continue;
    std::size_t known = *twins[at];
    std::size_t added = at;
    if (!set.lock.contains(corpus.sources[known].name)) std::swap(known, added);
    const std::string& name = corpus.sources[added].name;
    const std::string& other = corpus.sources[known].name;
    if (set.lock.contains(name) || !set.lock.contains(other)) {
      others.push_back(fmt::format("{} and {}", other, name));
      continue;
    }
    std::erase_if(files[added].problems,
                  [](const Problem& problem) { return problem.verdict == verdict::source_new; });
    files[added].problems.push_back(
        {name, verdict::source_new,
         fmt::format("it lies beside {}, and differs in name only by letter case or Unicode form",
                     other),
         "files.same_name"});
  }
  return others;
}

std::string first_few(const std::vector<std::string>& names) {
  constexpr std::ptrdiff_t most = 10;
  if (std::ssize(names) <= most) return join(names, ", ");
  return join({names.begin(), names.begin() + most}, ", ") + " and others";
}

}  // namespace

Outcome gate(const Workspace& workspace, const std::vector<fs::path>& paths,
             const GateOptions& options) {
  const FolderLock unchanging = FolderLock::for_reading(options.golden);
  GoldenSet set;
  try {
    set = GoldenSet::read(workspace, options.golden);
    if (set.lock.empty()) throw Failure("{}: the golden set is empty", path_text(options.golden));
  } catch (const Failure& failure) {
    return {.problems = {{"", verdict::golden_damaged, failure.what()}},
            .summary = {"gate failed"}};
  }
  const bool hide_content = options.hide_content || set.hashes_only;
  if (hide_content) workspace.page_use->hide_reasons();
  const Corpus corpus = set.scan(workspace, paths, options.golden);
  const AcceptedFormats formats(workspace, set.tables, options.golden);
  const TableHistory history(workspace, set.tables);
  const GateContext context{workspace, options.golden, set, formats, history, hide_content};
  GateFacts facts(context);
  std::vector<GatedFile> files = workspace.workers.map(corpus.sources, [&](const Source& source) {
    const auto record = set.records.find(source.name);
    if (record != set.records.end() && !record->second.layers.empty()) {
      require_read_as(workspace.decoding, record->second.layers.front().format, "the golden set",
                      source.name);
    }
    const DecodeOptions decoding = set.options_for(workspace, source.name);
    const Loaded loaded = load(workspace, source, decoding);
    facts.add(static_cast<std::size_t>(&source - corpus.sources.data()), source, loaded);
    return gate_file(context, source, loaded, decoding);
  });

  const std::vector<std::string> twins = report_twins(set, corpus, files);

  Outcome outcome = corpus.begin_outcome();
  std::vector<std::string> notes = explain_changes(context, files, outcome);
  std::vector<FileResult> results;
  std::vector<std::string> now_decoded;
  std::vector<std::string> now_stock;
  std::size_t refusals = 0;
  std::size_t passed = 0;
  std::size_t layers = 0;
  std::size_t ungated = 0;
  std::size_t other_formats = 0;
  bool narrowed = false;
  std::map<std::string, std::size_t> by_recorded_options;
  for (GatedFile& file : files) {
    const auto record = set.records.find(file.result.name);
    if (record == set.records.end() && file.problems.empty()) {
      ++ungated;
    } else if (file.narrowed && file.layers.empty() && file.problems.empty()) {
      ++other_formats;
    } else if (record != set.records.end()) {
      const Json& recorded = record->second.options;
      if (!recorded.object().empty()) ++by_recorded_options[recorded.dump()];
      outcome.checked.push_back(record->first);
      for (const GatedLayer& layer : file.layers)
        outcome.checked.push_back(record->first + layer.golden->entry);
      if (file.problems.empty()) {
        ++passed;
        layers += file.layers.size();
        if (workspace.verbose) outcome.listing.push_back("matches  " + record->first);
        for (const GatedLayer& layer : file.layers) {
          if (layer.golden->verdict != verdict::refused) continue;
          ++refusals;
          if (!workspace.verbose) continue;
          outcome.listing.push_back(fmt::format("  {}{} is refused as expected, by {}",
                                                record->first, layer.golden->entry,
                                                layer.golden->rule));
        }
      }
    }
    narrowed = narrowed || file.narrowed;
    append(now_decoded, std::move(file.now_decoded));
    append(now_stock, std::move(file.now_stock));
    append(outcome.problems, std::move(file.problems));
    results.push_back(std::move(file.result));
  }
  const std::size_t outside = account_for_lock(set, corpus, outcome);
  const std::size_t total = set.lock.size() - outside - other_formats;
  const Totals totals(*workspace.registry, results);
  if (outcome.ok() || !options.expected.empty())
    require_counts(workspace, totals, options.expected, outcome);

  facts.test(results, outside > 0, outcome);

  if (!now_decoded.empty()) {
    notes.push_back(
        fmt::format("note: bytes that the set only carries are now decoded, in {}: {}; "
                    "tor accept records their rows",
                    counted(now_decoded.size(), "entry", "entries"), first_few(now_decoded)));
  }
  if (!now_stock.empty()) {
    notes.push_back(
        fmt::format("note: what the set has as a layout note is now stock, in {}: {}; "
                    "tor accept records that",
                    counted(now_stock.size(), "entry", "entries"), first_few(now_stock)));
  }
  if (!corpus.respelled.empty()) {
    notes.push_back(fmt::format("note: the set has {} in another letter case or Unicode form: {}",
                                counted(corpus.respelled.size(), "name"),
                                first_few(corpus.respelled)));
  }
  if (!twins.empty()) {
    notes.push_back("note: these files differ in name only by letter case or Unicode form: " +
                    first_few(twins));
  }
  if (const Json given = options_json(workspace.decoding);
      !outcome.ok() && given.object().size() > (narrowed ? 1U : 0U)) {
    notes.push_back(fmt::format(
        "note: the options {} were used in place of those that the set records", given.dump()));
  }
  for (const auto& [recorded, count] : by_recorded_options) {
    notes.push_back(fmt::format("note: the set records the options {} for {}", recorded,
                                counted(count, "file")));
  }
  if (narrowed) {
    notes.push_back(fmt::format("note: only {} and its containers were checked; {} held none",
                                workspace.decoding.only_format, counted(other_formats, "file")));
  }
  if (ungated > 0) {
    notes.push_back(fmt::format("note: not gated: {} of no known format that the set does not list",
                                counted(ungated, "file")));
  }
  if (outside > 0) {
    notes.push_back(fmt::format("note: only part of the root was checked: {} of the set's {} files",
                                set.lock.size() - outside, set.lock.size()));
  }
  outcome.summary = notes;
  const bool passes = workspace.passes(outcome);
  outcome.summary.push_back(
      fmt::format("gate {}: {}/{} files match their goldens ({}{})", passes ? "passed" : "failed",
                  passed, total, counted(layers, "layer"), set.hashes_only ? ", hashes only" : ""));
  if (refusals > 0) {
    outcome.summary.back() +=
        fmt::format("; {} refused as expected", counted(refusals, "entry", "entries"));
  }
  if (!passes && passed == total) outcome.summary.back() += "; but see the problems above";
  outcome.json.set("hashes_only", set.hashes_only)
      .set("partial", outside > 0 || narrowed)
      .set("files",
           Json::Object{
               {"total", total}, {"passed", passed}, {"not_checked", outside + other_formats}})
      .set("expected_refusals", refusals)
      .set("now_decoded", now_decoded)
      .set("now_stock", now_stock)
      .set("remarks", notes);
  cap_problems(outcome, workspace.verbose);
  return outcome;
}

}  // namespace tor
