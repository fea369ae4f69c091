#include <set>

#include "harness/store/export_folder.hpp"
#include "harness/support/failure.hpp"

namespace tor {
namespace {

/// Reads a manifest as `build` will, so that what it would refuse is never written.
ExportedFile read_again(const std::string& manifest, const std::string& name,
                        const std::string& folder) {
  if (manifest.size() > longest_document) {
    throw Failure(
        "{} cannot be exported: its layout notes, such as a trailer, make a manifest of {} bytes, "
        "and tor build reads at most {}; describe those bytes in its page, or --exclude the file",
        name, manifest.size(), longest_document);
  }
  try {
    return read_manifest(Json::parse(manifest), folder);
  } catch (const Json::Error& error) {
    throw Failure("{} cannot be exported, as tor build could not read its manifest: {}", name,
                  error.message);
  }
}

}  // namespace

ExportWriter::ExportWriter(const Workspace& workspace, const ExportFolder& old,
                           StagedFolder& staged, bool csv)
    : workspace_(workspace),
      old_(old),
      staged_(staged),
      csv_(csv),
      tables_(workspace.registry->spec()) {
  for (const ExportedFile& file : old.files()) files_[file.name] = file;
}

std::uint64_t ExportWriter::add(const Source& source, const Loaded& loaded,
                                const DecodeOptions& options, const Json::Object& extra) {
  const Node& root = loaded.tree->root;
  TableCopies tables;
  walk(root,
       [&](const Node& node, const Node*) { tables.merge(tables_.for_format(*node.format)); });

  const std::string folder = export_folder_name(source.name, root);
  {
    const std::scoped_lock lock(mutex_);
    const auto [owner, free] = folders_.emplace(folder, source.name);
    if (!free) {
      throw Failure("{} and {} would both be exported to {}; rename one",
                    std::min(owner->second, source.name), std::max(owner->second, source.name),
                    folder);
    }
  }
  std::uint64_t rows_length = 0;
  const auto write = [&](const Node&, const std::string& path, const Pieces& pieces) {
    const Stage stage(workspace_.clock(), "write");
    staged_.write(folder + '/' + path, [&, is_rows = !path.ends_with(".bin")] {
      const ByteSpan piece = pieces();
      if (is_rows) rows_length += piece.size();
      return piece;
    });
  };
  Json manifest = Json::Object{
      {"format_version", export_format_version},
      {"source", Json::Object{{"path", Json::exact_text(source.name)},
                              {"size", loaded.size},
                              {"sha256", loaded.sha256}}},
      {"options", options_json(options)},
      {"tables", Json::Object(tables.begin(), tables.end())},
      {"layers", write_layers(root, {.csv = csv_, .clock = workspace_.clock()}, write)}};
  for (const auto& [key, value] : extra) manifest.set(key, value);
  const std::string text = manifest.dump(2) + '\n';
  ExportedFile file = read_again(text, source.name, folder);
  staged_.write(file.path_of(manifest_name), as_bytes(text));

  if (const ExportedFile* replaced = old_.find(source.name)) {
    staged_.drop(replaced->path_of(manifest_name));
    for (const Part& part : replaced->parts) staged_.drop(replaced->path_of(part.file));
  }
  const std::scoped_lock lock(mutex_);
  files_[source.name] = std::move(file);
  return rows_length;
}

std::vector<ExportedFile> ExportWriter::finish(std::vector<std::string>& warnings) {
  std::vector<ExportedFile> files;
  std::set<std::string> copies;
  for (auto& [name, file] : files_) {
    for (const auto& [page, copy] : file.tables) copies.insert(copy);
    files.push_back(std::move(file));
  }
  std::vector<std::string> strays;
  for (const Problem& guard : old_.unlisted(&staged_)) strays.push_back(guard.text());
  for (const Problem& problem : old_.problems()) {
    if (!staged_.settles(fs::path(problem.file).lexically_relative(old_.path()).generic_string())) {
      strays.push_back(problem.text());
    }
  }
  for (const ExportedFile& file : old_.files()) {
    for (const auto& [page, copy] : file.tables) {
      // A manifest that is lost for now may need any of them when it is back.
      if (!copies.contains(copy) && strays.empty()) staged_.drop(copy);
    }
  }
  for (const auto& [path, text] : tables_.texts()) {
    if (copies.contains(path)) staged_.write(path, as_bytes(text));
  }
  append(warnings, std::move(strays));
  write_attributes(warnings);
  return files;
}

void ExportWriter::write_attributes(std::vector<std::string>& warnings) {
  const std::string rule = "*.bin binary";
  const fs::path path = old_.path() / attributes_name;
  if (!exists(link_status(path))) {
    staged_.write(
        std::string(attributes_name),
        as_bytes("# Carried bytes, whose line ends git must not convert.\n" + rule + '\n'));
    return;
  }
  const Bytes own = is_regular_file(path) ? read_file(path) : Bytes();
  const auto says = [&](std::string_view word) { return as_text(own).find(word) != rule.npos; };
  if (says("binary") || says("-text")) return;
  warnings.push_back(fmt::format("{}: add the line \"{}\", or git may change carried bytes",
                                 path.generic_string(), rule));
}

}  // namespace tor
