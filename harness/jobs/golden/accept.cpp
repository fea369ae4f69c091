#include "harness/jobs/golden/accept.hpp"

#include "codec/base/text.hpp"
#include "harness/corpus/names.hpp"
#include "harness/jobs/golden/content.hpp"
#include "harness/jobs/golden/golden_set.hpp"
#include "harness/jobs/golden/page_changes.hpp"
#include "harness/support/failure.hpp"

namespace tor {
namespace {

struct Accepted {
  FileResult result;
  FileRecord record;
  std::set<std::string> table_paths;
  bool repaired = false;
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

void keep_other_entries(const Choice& choice, const GoldenSet& old, FileRecord& record) {
  if (std::ranges::count(record.layers, choice.entry, &LayerRecord::entry) == 0) {
    throw Failure("--only {}{}: the file has no such entry", choice.file, choice.entry);
  }
  const auto before = old.records.find(choice.file);
  const FileRecord none;
  const auto index = (before == old.records.end() ? none : before->second).index();
  for (LayerRecord& layer : record.layers) {
    if (choice.renews(layer.entry)) continue;
    const auto kept = index.find({layer.entry, layer.layer});
    if (kept == index.end() || kept->second->bytes != layer.bytes) {
      throw Failure("--only {}{}: the bytes of {} are new as well, so accept the whole file",
                    choice.file, choice.entry, layer.entry);
    }
    layer = *kept->second;
  }
}

/// How a layer of the same outcome has changed, if it has in more than the pages behind it.
std::string_view kind_of_change(const LayerRecord& old, const LayerRecord& layer,
                                const AcceptedTables& tables) {
  if (old.bytes != layer.bytes) return verdict::bytes_changed;
  if (old.rows != layer.rows) {
    return !old.nameless.empty() && old.nameless == layer.nameless ? "renamed in"
                                                                   : verdict::rows_changed;
  }
  if (!old.naming.empty() && !layer.naming.empty() && old.naming != layer.naming) {
    const NameChanges changes =
        compare_namings(tables.namings.at(old.naming), tables.namings.at(layer.naming), {});
    if (!changes.moves.empty()) return "a name moved in";
    if (!changes.renames.empty()) return "renamed in";
  } else if (old.names != layer.names) {
    return "renamed in";
  }
  return old.stock != layer.stock ? "now stock in" : "";
}

/// The rows of pages that have changed since the renewed layers were last accepted.
std::vector<std::string> describe_page_changes(const GoldenSet& before, const GoldenSet& after,
                                               const Spec& spec) {
  std::set<std::string_view> replaced;
  std::size_t first_recorded = 0;
  for (const auto& [name, record] : before.records) {
    const auto renewed = after.records.find(name);
    if (renewed == after.records.end()) continue;
    const auto layers = renewed->second.index();
    for (const LayerRecord& old : record.layers) {
      const auto layer = layers.find({old.entry, old.layer});
      if (layer == layers.end() || layer->second->pages == old.pages) continue;
      if (old.pages.empty() && old.format == layer->second->format) ++first_recorded;
      for (const std::string_view key : split(old.pages, ' ')) replaced.insert(key);
    }
  }
  std::vector<std::string> lines;
  std::set<std::string> said;
  for (const std::string_view key : replaced) {
    for (const PageChange& change : changes_since(before.tables.pages.at(std::string(key)), spec)) {
      if (said.insert(change.text()).second) lines.push_back(change.text());
    }
  }
  if (first_recorded > 0)
    lines.push_back("recorded the tables and names of " + counted(first_recorded, "layer"));
  return lines;
}

void describe_file_change(const std::string& name, const FileRecord& before,
                          const FileRecord& after, const AcceptedTables& tables,
                          std::vector<std::string>& lines) {
  if (before.options != after.options) {
    lines.push_back(
        fmt::format("options {}: {} -> {}", name, before.options.dump(), after.options.dump()));
  }
  auto old_layers = before.index();
  for (const LayerRecord& layer : after.layers) {
    const auto found = old_layers.extract({layer.entry, layer.layer});
    const LayerRecord* old = found ? found.mapped() : nullptr;
    const std::string entry = fmt::format("{}{} ({})", name, layer.entry, layer.format);
    if (old == nullptr) {
      lines.push_back("added " + entry);
    } else if (old->outcome() != layer.outcome()) {
      lines.push_back(fmt::format("{} {}{}: {} -> {}", verdict::verdict_changed, name, layer.entry,
                                  old->outcome(), layer.outcome()));
    } else if (const std::string_view kind = kind_of_change(*old, layer, tables); !kind.empty()) {
      lines.push_back(fmt::format("{} {}", kind, entry));
    }
  }
  for (const auto& [key, layer] : old_layers) {
    lines.push_back(fmt::format("removed {}{} ({})", name, layer->entry, layer->format));
  }
}

std::vector<std::string> describe_changes(const GoldenSet& before, const GoldenSet& after) {
  std::vector<std::string> lines;
  if (!before.lock.empty() && before.hashes_only != after.hashes_only) {
    lines.emplace_back("removed all game content: the set is now hashes only");
  }
  for (const auto& [name, record] : after.records) {
    if (!before.lock.contains(name)) {
      lines.push_back("added " + name);
      for (const LayerRecord& layer : record.layers) {
        if (layer.rule.empty()) continue;
        lines.push_back(
            fmt::format("  expects {}{} to be refused by {}", name, layer.entry, layer.rule));
      }
      continue;
    }
    if (before.lock.at(name) != after.lock.at(name)) {
      lines.push_back(fmt::format("{} {}", verdict::source_changed, name));
    }
    describe_file_change(name, before.records.at(name), record, after.tables, lines);
  }
  for (const auto& [name, hash] : before.lock) {
    if (!after.lock.contains(name)) lines.push_back("removed " + name);
  }
  return lines;
}

bool content_is_damaged(const Workspace& workspace, const fs::path& folder,
                        const StoredTables& tables, const GoldenSet& set, const std::string& name) {
  const auto record = set.records.find(name);
  if (record == set.records.end() || record->second.layers.empty()) return false;
  try {
    read_golden_content(workspace, folder, tables, name, record->second);
    return false;
  } catch (const Failure&) {
    return true;
  }
}

/// Writes the copies of tables that are in use, and drops the other copies, which are known by the
/// hash in their names.
void renew_table_copies(StagedFolder& staged, const CurrentTables& tables,
                        const std::set<std::string>& used) {
  for (const auto& [path, text] : tables.texts()) {
    if (used.contains(path)) staged.write(path, as_bytes(text));
  }
  if (!is_directory(staged.target() / "_tables")) return;
  for (const fs::directory_entry& item : fs::directory_iterator(staged.target() / "_tables")) {
    const std::string path = "_tables/" + path_text(item.path().filename());
    if (used.contains(path) || !item.is_regular_file() || !path.ends_with(".md")) continue;
    const std::string page = path_text(item.path().stem().stem());
    if (path == table_copy_path(page, as_text(normalise_text(read_file(item))))) staged.drop(path);
  }
}

/// A set of hashes only is meant to be published, so what stays beside it must not pass unseen.
std::vector<std::string> leftover_content(const fs::path& folder) {
  std::vector<std::string> warnings;
  if (!is_directory(folder / "files")) return warnings;
  for (const fs::directory_entry& item : fs::recursive_directory_iterator(folder / "files")) {
    if (item.is_directory()) continue;
    warnings.push_back(
        fmt::format("{}: the set does not list it, so it is kept; it may hold game content",
                    item.path().generic_string()));
  }
  std::ranges::sort(warnings);
  return warnings;
}

GoldenSet read_old_set(const fs::path& folder) {
  if (!GoldenSet::exists_in(folder)) {
    for (const std::string_view name : {lock_name, AcceptedTables::file_name,
                                        std::string_view("files"), std::string_view("_tables")}) {
      if (!exists(folder / name)) continue;
      throw Failure(
          "{} is not a golden set, and its {} would be overwritten; choose another folder",
          path_text(folder), name);
    }
    return {};
  }
  try {
    return GoldenSet::read(folder);
  } catch (const Failure& failure) {
    throw Failure("{}; restore the golden set, or remove it and accept afresh", failure.what());
  }
}

}  // namespace

Outcome accept(const Workspace& workspace, const std::vector<fs::path>& paths,
               const AcceptOptions& options) {
  StagedFolder staged(options.golden);
  const GoldenSet old = read_old_set(options.golden);
  Corpus corpus = old.scan(workspace, paths, options.golden);
  corpus.refuse_output_over_sources(options.golden);
  Choice choice;
  const std::optional<std::string> only = options.only ? options.only : entry_named(corpus, old);
  if (only) {
    choice = find_choice(*only, corpus, old);
    std::erase_if(corpus.sources, [&](const Source& source) { return source.name != choice.file; });
  }
  GoldenSet set = old;
  set.hashes_only = old.hashes_only || options.hashes_only;
  const CurrentTables tables(workspace.registry->spec());
  const StoredTables old_tables(workspace, options.golden);
  TableRecorder recorder(workspace.registry->spec(), set.tables);

  std::vector<Accepted> accepted = workspace.workers.map(corpus.sources, [&](const Source& source) {
    DecodeOptions decoding = old.options_for(workspace, source.name);
    // Otherwise nothing could widen a set again. One entry must fit the rest of its file.
    if (choice.entry.empty()) decoding.only_format = workspace.decoding.only_format;
    // First, so that the old rows and the new are never in memory together.
    const bool damaged = !set.hashes_only && content_is_damaged(workspace, options.golden,
                                                                old_tables, old, source.name);
    const Loaded loaded = load(workspace, source, decoding);
    Accepted file{check(workspace, source, loaded, {.decoding = &decoding}),
                  record_of(loaded, decoding)};
    if (loaded.tree) recorder.stamp(loaded.tree->root, file.record);
    if (!choice.entry.empty()) keep_other_entries(choice, old, file.record);
    if (loaded.tree && !set.hashes_only) {
      file.repaired = damaged;
      const Stage stage(workspace.clock(), "write");
      file.table_paths =
          write_golden_content(staged, tables, source.name, loaded.tree->root,
                               [&](const std::string& entry) { return choice.renews(entry); });
    }
    return file;
  });

  Outcome outcome = corpus.begin_outcome();
  std::set<std::string> table_paths;
  for (const auto& [name, hash] : old.lock) {
    if (only ? name == choice.file : corpus.covers(name)) {
      set.lock.erase(name);
      set.records.erase(name);
      drop_golden_content(staged, name);
    } else if (set.hashes_only) {
      drop_golden_content(staged, name);
    } else {
      table_paths.merge(golden_table_paths(staged.target(), name));
    }
  }
  std::vector<FileResult> results;
  std::vector<std::string> repairs;
  for (Accepted& file : accepted) {
    for (Problem& problem : file.result.problems) {
      // A refusal is a result like any other, unless it says only how much this machine could hold.
      if (problem.verdict == verdict::refused && !problem.rule.starts_with("limit.")) continue;
      outcome.problems.push_back(set.hashes_only ? problem.without_content() : std::move(problem));
    }
    set.lock[file.result.name] = file.result.sha256;
    set.records[file.result.name] = std::move(file.record);
    table_paths.merge(file.table_paths);
    if (file.repaired) repairs.push_back("rewrote the damaged goldens of " + file.result.name);
    results.push_back(std::move(file.result));
  }
  const Totals totals(*workspace.registry, results);
  if (!only) require_counts(workspace, totals, options.expected, outcome);
  if (!workspace.passes(outcome)) {
    outcome.summary.emplace_back("nothing was accepted");
    return outcome;
  }

  const Stage stage(workspace.clock(), "commit");
  renew_table_copies(staged, tables, table_paths);
  set.write(staged);
  staged.commit();
  if (set.hashes_only) append(outcome.warnings, leftover_content(options.golden));
  outcome.listing = describe_page_changes(old, set, workspace.registry->spec());
  append(outcome.listing, describe_changes(old, set));
  append(outcome.listing, std::move(repairs));
  outcome.summary.push_back(fmt::format(
      "accepted {} into {}{}: {}; {} refused as expected", counted(results.size(), "file"),
      path_text(options.golden), set.hashes_only ? " (hashes only)" : "",
      outcome.listing.empty() ? "nothing changed" : counted(outcome.listing.size(), "change"),
      totals.files.refused));
  outcome.json.set("hashes_only", set.hashes_only)
      .set("accepted", results.size())
      .set("changes", outcome.listing);
  return outcome;
}

}  // namespace tor
