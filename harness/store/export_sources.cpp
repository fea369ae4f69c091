#include "harness/store/export_sources.hpp"

#include "harness/store/build_file.hpp"
#include "harness/support/failure.hpp"

namespace tor {
namespace {

struct OpenExport {
  OpenExport(Workspace given, const fs::path& top)
      : workspace(std::move(given)), folder(workspace, top) {}

  Workspace workspace;  ///< A copy, since sources and registries outlive the caller's.
  ExportFolder folder;
};

/// What one argument names in an export.
struct Selection {
  std::shared_ptr<const OpenExport> in;
  std::string part;  ///< The name of its one file, or of a folder; empty for the whole export.
  std::vector<const ExportedFile*> files;
  std::string entry;
};

/// The entry whose rows lie at `inner`, which is a folder such as "0/1.invk" below a file's.
std::optional<std::string> entry_in_folder(const ExportedFile& file, const std::string& inner) {
  const auto part = std::ranges::find_if(
      file.parts, [&](const Part& one) { return one.file.starts_with(inner + '/'); });
  if (part == file.parts.end()) return std::nullopt;
  std::string entry;
  for (const fs::path& name : fs::path(inner)) {
    if (const auto number = member_number_in(path_text(name)))
      entry += '#' + std::to_string(*number);
  }
  return entry;
}

class ExportFinder {
 public:
  explicit ExportFinder(const Workspace& workspace) : workspace_(workspace) {}

  /// Nothing if the argument is not about an export.
  std::optional<Selection> find(const fs::path& given) {
    const PathArgument argument = PathArgument::split(given, [&](const fs::path& path) {
      std::error_code error;
      return exists(path, error) || select(path);
    });
    std::optional<Selection> selection = select(argument.path);
    if (!selection) return std::nullopt;
    selection->in->folder.require_usable();
    if (!argument.entry.empty() && selection->files.front()->name != selection->part)
      throw Failure("{}: expected a file before #, found a folder", path_text(given));
    selection->entry += argument.entry;
    return selection;
  }

 private:
  std::optional<Selection> select(const fs::path& path) {
    std::error_code error;
    if (path.empty() || (exists(path, error) && !is_directory(path, error)) || error)
      return std::nullopt;
    const fs::path real = resolved(path);
    fs::path top = real;
    while (!is_directory(top / "_tables", error)) {
      if (top == top.parent_path()) return std::nullopt;
      top = top.parent_path();
    }
    std::shared_ptr<const OpenExport>& open = open_[top];
    if (!open) open = std::make_shared<OpenExport>(workspace_, shown_path(top));
    Selection selection{open, real == top ? "" : real.lexically_relative(top).generic_string()};
    const std::string part = selection.part;
    for (const ExportedFile& file : open->folder.files()) {
      if (file.name == part || file.folder == part) return Selection{open, file.name, {&file}};
      if (part.starts_with(file.folder + '/')) {
        if (const auto entry = entry_in_folder(file, part.substr(file.folder.size() + 1)))
          return Selection{open, file.name, {&file}, *entry};
      }
      if (part.empty() || file.folder.starts_with(part + '/')) selection.files.push_back(&file);
    }
    // Any other folder that happens to lie in an export is only a folder.
    if (selection.files.empty() && !part.empty()) return std::nullopt;
    return selection;
  }

  const Workspace& workspace_;
  std::map<fs::path, std::shared_ptr<const OpenExport>> open_;
};

void add_sources(const Selection& selection, const std::string& prefix, Corpus& corpus) {
  const fs::path& top = selection.in->folder.path();
  corpus.parts.push_back(prefix + selection.part);
  for (const ExportedFile* file : selection.files) {
    if (corpus.exclusions->excludes(file->name, top.generic_string())) continue;
    const Source source{.path = top / file->folder,
                        .name = prefix + file->name,
                        .size = file->size,
                        .make = [open = selection.in, file] {
                          return build_in_memory(open->workspace, open->folder, *file);
                        }};
    corpus.sources.push_back(source.with_entry(selection.entry));
  }
}

}  // namespace

MadeBytes build_in_memory(const Workspace& workspace, const ExportFolder& folder,
                          const ExportedFile& file) {
  const Imported imported = folder.import(file);
  const DecodeOptions decoding = with_recorded_options(workspace.decoding, file.options);
  CheckedBuild built = build_file(imported, decoding, /*normalize=*/false, workspace.allowed);
  MadeBytes made{{},
                 decoding.settings,
                 std::move(built.problems),
                 std::move(built.guards),
                 std::move(built.warnings)};
  if (!built.bytes) return made;
  made.settings.merge(options_settled_in(built.decoded->root));
  made.bytes = std::move(*built.bytes);
  return made;
}

Corpus scan_with_exports(const Workspace& workspace, const std::vector<fs::path>& paths) {
  ExportFinder finder(workspace);
  std::vector<fs::path> plain;
  std::vector<Selection> selections;
  std::set<const OpenExport*> exports;
  for (const fs::path& path : paths) {
    if (std::optional<Selection> selection = finder.find(path)) {
      exports.insert(selection->in.get());
      selections.push_back(std::move(*selection));
    } else {
      plain.push_back(path);
    }
  }
  Corpus corpus = plain.empty() ? Corpus{.root = resolved(selections.front().in->folder.path()),
                                         .exclusions = workspace.exclusions}
                                : Corpus::scan_entries(workspace, plain);
  // Beside other sources, which may have the same names, its files are named with its folder.
  const bool alone = plain.empty() && exports.size() == 1;
  for (const Selection& selection : selections) {
    const ExportFolder& folder = selection.in->folder;
    if (exports.erase(selection.in.get()) > 0) append(corpus.guards, folder.unlisted());
    add_sources(selection, alone ? "" : folder.path().generic_string() + '/', corpus);
  }
  corpus.sort_sources();
  return corpus;
}

Workspace with_tables_of_exports(const Workspace& workspace, const std::vector<fs::path>& paths) {
  if (std::ranges::any_of(workspace.registry->spec().tables(), &PageTable::outside))
    return workspace;
  ExportFinder finder(workspace);
  for (const fs::path& path : paths) {
    const std::optional<Selection> selection = finder.find(path);
    if (!selection) continue;
    ExportedFile all;
    for (const ExportedFile* file : selection->files)
      all.tables.insert(file->tables.begin(), file->tables.end());
    Workspace adopted = workspace;
    adopted.registry = {selection->in, &selection->in->folder.registry_for(all)};
    // A PageUse points to the tables that were used, and the caller's would outlive these.
    adopted.page_use = std::make_shared<PageUse>();
    return adopted;
  }
  return workspace;
}

}  // namespace tor
