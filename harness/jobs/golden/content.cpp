#include "harness/jobs/golden/content.hpp"

#include <span>

#include "codec/base/text.hpp"
#include "harness/store/hex_file.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"

namespace tor {
namespace {

/// Not export_folder_name(): the place must not move when a format is added.
std::string content_path(const std::string& name, std::string_view part = "layers.json") {
  return fmt::format("files/{}/{}", storable_name(name), part);
}

/// The files that one layer names.
std::vector<std::string> files_of(const Json& layer) {
  std::vector<std::string> files;
  for (const Part& part : parts_of(Json::Array{layer})) files.push_back(part.file);
  if (const Json* bytes = layer.find("bytes")) files.push_back(bytes->plain_path());
  return files;
}

/// None if they are absent or damaged: accepting is how a damaged set is mended.
Json::Array stored_layers(const fs::path& folder, const std::string& name) {
  try {
    const Json stored = Json::parse(as_text(read_inside(folder, content_path(name))));
    Json::Array layers;
    for (Json layer : stored.array()) {
      files_of(layer);
      read_table_copies(layer["pages"]);
      layers.push_back(std::move(layer));
    }
    return layers;
  } catch (const Json::Error&) {
    return {};
  } catch (const Failure&) {
    return {};
  }
}

std::set<std::string> copies_named_by(const Json::Array& layers) {
  std::set<std::string> copies;
  for (const Json& layer : layers) {
    for (const auto& [page, path] : read_table_copies(layer["pages"])) copies.insert(path);
  }
  return copies;
}

/// Stages the files of stored layers again. Returns the layers, with the first at `depth`.
Json::Array keep_layers(StagedFolder& staged, const std::string& name, std::span<const Json> stored,
                        std::int64_t depth) {
  Json::Array layers(stored.begin(), stored.end());
  for (Json& layer : layers) {
    layer.set("depth", layer["depth"].integer() - stored.front()["depth"].integer() + depth);
    for (const std::string& file : files_of(layer)) {
      const std::string path = content_path(name, file);
      staged.write(path, pieces_inside(staged.target(), path));
    }
  }
  return layers;
}

/// In all that rows_hash() and an encoder see, but for their tables.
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
  ContentReader(const Workspace& workspace, const fs::path& folder, const StoredTables& tables,
                const std::string& name)
      : workspace_(workspace), folder_(folder), tables_(tables), name_(name) {}

  void read_layer(const Json& layer, const LayerRecord& record, DecodedLayer decoded, Node& node,
                  GoldenContent& content) {
    const TableCopies copies = read_table_copies(layer["pages"]);
    for (const auto& [page, path] : copies) {
      if (checked_.insert(path).second &&
          table_copy_path(page, as_text(normalise_text(read_inside(folder_, path)))) != path) {
        throw Failure("{}: it was altered", path_text(folder_ / path));
      }
    }
    const std::vector<Part> parts = parts_of(Json::Array{layer});
    const std::span<const Table> tables =
        decoded.node != nullptr ? decoded.node->content.tables : std::span<const Table>();
    std::size_t same_tables = 0;
    const auto known = [&](const Schema& schema, const std::string& file) -> const Table* {
      const auto part = std::ranges::find(parts, file, &Part::file);
      if (same_tables == tables.size() || &tables[same_tables].schema() != &schema ||
          part == parts.end() ||
          !is_unedited_text_of(tables[same_tables], *part, open(file), workspace_.clock())) {
        return nullptr;
      }
      return &tables[same_tables++];
    };
    Imported imported = read_layers(
        tables_.registry_for(copies), Json::Array{Json(layer).set("depth", 0)}, name_, shown(""),
        workspace_.decoding,
        [&](const std::string& file) {
          const auto part = std::ranges::find(parts, file, &Part::file);
          if (part == parts.end() || !is_unedited(*part, open(file)))
            throw Failure("{}: it was altered", shown(file));
          return open(file);
        },
        known);
    if (!imported.problems.empty()) throw Failure("{}", imported.problems.front().text());
    node.format = imported.tree.root.format;
    content.registries[node.format] = imported.registry;
    node.content = std::move(imported.tree.root.content);
    node.refusals = std::move(imported.tree.root.refusals);
    content.tree.buffers.splice(content.tree.buffers.end(), imported.tree.buffers);
    const bool same_rows = decoded.node != nullptr && decoded.record->rows == record.rows &&
                           same_tables == tables.size() &&
                           same_tables == node.content.tables.size() &&
                           same_beside_tables(node.content, decoded.node->content);
    if (node.entry != record.entry || node.layer != record.layer ||
        node.format->name() != record.format ||
        (!record.rows.empty() && !same_rows && rows_hash(node.content) != record.rows)) {
      throw Json::Error{fmt::format("it does not match the record of {}{}", name_, record.entry)};
    }
    // The same streams, which then have what they inflate to.
    if (same_rows) node.content.kept = decoded.node->content.kept;
    if (node.carried() || node.format->is_container()) return;
    const std::string file = layer["bytes"].plain_path();
    std::optional<Bytes> bytes = read_hex_file(open(file), workspace_.decoding.limits.file_size);
    if (!bytes || !decoded.has_hash(*bytes, record.bytes))
      throw Failure("{}: it was altered", shown(file));
    content.bytes[{node.entry, node.layer}] = std::move(*bytes);
  }

  std::string shown(std::string_view part) const {
    const std::string path = (folder_ / content_path(name_, part)).generic_string();
    return part.empty() ? path.substr(0, path.size() - 1) : path;
  }

 private:
  Pieces open(const std::string& file) const {
    return pieces_inside(folder_, content_path(name_, file));
  }

  const Workspace& workspace_;
  const fs::path& folder_;
  const StoredTables& tables_;
  const std::string& name_;
  std::set<std::string> checked_;
};

}  // namespace

std::set<std::string> write_golden_content(StagedFolder& staged, const CurrentTables& tables,
                                           const std::string& name, const Node& root,
                                           const std::vector<KeptLayers>& kept) {
  std::vector<const Node*> nodes;
  walk(root, [&](const Node& node, const Node*) { nodes.push_back(&node); });
  std::set<const Node*> replaced;
  for (const KeptLayers& run : kept)
    walk(*nodes[run.at], [&](const Node& node, const Node*) { replaced.insert(&node); });
  const auto write = [&](const Node& owner, const std::string& file, const Pieces& pieces) {
    if (!replaced.contains(&owner)) staged.write(content_path(name, file), pieces);
  };
  std::vector<std::string> folders;
  const Json written = write_layers(root, {.hex_parts = true, .folders = &folders}, write);
  const Json::Array old_layers = stored_layers(staged.target(), name);
  drop_golden_content(staged, name);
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
    const TableCopies pages = tables.for_format(*node.format);
    layer.set("pages", Json::Object(pages.begin(), pages.end()));
    if (!node.carried() && !node.format->is_container()) {
      layer.set("bytes", folders[at] + "entry.hex");
      write(node, folders[at] + "entry.hex", pieces_of(write_hex_file(node.consumed())));
    }
    layers.push_back(std::move(layer));
  }
  staged.write(content_path(name), as_bytes(Json(layers).dump(1) + '\n'));
  return copies_named_by(layers);
}

void drop_golden_content(StagedFolder& staged, const std::string& name) {
  staged.drop(content_path(name));
  for (const Json& layer : stored_layers(staged.target(), name)) {
    for (const std::string& file : files_of(layer)) staged.drop(content_path(name, file));
  }
}

std::set<std::string> golden_table_paths(const fs::path& folder, const std::string& name) {
  return copies_named_by(stored_layers(folder, name));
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
                                  const StoredTables& tables, const std::string& name,
                                  const FileRecord& record, const DecodedLayers& decoded) {
  const Stage stage(workspace.clock(), "read goldens");
  ContentReader reader(workspace, folder, tables, name);
  GoldenContent content;
  try {
    const Json layers = Json::parse(as_text(read_inside(folder, content_path(name))));
    if (layers.array().size() != record.layers.size())
      throw Json::Error{"a layer is missing or extra"};
    LayerNesting nesting(content.tree.root, workspace.decoding.limits);
    for (std::size_t at = 0; at < record.layers.size(); ++at) {
      const Json& layer = layers.array()[at];
      reader.read_layer(layer, record.layers[at], decoded.like(record.layers[at]),
                        nesting.place(*workspace.registry, layer), content);
    }
  } catch (const Json::Error& error) {
    throw Failure("{}", error.in(reader.shown("layers.json")));
  } catch (const PageError& error) {
    throw Failure("{}", error.what());
  }
  return content;
}

}  // namespace tor
