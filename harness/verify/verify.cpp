#include "harness/verify/verify.hpp"

#include "harness/store/export_folder.hpp"
#include "harness/support/failure.hpp"

namespace tor {
namespace {

/// A result for a source whose rows could not be read, so that none of it was rebuilt.
FileResult not_rebuilt(const Workspace& workspace, const Source& source, const Loaded& loaded,
                       std::vector<Problem> problems) {
  const Node nothing{.format = &raw_format(), .refusals = {Refusal()}};
  FileResult result = check(workspace, source, loaded, {.rows = &nothing});
  result.problems = refusals_in(*loaded.tree, source);
  if (result.problems.empty() && problems.front().verdict == verdict::refused) {
    result.verdict = Verdict::refused;
  }
  append(result.problems, std::move(problems));
  return result;
}

FileResult check_imported(const Workspace& workspace, const Source& source, const Loaded& loaded,
                          const Imported& imported, const DecodeOptions& decoding) {
  if (!imported.problems.empty()) return not_rebuilt(workspace, source, loaded, imported.problems);
  return check(workspace, source, loaded,
               {.rows = &imported.tree.root,
                .locate = [&](const Node& node,
                              const RowError& error) { return imported.locate(node, error); },
                .decoding = &decoding});
}

/// Whether an exported layer has another format or settings than the source is now given, as when
/// a pack and its trailer have become an archive.
bool is_read_otherwise(const Node& exported, const Node& now) {
  if (exported.carried() || now.carried()) return false;
  if (exported.format->name() != now.format->name() ||
      exported.content.settings != now.content.settings) {
    return true;
  }
  for (std::size_t at = 0; at < std::min(exported.children.size(), now.children.size()); ++at) {
    if (is_read_otherwise(exported.children[at], now.children[at])) return true;
  }
  return false;
}

FileResult read_back_from(const Workspace& workspace, const Source& source,
                          const ExportFolder& folder) {
  const ExportedFile* file = folder.find(source.name);
  const DecodeOptions decoding = file != nullptr
                                     ? with_recorded_options(workspace.decoding, file->options)
                                     : workspace.decoding;
  if (file != nullptr)
    require_read_as(workspace.decoding, file->formats.front(), "the export", file->name);
  Loaded loaded = load(workspace, source, decoding);
  if (!loaded.tree) {
    FileResult result = check(workspace, source, loaded);
    if (file != nullptr && !loaded.problem) {
      result.verdict = Verdict::different;
      result.problems.push_back({source.name, verdict::different,
                                 "the export holds this file, but it is now of no known format"});
    }
    return result;
  }
  if (file == nullptr) {
    // A file that the export's own --format left out is not missing from it.
    if (!folder.files().empty() &&
        !load(workspace, source, with_recorded_options(decoding, folder.files().front().options))
             .tree) {
      return {source.name, loaded.size, loaded.sha256};
    }
    return not_rebuilt(
        workspace, source, loaded,
        {{source.name, verdict::different,
          fmt::format("the export in {} does not hold this file", path_text(folder.path()))}});
  }
  const Imported imported = folder.import(*file);
  if (file->sha256 == loaded.sha256 && imported.problems.empty() &&
      !loaded.tree->root.holds_refusal() &&
      is_read_otherwise(imported.tree.root, loaded.tree->root)) {
    DecodeOptions guided = decoding;
    guided.guide = &imported.tree.root;
    loaded.tree = decode(*workspace.registry, source.name, loaded.bytes, guided);
  }
  FileResult result = check_imported(workspace, source, loaded, imported, decoding);
  if (file->sha256 != loaded.sha256) {
    result.warnings.push_back(source.name + ": it is not the file that the export was made from");
  }
  return result;
}

}  // namespace

std::vector<FileResult> round_trip(const Workspace& workspace, const Corpus& corpus,
                                   bool recompress) {
  return workspace.workers.map(corpus.sources, [&](const Source& source) {
    return check(workspace, source, load(workspace, source), {.recompress = recompress});
  });
}

FileResult read_back_in_memory(const Workspace& workspace, const Source& source,
                               const Loaded& loaded) {
  if (!loaded.tree) return check(workspace, source, loaded);
  std::map<std::string, Pieces> parts;
  // A layer at a time, as the whole list would take many times the memory of the tree.
  const auto list = [&](const LayerSink& take) {
    write_layers(
        loaded.tree->root, {.hash_parts = false, .clock = workspace.clock()},
        [&](const Node&, const std::string& path, Pieces pieces) {
          parts.emplace(path, std::move(pieces));
        },
        [&](const Json& layer) {
          take(Json::parse(layer.dump()));
          parts.clear();
        });
  };
  const Imported imported =
      read_layers(*workspace.registry, list, source.name, source.name, workspace.decoding,
                  [&](const std::string& path) { return std::move(parts.at(path)); });
  return check_imported(workspace, source, loaded, imported, workspace.decoding);
}

std::vector<FileResult> read_back(const Workspace& workspace, Corpus& corpus,
                                  const std::optional<fs::path>& rows) {
  if (!rows) {
    return workspace.workers.map(corpus.sources, [&](const Source& source) {
      return read_back_in_memory(workspace, source, load(workspace, source));
    });
  }
  const ExportFolder folder(workspace, *rows);
  folder.require_usable();
  Corpus as_exported = corpus;
  as_exported.adopt_spellings(folder.names());
  append(corpus.guards, folder.unlisted());
  return workspace.workers.map(as_exported.sources, [&](const Source& source) {
    return read_back_from(workspace, source, folder);
  });
}

}  // namespace tor
