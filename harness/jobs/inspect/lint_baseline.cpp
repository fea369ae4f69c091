#include "harness/jobs/inspect/lint_baseline.hpp"

#include "codec/base/text.hpp"
#include "harness/corpus/folder_files.hpp"
#include "harness/lint/findings.hpp"

namespace tor {
namespace {

Workspace without_root(Workspace workspace) {
  workspace.root.reset();
  return workspace;
}

std::string file_name(const Source& source) {
  return lower(source.name.substr(source.name.rfind('/') + 1));
}

}  // namespace

LintBaseline::LintBaseline(const Workspace& workspace, const fs::path& path, LintInput& mod)
    : workspace_(without_root(workspace)), input_(workspace_, {path}), mod_(mod) {
  const auto is_listed = [&](std::string_view name) {
    return std::ranges::any_of(workspace.registry->spec().locations(), [&](const Location& listed) {
      return equal_any_case(name, listed.path);
    });
  };
  input_.find_game_folder(is_listed);
  for (const Source& source : input_.corpus.sources) {
    by_path_.emplace(lower(input_.name_in_game(source)), &source);
    by_file_name_.emplace(file_name(source), &source);
  }
  mod.find_game_folder([&](std::string_view name) { return by_path_.contains(lower(name)); });
  if (mod.is_export() || input_.is_export() || !is_directory(path)) return;
  const FolderFiles held({mod.game_folder()});
  const std::size_t shared = std::ranges::count_if(input_.corpus.sources, [&](const Source& one) {
    return held.size_of(input_.name_in_game(one)).has_value();
  });
  lies_under_mod_ = 2 * shared <= input_.corpus.sources.size();
}

std::vector<Source> LintBaseline::size_tables_kept() const {
  std::vector<Source> kept;
  const FolderFiles held({mod_.game_folder()});
  for (const Location& location : workspace_.registry->spec().locations()) {
    const Format* format = workspace_.registry->find(location.format);
    const auto table = by_path_.find(lower(location.path));
    if (format != nullptr && !format->info().lists_sizes_of.empty() && table != by_path_.end() &&
        !held.size_of(location.path)) {
      kept.push_back(*table->second);
      kept.back().name = mod_.game_prefix + input_.name_in_game(*table->second);
    }
  }
  return kept;
}

void LintBaseline::remove_known(const Source& source, Linted& linted) const {
  const Source* stock = counterpart(source);
  if (stock == nullptr || linted.findings.empty()) return;
  Linted before = input_.lint_source(*stock);
  for (const Problem& problem : before.problems) {
    linted.warnings.push_back("in the baseline: " + problem.text());
  }
  linted.findings = findings_beyond(mark_findings(before.findings), std::move(linted.findings));
}

const Source* LintBaseline::counterpart(const Source& source) const {
  if (const auto same = by_path_.find(lower(mod_.name_in_game(source))); same != by_path_.end()) {
    return same->second;
  }
  if (by_path_.size() == 1 && mod_.corpus.sources.size() == 1) return by_path_.begin()->second;
  const std::string name = file_name(source);
  return by_file_name_.count(name) == 1 ? by_file_name_.find(name)->second : nullptr;
}

}  // namespace tor
