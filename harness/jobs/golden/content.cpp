#include "harness/jobs/golden/content.hpp"

#include <set>
#include <span>
#include <utility>

#include "codec/base/text.hpp"
#include "codec/core/stored_cells.hpp"
#include "harness/store/hex_file.hpp"
#include "harness/store/version_1/rows_hashes.hpp"
#include "harness/store/version_1/top_bit_nulls.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"

namespace tor {
namespace {

/// The files that one layer names.
std::vector<std::string> files_of(const Json& layer) {
  std::vector<std::string> files;
  for (const Part& part : parts_of(Json::Array{layer})) files.push_back(part.file);
  if (const Json* bytes = layer.find("bytes")) files.push_back(bytes->plain_path());
  return files;
}

/// None if they are absent or damaged: accepting is how a damaged set is mended.
Json::Array stored_layers(const GoldenSet& set, const std::string& name) {
  try {
    const Json stored = set.layers_of(name);
    Json::Array layers;
    for (Json layer : stored.array()) {
      files_of(layer);
      layers.push_back(std::move(layer));
    }
    return layers;
  } catch (const Json::Error&) {
    return {};
  } catch (const Failure&) {
    return {};
  }
}

void write_list_of_layers(StagedFolder& staged, const std::string& name, Json::Array layers) {
  staged.write(golden_content_path(name), as_bytes(Json(std::move(layers)).dump(1) + '\n'));
}

/// Stages the files of stored layers again. Returns the layers, with the first at `depth`.
Json::Array keep_layers(StagedFolder& staged, const std::string& name, std::span<const Json> stored,
                        std::int64_t depth) {
  Json::Array layers(stored.begin(), stored.end());
  for (Json& layer : layers) {
    layer.set("depth", layer["depth"].integer() - stored.front()["depth"].integer() + depth);
    for (const std::string& file : files_of(layer)) {
      const std::string path = golden_content_path(name, file);
      staged.write(path, pieces_inside(staged.target(), path));
    }
  }
  return layers;
}

/// In all that RowsHashes and an encoder see, but for their tables.
bool same_beside_tables(const Content& a, const Content& b) {
  return a.settings == b.settings &&
         std::ranges::equal(a.kept, b.kept, [](const auto& one, const auto& other) {
           return one.first == other.first && one.second.length == other.second.length &&
                  one.second.offset == other.second.offset &&
                  same_bytes(one.second.bytes, other.second.bytes);
         });
}

class ContentReader {
 public:
  ContentReader(const Workspace& workspace, const fs::path& folder, const AcceptedFormats& formats,
                const std::string& name)
      : workspace_(workspace), folder_(folder), formats_(formats), name_(name) {}

  void read_layer(const Json& layer, const LayerRecord& record, DecodedLayer decoded, Node& node,
                  GoldenContent& content) {
    const std::vector<Part> parts = parts_of(Json::Array{layer});
    std::vector<std::reference_wrapper<const Table>> tables;
    if (decoded.node != nullptr) tables = stored_tables(decoded.node->content);
    std::size_t same_tables = 0;
    const auto known = [&](const Schema& schema, const std::string& file) -> const Table* {
      const auto part = std::ranges::find(parts, file, &Part::file);
      if (same_tables == tables.size() || &tables[same_tables].get().schema() != &schema ||
          part == parts.end() ||
          !is_unedited_text_of(tables[same_tables], *part, open(file), workspace_.clock())) {
        return nullptr;
      }
      return &tables[same_tables++].get();
    };
    Imported imported = read_layers(
        formats_.registry_for(record, tables_in(parts)), Json::Array{Json(layer).set("depth", 0)},
        name_, shown(""), workspace_.decoding,
        [&](const std::string& file) {
          const auto part = std::ranges::find(parts, file, &Part::file);
          if (part == parts.end() || !is_unedited(*part, open(file)))
            throw Failure("{}: it was altered", shown(file));
          return open(file);
        },
        known);
    if (!imported.problems.empty()) throw Failure("{}", imported.problems.front().text());
    node.format = imported.tree.root.format;
    node.content = std::move(imported.tree.root.content);
    node.refusals = std::move(imported.tree.root.refusals);
    content.tree.buffers.splice(content.tree.buffers.end(), imported.tree.buffers);
    if (node.entry != record.entry || node.layer != record.layer ||
        node.format->name() != record.format) {
      throw mismatch(record);
    }
    const bool same_rows = decoded.node != nullptr && !decoded.record->rows.whole.empty() &&
                           same_tables == tables.size() &&
                           same_tables == stored_tables(node.content).size() &&
                           same_beside_tables(node.content, decoded.node->content);
    // The same streams, which then have what they inflate to.
    if (same_rows) node.content.kept = decoded.node->content.kept;
    read_.emplace_back(&record, same_rows ? &decoded.record->rows : nullptr);
    if (node.carried() || node.format->is_container()) return;
    const std::string file = layer["bytes"].plain_path();
    std::optional<Bytes> bytes = read_hex_file(open(file), workspace_.decoding.limits.file_size);
    if (!bytes || !decoded.has_hash(*bytes, record.bytes))
      throw Failure("{}: it was altered", shown(file));
    content.bytes[{node.entry, node.layer}] = std::move(*bytes);
  }

  /// For the tree of all the layers that were read.
  void check_hashes(const Node& root) const {
    auto layer = read_.begin();
    walk(root, [&](const Node& node, const Node*) {
      const auto [record, known] = *layer++;
      if (record->rows.whole.empty()) return;
      const RowsHashes found = known != nullptr ? *known : RowsHashes::of(node.content);
      if (version_1::comparable_hashes(record->rows, node.content, found).whole != found.whole)
        throw mismatch(*record);
    });
  }

  std::string shown(std::string_view part) const {
    const std::string path = (folder_ / golden_content_path(name_, part)).generic_string();
    return part.empty() ? path.substr(0, path.size() - 1) : path;
  }

 private:
  Json::Error mismatch(const LayerRecord& record) const {
    return {fmt::format("it does not match the record of {}{}", name_, record.entry)};
  }

  Pieces open(const std::string& file) const {
    return pieces_inside(folder_, golden_content_path(name_, file));
  }

  const Workspace& workspace_;
  const fs::path& folder_;
  const AcceptedFormats& formats_;
  const std::string& name_;

  /// Each layer's record, and the hashes of its rows if they are known.
  std::vector<std::pair<const LayerRecord*, const RowsHashes*>> read_;
};

}  // namespace

void write_golden_content(StagedFolder& staged, const GoldenSet& old, const std::string& name,
                          const Node& root, const std::vector<KeptLayers>& kept) {
  std::vector<const Node*> nodes;
  walk(root, [&](const Node& node, const Node*) { nodes.push_back(&node); });
  std::set<const Node*> replaced;
  for (const KeptLayers& run : kept)
    walk(*nodes[run.at], [&](const Node& node, const Node*) { replaced.insert(&node); });
  const auto write = [&](const Node& owner, const std::string& file, const Pieces& pieces) {
    if (!replaced.contains(&owner)) staged.write(golden_content_path(name, file), pieces);
  };
  std::vector<std::string> folders;
  const Json written =
      write_layers(root, {.hex_parts = true, .for_editing = false, .folders = &folders}, write);
  const Json::Array old_layers = stored_layers(old, name);
  drop_golden_content(staged, old, name);
  Json::Array layers;
  auto run = kept.begin();
  for (std::size_t at = 0; at < nodes.size(); ++at) {
    const Node& node = *nodes[at];
    Json layer = written.array()[at];
    if (run != kept.end() && run->at == at) {
      if (run->old_first + run->old_count > old_layers.size())
        throw Failure("{}{} has no golden rows to keep; accept its whole file", name, node.entry);
      append(layers, keep_layers(staged, name,
                                 std::span(old_layers).subspan(run->old_first, run->old_count),
                                 layer["depth"].integer()));
      ++run;
    }
    if (replaced.contains(&node)) continue;
    if (!node.carried() && !node.format->is_container()) {
      layer.set("bytes", folders[at] + "entry.hex");
      write(node, folders[at] + "entry.hex", pieces_of(write_hex_file(node.consumed())));
    }
    layers.push_back(std::move(layer));
  }
  write_list_of_layers(staged, name, std::move(layers));
}

void drop_golden_content(StagedFolder& staged, const GoldenSet& old, const std::string& name) {
  staged.drop(golden_content_path(name));
  for (const Json& layer : stored_layers(old, name)) {
    for (const std::string& file : files_of(layer)) staged.drop(golden_content_path(name, file));
  }
}

void keep_golden_content(StagedFolder& staged, const GoldenSet& old, const std::string& name) {
  Json::Array layers = stored_layers(old, name);
  if (!layers.empty()) write_list_of_layers(staged, name, std::move(layers));
}

bool DecodedLayer::has_hash(ByteSpan bytes, const std::string& hash) const {
  return (node != nullptr && same_bytes(bytes, node->consumed()) ? record->bytes : sha256(bytes)) ==
         hash;
}

DecodedLayer DecodedLayers::like(const LayerRecord& golden) const {
  const auto found = records_.find({golden.entry, golden.layer});
  if (found == records_.end()) return {};
  return {root_->find(golden.entry, golden.layer), found->second};
}

GoldenContent read_golden_content(const Workspace& workspace, const fs::path& folder,
                                  const GoldenSet& set, const AcceptedFormats& formats,
                                  const std::string& name, const DecodedLayers& decoded) {
  const Stage stage(workspace.clock(), "read goldens");
  const FileRecord& record = set.records.at(name);
  ContentReader reader(workspace, folder, formats, name);
  GoldenContent content;
  try {
    const Json layers = set.layers_of(name);
    if (layers.array().size() != record.layers.size())
      throw Json::Error{"a layer is missing or extra"};
    LayerNesting nesting(content.tree.root, workspace.decoding.limits);
    for (std::size_t at = 0; at < record.layers.size(); ++at) {
      const Json& layer = layers.array()[at];
      reader.read_layer(layer, record.layers[at], decoded.like(record.layers[at]),
                        nesting.place(*workspace.registry, layer), content);
    }
    version_1::restore_top_bit_values(content.tree.root);
    reader.check_hashes(content.tree.root);
  } catch (const Json::Error& error) {
    throw Failure("{}", error.in(reader.shown("layers.json")));
  } catch (const PageError& error) {
    throw Failure("{}", error.what());
  }
  return content;
}

}  // namespace tor
