#include "harness/jobs/inspect/lint_input.hpp"

#include "harness/corpus/folder_files.hpp"
#include "harness/lint/findings.hpp"
#include "harness/store/build_file.hpp"
#include "harness/support/failure.hpp"

namespace tor {

LintInput::LintInput(const Workspace& workspace, const std::vector<fs::path>& paths)
    : workspace_(workspace) {
  const auto exported = std::ranges::find_if(paths, [](const fs::path& path) {
    std::error_code error;
    return !path.empty() && is_directory(path / "_tables", error);
  });
  if (exported == paths.end()) {
    corpus = Corpus::scan(workspace, paths);
    return;
  }
  if (paths.size() > 1) throw Failure("{} is an export; lint it on its own", exported->string());
  export_.emplace(workspace, *exported).require_usable();
  corpus.root = resolved(*exported);
  corpus.warnings = export_->warnings();
  for (const ExportedFile& file : export_->files()) {
    corpus.sources.push_back({{}, file.name, file.size});
  }
}

void LintInput::find_game_folder(const std::function<bool(std::string_view)>& is_in_game) {
  std::optional<std::string_view> shortest;
  for (const Source& source : corpus.sources) {
    const std::string_view name = source.name;
    std::size_t start = 0;
    while (start < name.size() && !is_in_game(name.substr(start)))
      start = std::min(name.find('/', start), name.size()) + 1;
    if (start < name.size() && (!shortest || start < shortest->size()))
      shortest = name.substr(0, start);
  }
  game_prefix = shortest.value_or("");
}

std::string LintInput::name_in_game(const Source& source) const {
  return source.name.substr(source.name.starts_with(game_prefix) ? game_prefix.size() : 0);
}

Linted LintInput::lint_source(const Source& source,
                              const std::optional<fs::path>& other_game) const {
  if (export_) return lint_rows(*export_->find(source.name));
  const Loaded loaded = load(workspace_, source);
  if (loaded.problem) return {.problems = {*loaded.problem}};
  if (!loaded.tree) return {};
  std::vector<fs::path> folders{(corpus.root / source.name).parent_path()};
  if (other_game) folders.push_back((*other_game / name_in_game(source)).parent_path());
  const Stage stage(workspace_.clock(), "lint");
  return {true, lint(loaded.tree->root, FolderFiles(std::move(folders))),
          refusals_in(*loaded.tree, source.name)};
}

Linted LintInput::lint_rows(const ExportedFile& file) const {
  const Imported imported = export_->import(file);
  const DecodeOptions decoding = with_recorded_options(workspace_.decoding, file.options);
  BuiltFile built = build_file(imported, decoding, false);
  Linted linted{true, {}, std::move(built.problems), std::move(built.warnings)};
  if (built.decoded) {
    linted.findings =
        lint_whole(*imported.registry, file.name, built.decoded->root, decoding, Neighbours());
  }
  return linted;
}

}  // namespace tor
