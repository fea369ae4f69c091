#include "harness/store/version_1/golden_layer.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "harness/store/golden/golden_set.hpp"
#include "harness/store/hex_file.hpp"
#include "harness/store/layers.hpp"
#include "harness/support/hash.hpp"

namespace tor::version_1 {

bool is_golden_layer(const Json& layer) {
  return layer.find("tables") != nullptr;
}

std::vector<std::string> files_of_golden_layer(const Json& layer) {
  std::vector<std::string> files;
  for (const Part& part : parts_of(Json::Array{layer})) files.push_back(part.file);
  if (const Json* bytes = layer.find("bytes")) files.push_back(bytes->plain_path());
  return files;
}

Tree read_golden_layer(const Json& layer, const LayerRecord& record, const fs::path& folder,
                       const std::string& source, const AcceptedFormats& formats,
                       const DecodeOptions& options) {
  std::string shown = (folder / golden_content_path(source, "")).generic_string();
  shown.pop_back();
  const auto open = [&](const std::string& file) {
    return pieces_inside(folder, golden_content_path(source, file));
  };
  const std::vector<Part> parts = parts_of(Json::Array{layer});
  const PartSource unaltered = [&](const std::string& file) {
    const auto part = std::ranges::find(parts, file, &Part::file);
    if (part == parts.end() || !is_unedited(*part, open(file)))
      throw Failure("{}/{}: it was altered", shown, file);
    return open(file);
  };
  Imported imported =
      read_layers(formats.registry_for(record, tables_in(parts)),
                  Json::Array{Json(layer).set("depth", 0)}, source, shown, options, unaltered);
  if (!imported.problems.empty()) throw Failure("{}", imported.problems.front().text());
  const Node& root = imported.tree.root;
  if (!root.carried() && !root.format->is_container()) {
    const std::string file = layer["bytes"].plain_path();
    const std::optional<Bytes> bytes = read_hex_file(open(file), options.limits.file_size);
    if (!bytes || sha256(*bytes) != record.bytes)
      throw Failure("{}/{}: it was altered", shown, file);
  }
  return std::move(imported.tree);
}

}  // namespace tor::version_1
