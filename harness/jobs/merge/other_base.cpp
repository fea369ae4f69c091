#include "harness/jobs/merge/other_base.hpp"

#include <fmt/format.h>

#include "harness/corpus/archive.hpp"
#include "harness/jobs/merge/guards.hpp"
#include "harness/store/export_folder.hpp"

namespace tor::merging {
namespace {

/// As a table sees them: the sizes of the base's files that a side does not hold.
class UnheldFiles final : public Neighbours {
 public:
  UnheldFiles(const Side& side, const Neighbours& base, std::string_view table)
      : in_side_(held_, table), in_base_(base, table) {
    for (const Source& source : side.corpus.sources) held_.add(source.name, source.size);
  }

  std::optional<std::uint64_t> edited_size(std::string_view path) const override {
    return in_side_.size_of(path) ? std::nullopt : in_base_.size_of(path);
  }

 private:
  ListedFiles held_;
  FilesNear in_side_;
  FilesNear in_base_;
};

std::vector<std::string> stale_sizes(const Workspace& workspace, const Source& table,
                                     const Neighbours& files) {
  Loaded loaded = load(workspace, table);
  if (!loaded.tree || loaded.tree->root.holds_refusal()) return {};
  Node& rows = loaded.tree->root.innermost();
  return rows.format->after_build(rows.content, files);
}

std::string sign_in_table(const Workspace& workspace, const Side& side, const Side& base,
                          const Neighbours& files) {
  for (const Source& table : side.corpus.sources) {
    const Source* stock = base.corpus.find(table.name);
    if (stock == nullptr || !is_table_of_sizes(*workspace.registry, table.name)) continue;
    const UnheldFiles unheld(side, files, table.name);
    const std::vector<std::string> in_base = stale_sizes(workspace, *stock, unheld);
    const std::set<std::string> known(in_base.begin(), in_base.end());
    for (const std::string& stale : stale_sizes(workspace, table, unheld)) {
      if (!known.contains(stale))
        return fmt::format("its {} has another size for a file that it lacks ({})", table.name,
                           stale);
    }
  }
  return {};
}

std::string sign_in_export(const Workspace& workspace, const Side& side, const Side& base) {
  if (!is_directory(side.corpus.root / "_tables")) return {};
  const ExportFolder folder(workspace, shown_path(side.corpus.root));
  std::map<fs::path, const ExportedFile*> by_folder;
  for (const ExportedFile& file : folder.files()) by_folder[folder.path() / file.folder] = &file;
  for (const Source& source : side.corpus.sources) {
    const auto exported = by_folder.find(source.path);
    const Source* stock = base.corpus.find(source.name);
    if (exported == by_folder.end() || stock == nullptr) continue;
    const std::string hash =
        stock->make ? load(workspace, *stock).sha256 : digest_file(stock->path);
    if (hash != exported->second->sha256 && hash != exported->second->stock().sha256)
      return fmt::format("its {} was exported from another copy", source.name);
  }
  return {};
}

}  // namespace

void check_base(const Workspace& workspace, const Side& side, const Side& base,
                const Neighbours& files, Outcome& outcome) {
  const std::string side_name = path_text(side.path);
  const std::string base_name = path_text(base.path);
  if (const std::string sign = sign_in_export(workspace, side, base); !sign.empty()) {
    outcome.guards.push_back(other_base.raise(
        side_name,
        fmt::format("{0}, so it would undo what {1} has gained. Give as --base the files "
                    "that it was made from, and {1} as a side",
                    sign, base_name)));
  }
  if (const std::string sign = sign_in_table(workspace, side, base, files); !sign.empty()) {
    outcome.warnings.push_back(
        fmt::format("{}: {}. Unless it was made from {}, it may undo changes there", side_name,
                    sign, base_name));
  }
}

}  // namespace tor::merging
