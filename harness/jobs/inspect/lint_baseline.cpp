#include "harness/jobs/inspect/lint_baseline.hpp"

#include "codec/base/text.hpp"
#include "harness/corpus/names.hpp"
#include "harness/lint/findings.hpp"
#include "harness/store/export_sources.hpp"
#include "harness/support/failure.hpp"

namespace tor {
namespace {

/// The root and the exclusions are those of the mod.
Workspace for_baseline(Workspace workspace) {
  workspace.root.reset();
  workspace.exclusions = std::make_shared<Exclusions>();
  workspace.decoding.excludes_member = nullptr;
  return workspace;
}

std::string key_in_game(std::string_view prefix, std::string_view name) {
  return name_key(name_below(prefix, name).value_or(std::string(name)));
}

std::string key_of_last_name(std::string_view name) {
  return name_key(name.substr(folder_of(name).size()));
}

}  // namespace

LintBaseline::LintBaseline(const Workspace& workspace, const fs::path& path)
    : workspace_(for_baseline(workspace)),
      corpus_(scan_with_exports(workspace_, {path})),
      files_(corpus_.disk) {
  if (corpus_.sources.empty()) throw Failure("--baseline {}: it holds no files", path_text(path));
  for (Source& source : corpus_.sources) source = source.with_entry("");
  const Source& first = corpus_.sources.front();
  const bool is_one_file = first.name == corpus_.parts.front();
  if (is_one_file) members_ = members_of(workspace_, first);
  is_game_ = !first.make && (!is_one_file || !members_.empty());
  if (!members_.empty()) {
    const auto listed = std::make_shared<ListedFiles>();
    for (const Source& member : members_) listed->add(member.name, member.size);
    files_ = listed;
    story_.add(members_);
  } else {
    story_.add(corpus_);
  }

  const std::vector<Source>& stock = members_.empty() ? corpus_.sources : members_;
  game_prefix_ = game_prefix(names_of(stock), [&](std::string_view name) {
    return std::ranges::any_of(workspace.registry->spec().locations(), [&](const Location& listed) {
      return equal_any_case(name, listed.path);
    });
  });
  for (const Source& source : stock) {
    by_path_.emplace(key_in_game(game_prefix_, source.name), &source);
    by_file_name_.emplace(key_of_last_name(source.name), &source);
  }
}

std::string LintBaseline::prefix_of(const std::vector<std::string>& names) const {
  return game_prefix(names,
                     [&](std::string_view name) { return by_path_.contains(name_key(name)); });
}

Overlay LintBaseline::overlay_of_folder(const std::vector<std::string>& names,
                                        const Neighbours& files) const {
  Overlay overlay{prefix_of(names)};
  if (!is_game_ || !files.visible()) return overlay;
  const std::size_t shared = std::ranges::count_if(by_path_, [&](const auto& stock) {
    return files.size_of(overlay.game_prefix + stock.first).has_value();
  });
  overlay.is_partial = 2 * shared <= by_path_.size();
  return overlay;
}

Overlay LintBaseline::overlay_of_archive(const std::vector<std::string>& names) const {
  Overlay overlay{prefix_of(names)};
  const std::size_t shared = std::ranges::count_if(names, [&](const std::string& name) {
    return by_path_.contains(key_in_game(overlay.game_prefix, name));
  });
  // One that shares nothing is no mod, but data of the game's own.
  overlay.is_partial = is_game_ && shared > 0 && 2 * shared <= by_path_.size();
  return overlay;
}

FilesNear LintBaseline::files_near(const Neighbours& mod, const Overlay& overlay,
                                   std::string_view name) const {
  FilesNear near(mod, name);
  if (overlay.is_partial) {
    near.add_beneath(
        *files_, game_prefix_ + name_below(overlay.game_prefix, name).value_or(std::string(name)));
  }
  return near;
}

const Source* LintBaseline::counterpart(const Overlay& overlay, std::string_view name) const {
  const auto same = by_path_.find(key_in_game(overlay.game_prefix, name));
  if (same != by_path_.end()) {
    const std::string spelling = name_below(overlay.game_prefix, name).value_or("");
    const Source* exact = corpus_.find(game_prefix_ + spelling);
    return exact != nullptr ? exact : same->second;
  }
  const auto [first, last] = by_file_name_.equal_range(key_of_last_name(name));
  return first != last && std::next(first) == last ? first->second : nullptr;
}

bool LintBaseline::has_twins(const Overlay& overlay, std::string_view name) const {
  const auto [first, last] = by_path_.equal_range(key_in_game(overlay.game_prefix, name));
  return first != last && std::next(first) != last;
}

std::vector<Source> LintBaseline::size_tables_kept(const Neighbours& mod,
                                                   const Overlay& overlay) const {
  std::vector<Source> kept;
  if (!overlay.is_partial) return kept;
  const Registry& registry = *workspace_.registry;
  for (const Location& location : registry.spec().locations()) {
    const auto table = by_path_.find(name_key(location.path));
    if (table == by_path_.end() || !is_size_table(registry, location.format, location.path) ||
        mod.size_of(overlay.game_prefix + location.path)) {
      continue;
    }
    kept.push_back(*table->second);
    kept.back().name =
        overlay.game_prefix + name_below(game_prefix_, kept.back().name).value_or(location.path);
  }
  return kept;
}

StockMarks LintBaseline::marks_of(const Source& stock, const std::string& read_as) const {
  DecodeOptions decoding = without_as(workspace_.decoding);
  if (!read_as.empty()) decoding.settings.emplace(as_setting, read_as);
  const Loaded loaded = load(workspace_, stock, decoding);
  if (loaded.problem) return {.problems = {*loaded.problem}};
  if (!loaded.tree) return {};
  StockMarks marks{.problems = refusals_in(*loaded.tree, stock)};
  SourceLint linted(*workspace_.registry);
  linted.add_file(loaded.tree->root, stock.name, FilesNear(*files_, stock.name), story_,
                  marking_into(marks.own));
  for (const Archive& archive : archives_in(loaded.tree->root, files_->visible())) {
    const auto twins = earlier_twins(archive.names);
    const GameFiles story(archive, story_);
    for (std::size_t at = 0; at < archive.members.size(); ++at) {
      const Node& member = *archive.members[at];
      const std::string& name = archive.names[at];
      const IsKnown mark = marking_into(marks.of_members[name_key(name)], member.entry);
      linted.add_file(member, name, FilesNear(archive.files, name), story, mark);
      if (twins[at]) linted.add_twin(member.entry, archive.names[*twins[at]], mark);
    }
  }
  return marks;
}

}  // namespace tor
