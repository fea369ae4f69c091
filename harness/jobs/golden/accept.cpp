#include "harness/jobs/golden/accept.hpp"

#include <algorithm>
#include <set>

#include "codec/base/text.hpp"
#include "codec/core/member_path.hpp"
#include "harness/corpus/names.hpp"
#include "harness/jobs/golden/content.hpp"
#include "harness/jobs/golden/guards.hpp"
#include "harness/jobs/golden/losses.hpp"
#include "harness/jobs/golden/scope.hpp"
#include "harness/jobs/golden/set_changes.hpp"
#include "harness/store/golden/golden_set.hpp"
#include "harness/store/version_1/rows_hashes.hpp"
#include "harness/support/failure.hpp"

namespace tor {
namespace {

struct Accepted {
  FileResult result;
  FileRecord record;
  std::optional<FileRecord> before;  ///< The old record, with hashes that compare with the new.
  std::vector<Problem> guards;
  bool repaired = false;
  bool left_alone = false;  ///< It holds no entry of the format that --format names.
};

/// What --only names: a file, and within it perhaps an entry.
struct Choice {
  std::string file;
  std::string entry;

  /// The containers around the entry change with it, so they are renewed too.
  bool renews(const std::string& other) const {
    return (other + '#').starts_with(entry + '#') || entry.starts_with(other + '#');
  }
};

Choice find_choice(const std::string& only, const Corpus& corpus, const GoldenSet& old) {
  std::vector<std::string> names;
  names.reserve(corpus.sources.size());
  for (const Source& source : corpus.sources) names.push_back(source.name);
  for (const auto& [name, hash] : old.lock) {
    if (corpus.covers(name)) names.push_back(name);
  }
  // A file's own name can hold a '#', so the longest match wins.
  for (std::size_t end = only.size(); end != only.npos && end > 0; end = only.rfind('#', end - 1)) {
    if (const auto place = pair_names({only.substr(0, end)}, names).front())
      return {names[*place], only.substr(end)};
  }
  throw Failure("--only {}: no source has that name under the root, {}{}", only,
                shown_path(corpus.root), suggestion(only.substr(0, only.find('#')), names));
}

/// A PATH of the form FILE#N is as --only, once the set has that file.
std::optional<std::string> entry_named(Corpus& corpus, const GoldenSet& old) {
  if (corpus.widened.empty() || old.lock.empty()) return std::nullopt;
  if (corpus.widened.size() > 1 || corpus.sources.size() > 1)
    throw Failure("{}: accept one entry at a time, with no other PATH", corpus.widened.front());
  if (!old.lock.contains(corpus.sources.front().name)) return std::nullopt;
  return std::exchange(corpus.widened, {}).front();
}

FileRecord with_comparable_hashes(FileRecord old, const Loaded& loaded, const FileRecord& now) {
  if (!loaded.tree) return old;
  const DecodedLayers decoded(loaded.tree->root, now);
  for (LayerRecord& layer : old.layers) {
    const auto [node, record] = decoded.like(layer);
    if (node != nullptr && !record->rows.whole.empty())
      layer.rows = version_1::comparable_hashes(layer.rows, node->content, record->rows);
  }
  return old;
}

/// A set of hashes only is meant to be published, so nothing may stay where the content lay.
void guard_leftover_content(const StagedFolder& staged, const fs::path& folder, Outcome& outcome) {
  if (!is_directory(folder / "files")) return;
  std::set<std::string> kept;
  for (const fs::directory_entry& item : fs::recursive_directory_iterator(folder / "files")) {
    const std::string path = item.path().lexically_relative(folder).generic_string();
    if (!item.is_directory() && !is_litter(path) && !staged.settles(path))
      kept.insert(item.path().generic_string());
  }
  for (const std::string& path : kept) {
    outcome.guards.push_back(accept_guard::leftover_content.raise(
        "", path + " may hold game content, and accept removes only what the set lists"));
  }
}

GoldenSet read_old_set(const Workspace& workspace, const fs::path& folder, MergeSide side) {
  if (!GoldenSet::exists_in(folder)) {
    for (const std::string_view name :
         {lock_name, AcceptedTables::file_name, std::string_view("files")}) {
      if (!exists(folder / name)) continue;
      throw Failure(
          "{} is not a golden set, and its {} would be overwritten; choose another folder",
          path_text(folder), name);
    }
    return {};
  }
  try {
    return GoldenSet::read(workspace, folder, side);
  } catch (const NewerGoldenSet&) {
    throw;
  } catch (const Failure& failure) {
    throw Failure("{}; restore the golden set, or remove it and accept afresh", failure.what());
  }
}

/// No part of what a merge has left open can be kept, since nothing says which side is right.
void require_all_unsettled(const GoldenSet& old, const Corpus& corpus, const Choice* only,
                           const std::string& format) {
  for (const std::string& name : old.unsettled) {
    const bool whole =
        only != nullptr ? only->file == name && only->entry.empty() : corpus.covers(name);
    if (whole && (format.empty() || format == old.records.at(name).only_format())) continue;
    throw Failure(
        "a merge has left the goldens of {} open, so it must be accepted whole; give a PATH that "
        "holds it, and no --only or --format",
        name);
  }
}

/// Adds the guards that only the other side of a merge raises.
void guard_other_side(const Workspace& workspace, const GoldenSet& theirs, const GoldenSet& set,
                      std::vector<Problem>& guards) {
  std::set<std::string> said;
  for (const Problem& guard : guards) said.insert(guard.text());
  for (Problem& guard : guard_losses(theirs, set, accepted_page_changes(workspace, theirs, set))) {
    if (!said.contains(guard.text())) guards.push_back(std::move(guard));
  }
}

/// Makes the new record of each source, and stages its content. Threads may share it.
class FileAcceptor {
 public:
  FileAcceptor(const Workspace& workspace, const fs::path& folder, const GoldenSet& old,
               const Choice& choice, GoldenSet& set, StagedFolder& staged)
      : workspace_(workspace),
        folder_(folder),
        old_(old),
        choice_(choice),
        hashes_only_(set.hashes_only),
        staged_(staged),
        old_formats_(workspace, old.tables, folder),
        recorder_(workspace.registry->spec(), set.tables),
        format_(choice.entry.empty() ? workspace.decoding.only_format : ""),
        set_is_wider_(std::ranges::any_of(
            old.records, [&](const auto& file) { return is_wider_than(format_, file.second); })) {}

  Accepted run(const Source& source) {
    const auto found = old_.records.find(source.name);
    const FileRecord* const before = found != old_.records.end() ? &found->second : nullptr;
    const bool keeps_others = before != nullptr ? is_wider_than(format_, *before) : set_is_wider_;
    DecodeOptions decoding = old_.options_for(workspace_, source.name);
    // One entry must fit the rest of its file. Otherwise no --format widens the record again.
    decoding.only_format = !choice_.entry.empty() && before != nullptr ? before->only_format()
                           : keeps_others                              ? ""
                                                                       : format_;
    const Loaded loaded = load(workspace_, source, decoding);
    Accepted file{check(workspace_, source, loaded, {.decoding = &decoding}),
                  record_of(loaded, decoding)};
    file.left_alone = keeps_others && !loaded.problem && !file.record.holds_format(format_) &&
                      (before == nullptr || !before->holds_format(format_));
    if (file.left_alone) return file;
    const bool damaged = !hashes_only_ && loaded.tree && before != nullptr &&
                         !before->layers.empty() && !old_.unsettled.contains(source.name) &&
                         content_is_damaged(source.name, {loaded.tree->root, file.record});
    if (loaded.tree) recorder_.stamp(loaded.tree->root, file.record);
    if (before != nullptr) file.before = with_comparable_hashes(*before, loaded, file.record);
    std::vector<KeptLayers> kept;
    if (!choice_.entry.empty()) {
      kept = keep_other_entries(file);
    } else if (keeps_others && before != nullptr) {
      kept = keep_other_formats(file);
    }
    if (!loaded.tree || hashes_only_) return file;
    file.repaired = damaged && kept.empty();
    const Stage stage(workspace_.clock(), "write");
    write_golden_content(staged_, old_, source.name, loaded.tree->root, kept);
    return file;
  }

  /// Whether --format leaves the goldens of a source that is gone as they are.
  bool leaves_alone(const FileRecord& record) const {
    return is_wider_than(format_, record) && !record.holds_format(format_);
  }

 private:
  static bool is_wider_than(const std::string& format, const FileRecord& record) {
    return !format.empty() && record.only_format() != format;
  }

  bool content_is_damaged(const std::string& name, const DecodedLayers& decoded) const {
    try {
      read_golden_content(workspace_, folder_, old_, old_formats_, name, decoded);
      return false;
    } catch (const Failure&) {
      return true;
    }
  }

  bool is_unchanged(const FileResult& source) const {
    const auto locked = old_.lock.find(source.name);
    return locked != old_.lock.end() && locked->second == source.sha256;
  }

  std::vector<KeptLayers> keep_other_entries(Accepted& file) const {
    if (std::ranges::count(file.record.layers, choice_.entry, &LayerRecord::entry) == 0)
      throw Failure("--only {}{}: the file has no such entry", choice_.file, choice_.entry);
    Renewal renewal =
        renew_part(file.before.value_or(FileRecord()), file.record, is_unchanged(file.result),
                   [&](const LayerRecord& layer) { return choice_.renews(layer.entry); });
    if (renewal.obstacle) {
      throw Failure("--only {}{}: {} has changed as well, so accept the whole file", choice_.file,
                    choice_.entry, *renewal.obstacle);
    }
    file.record.layers = std::move(renewal.layers);
    return std::move(renewal.kept);
  }

  std::vector<KeptLayers> keep_other_formats(Accepted& file) const {
    const FileRecord& before = *file.before;
    const GateScope scope({.layers = before.layers}, file.record, format_);
    // A record that was made with another --format pins only that one.
    const std::string pinned = before.only_format();
    const auto old_layers = before.index();
    Renewal renewal =
        renew_part(before, file.record, is_unchanged(file.result), [&](const LayerRecord& layer) {
          if (scope.holds(layer.entry, layer.layer)) return true;
          const auto old = old_layers.find({layer.entry, layer.layer});
          return !pinned.empty() && (old == old_layers.end() || old->second->format != pinned);
        });
    if (renewal.obstacle) {
      file.guards.push_back(accept_guard::other_formats.raise(
          file.result.name + *renewal.obstacle,
          fmt::format("it is no {0} entry, but has changed as well, so --format {0} cannot keep "
                      "its goldens",
                      format_)));
      return {};
    }
    file.record.layers = std::move(renewal.layers);
    return std::move(renewal.kept);
  }

  const Workspace& workspace_;
  const fs::path& folder_;
  const GoldenSet& old_;
  const Choice& choice_;
  bool hashes_only_;
  StagedFolder& staged_;
  const AcceptedFormats old_formats_;
  TableRecorder recorder_;
  std::string format_;  ///< The one to update, if not all.
  bool set_is_wider_;   ///< The set has goldens of other formats than that one.
};

/// The problem as a hashes-only run may print it.
Problem without_content(const Problem& problem, const Limits& limits) {
  Problem shown = problem.without_content();
  // What a limit found is often a number that the source states.
  const auto* const passed = std::ranges::find(limit::all, shown.rule, &Limit::rule);
  if (passed != limit::all.end()) shown.message = passed->refusal(limits, "more").message;
  return shown;
}

}  // namespace

Outcome accept(const Workspace& workspace, const std::vector<fs::path>& paths,
               const AcceptOptions& options) {
  StagedFolder staged(options.golden);
  GoldenSet old = read_old_set(workspace, options.golden, MergeSide::ours);
  // Neither side of a merge may lose anything.
  std::optional<GoldenSet> theirs;
  if (!old.unsettled.empty()) theirs = read_old_set(workspace, options.golden, MergeSide::theirs);
  GoldenSet set = old;
  set.hashes_only = old.hashes_only || options.hashes_only;
  if (set.hashes_only) workspace.page_use->hide_reasons();
  Corpus corpus = old.scan(workspace, paths, options.golden);
  corpus.refuse_output_over_sources(options.golden);
  Choice choice;
  const std::optional<std::string> only = options.only ? options.only : entry_named(corpus, old);
  if (only) {
    choice = find_choice(*only, corpus, old);
    std::erase_if(corpus.sources, [&](const Source& source) { return source.name != choice.file; });
  }
  require_all_unsettled(old, corpus, only ? &choice : nullptr, workspace.decoding.only_format);
  FileAcceptor acceptor(workspace, options.golden, old, choice, set, staged);
  std::vector<Accepted> accepted = workspace.workers.map(
      corpus.sources, [&](const Source& source) { return acceptor.run(source); });
  std::erase_if(accepted, [](const Accepted& file) { return file.left_alone; });

  Outcome outcome = corpus.begin_outcome();
  std::set<std::string_view> renewed;
  for (const Accepted& file : accepted) renewed.insert(file.result.name);
  for (const auto& [name, record] : old.records) {
    const bool covered = only ? name == choice.file : corpus.covers(name);
    if (renewed.contains(name) || (covered && !acceptor.leaves_alone(record))) {
      set.lock.erase(name);
      set.records.erase(name);
      drop_golden_content(staged, old, name);
    } else if (set.hashes_only) {
      drop_golden_content(staged, old, name);
    } else {
      keep_golden_content(staged, old, name);
    }
  }
  std::vector<FileResult> results;
  std::vector<std::string> repairs;
  for (Accepted& file : accepted) {
    for (Problem& problem : file.result.problems) {
      // A refusal is a result like any other, unless it says only how much this machine could hold.
      if (problem.verdict == verdict::refused && !problem.rule.starts_with("limit.")) continue;
      outcome.problems.push_back(set.hashes_only
                                     ? without_content(problem, workspace.decoding.limits)
                                     : std::move(problem));
    }
    set.lock[file.result.name] = file.result.sha256;
    set.records[file.result.name] = std::move(file.record);
    if (file.before) old.records[file.result.name] = std::move(*file.before);
    append(outcome.guards, std::move(file.guards));
    if (file.repaired) repairs.push_back("rewrote the damaged goldens of " + file.result.name);
    results.push_back(std::move(file.result));
  }
  const Totals totals(*workspace.registry, results);
  const std::vector<PageChange> page_changes = accepted_page_changes(workspace, old, set);
  // A file that could not be read has no record, which would seem a loss as well.
  if (outcome.ok()) append(outcome.guards, guard_losses(old, set, page_changes));
  if (outcome.ok() && theirs) guard_other_side(workspace, *theirs, set, outcome.guards);
  if (set.hashes_only) guard_leftover_content(staged, options.golden, outcome);
  if (!only) require_counts(workspace, totals, options.expected, outcome);
  if (!workspace.passes(outcome)) {
    outcome.summary.emplace_back("nothing was accepted");
    return outcome;
  }

  const Stage stage(workspace.clock(), "commit");
  set.write(staged);
  staged.commit();
  for (const PageChange& change : page_changes) outcome.listing.push_back(change.text());
  append(outcome.listing, describe_changes(old, set));
  append(outcome.listing, std::move(repairs));
  if (old.half_merged) outcome.listing.emplace_back("mended what a merge had left of the set");
  append(outcome.summary, std::move(set.notes_on_writing));
  if (old.lock.empty() && !set.hashes_only) {
    outcome.summary.push_back(
        fmt::format("note: {} holds the content of these files; a set made with --hashes-only "
                    "holds none, and can be published",
                    path_text(options.golden)));
  }
  outcome.json.set("hashes_only", set.hashes_only)
      .set("accepted", results.size())
      .set("changes", outcome.listing)
      .set("remarks", outcome.summary);
  outcome.summary.push_back(fmt::format(
      "accepted {} into {}{}: {}; {} refused as expected", counted(results.size(), "file"),
      path_text(options.golden), set.hashes_only ? " (hashes only)" : "",
      outcome.listing.empty() ? "nothing changed" : counted(outcome.listing.size(), "change"),
      totals.files.refused));
  return outcome;
}

}  // namespace tor
