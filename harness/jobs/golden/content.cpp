#include "harness/jobs/golden/content.hpp"

#include <algorithm>
#include <array>
#include <set>
#include <span>
#include <utility>

#include "codec/base/text.hpp"
#include "codec/core/stored_cells.hpp"
#include "harness/jobs/golden/pinned_bytes.hpp"
#include "harness/store/golden/compact_rows.hpp"
#include "harness/store/layers.hpp"
#include "harness/store/version_1/golden_layer.hpp"
#include "harness/store/version_1/rows_hashes.hpp"
#include "harness/store/version_1/top_bit_nulls.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"

namespace tor {
namespace {

/// The files that one layer names.
std::vector<std::string> files_of(const Json& layer) {
  if (version_1::is_golden_layer(layer)) return version_1::files_of_golden_layer(layer);
  if (layer["rows"].is_null()) return {};
  return {layer["rows"].plain_path()};
}

/// "0/1.task.txt" for the entry #0#1, and "_2.pakd.txt" for the third layer of the file itself.
std::string rows_file_of(const Node& node) {
  std::string stem = node.entry.substr(node.entry.empty() ? 0 : 1);
  std::ranges::replace(stem, '#', '/');
  if (stem.empty() || node.layer > 0) stem += fmt::format("_{}", node.layer);
  return fmt::format("{}.{}.txt", stem, node.format->name());
}

/// All of a layer but its rows. A refused one has no content.
Json listed_layer(const Node& node, std::int64_t depth) {
  const Content none;
  const Content& content = node.refusals.empty() ? node.content : none;
  Json layer =
      Json::Object{{"depth", depth}, {"entry", node.entry}, {"format", node.format->name()}};
  if (node.index) layer.set("index", *node.index);
  if (!node.refusals.empty()) layer.set("refused", true);
  layer.set("settings", Json::Object(content.settings.begin(), content.settings.end()));
  layer.set("rows", stored_tables(content).empty() ? Json() : Json(rows_file_of(node)));
  Json::Array all_kept;
  for (const auto& [name, kept] : content.kept) {
    Json& listed = all_kept.emplace_back(
        Json::Object{{"kind", name_of(name.kind)}, {"name", name.name}, {"index", name.index}});
    if (name.kind == KeptKind::note) listed.set("length", kept.length);
    if (kept.offset) listed.set("offset", *kept.offset);
    listed.set("bytes", kept_text(name, kept));
  }
  layer.set("kept", std::move(all_kept));
  return layer;
}

void read_listed_kept(const Json& listed, const PinSource& pins, Node& node, Tree& tree) {
  constexpr std::array kinds{KeptKind::carried, KeptKind::note, KeptKind::stream};
  const auto* const kind = std::ranges::find_if(
      kinds, [&](KeptKind one) { return name_of(one) == listed["kind"].string(); });
  if (kind == kinds.end()) listed.fail("\"kind\": expected carried, note or stream");
  Kept& kept = node.content.kept[{*kind, listed["name"].string(), listed["index"].count()}];
  if (*kind == KeptKind::note) kept.length = listed["length"].count();
  if (const Json* offset = listed.find("offset")) kept.offset = offset->count();
  kept.bytes = read_kept_text(listed["bytes"].string(), pins, tree);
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

class ContentReader {
 public:
  ContentReader(const Workspace& workspace, const fs::path& folder, const AcceptedFormats& formats,
                const std::string& name, const DecodedLayers& decoded, GoldenContent& content)
      : workspace_(workspace),
        folder_(folder),
        formats_(formats),
        name_(name),
        decoded_(decoded),
        content_(content) {
    for (const Node* root : decoded.roots()) pinned_.look_in(*root);
  }

  void read_layer(const Json& layer, const LayerRecord& record, Node& node) {
    if (node.entry != record.entry || node.layer != record.layer ||
        node.format->name() != record.format ||
        (layer.find("refused") != nullptr) != record.is_refused()) {
      throw mismatch(record);
    }
    const DecodedLayer now = decoded_.like(record);
    const RowsHashes* known = nullptr;
    if (version_1::is_golden_layer(layer)) {
      Tree tree = version_1::read_golden_layer(layer, record, folder_, name_, formats_,
                                               workspace_.decoding);
      node.format = tree.root.format;
      node.content = std::move(tree.root.content);
      content_.tree.buffers.keep(std::move(tree.buffers));
    } else {
      node.format = formats_.registry_for(record, {}).find(record.format);
      if (node.format == nullptr) throw mismatch(record);
      if (is_as_decoded(layer, node, now)) {
        copy_content(now.node->content, node.content);
        known = &now.record->rows;
      } else if (!parse_content(layer, record, now, node)) {
        node.content = {};
        node.refusals.emplace_back();
        read_.emplace_back(nullptr, nullptr);
        return;
      }
      node.content.had_rows = !std::ranges::all_of(node.content.tables, &Table::empty);
      if (!record.is_refused()) add_empty_computed_tables(node);
    }
    if (record.is_refused()) node.refusals.emplace_back();
    read_.emplace_back(&record, known);
  }

  /// For the tree of all the layers that were read.
  void check_hashes(const Node& root) const {
    auto layer = read_.begin();
    walk(root, [&](const Node& node, const Node*) {
      const auto [record, known] = *layer++;
      if (record == nullptr || record->rows.whole.empty()) return;
      const RowsHashes found = known != nullptr ? *known : RowsHashes::of(node.content);
      if (version_1::comparable_hashes(record->rows, node.content, found).whole != found.whole)
        throw mismatch(*record);
    });
  }

  std::string shown(std::string_view part) const {
    return (folder_ / golden_content_path(name_, part)).generic_string();
  }

 private:
  struct MissingBytes {};

  /// Such a layer need not be parsed or hashed.
  bool is_as_decoded(const Json& layer, const Node& node, DecodedLayer now) const {
    return now.node != nullptr && now.node->format == node.format && now.node->refusals.empty() &&
           layer == listed_layer(*now.node, layer["depth"].integer()) &&
           (layer["rows"].is_null() ||
            is_compact_text_of(now.node->content, open(layer["rows"].plain_path())));
  }

  static void copy_content(const Content& from, Content& to) {
    to.settings = from.settings;
    to.kept = from.kept;
    for (const Table& table : stored_tables(from)) to.tables.push_back(table);
  }

  /// False if it pins bytes that the source no longer decodes to. Its record then differs from
  /// today's, so the gate fails all the same.
  bool parse_content(const Json& layer, const LayerRecord& record, DecodedLayer now, Node& node) {
    for (const auto& [name, value] : layer["settings"].object())
      node.content.settings[name] = value.string();
    bool decoded_again = false;
    const PinSource pins = [&](std::string_view pin) {
      std::optional<ByteSpan> bytes = pinned_.find(pin);
      if (!bytes && !std::exchange(decoded_again, true)) {
        decode_as_accepted(record, now, node);
        bytes = pinned_.find(pin);
      }
      if (!bytes) throw MissingBytes();
      return *bytes;
    };
    try {
      for (const Json& kept : layer["kept"].array())
        read_listed_kept(kept, pins, node, content_.tree);
      if (!layer["rows"].is_null()) parse_rows(layer["rows"].plain_path(), pins, node);
      return true;
    } catch (const MissingBytes&) {
      if (now.record != nullptr && now.record->outcome() == record.outcome() &&
          now.record->bytes == record.bytes && now.record->rows.same_but_for_names(record.rows)) {
        throw mismatch(record);
      }
      return false;
    }
  }

  void parse_rows(const std::string& file, const PinSource& pins, Node& node) const {
    try {
      read_compact_rows(open(file), node, workspace_.decoding.limits, pins);
    } catch (const Json::Error& error) {
      throw Failure("{}", error.in(shown(file)));
    }
  }

  /// A page that has changed may cut its entry into other pieces than the golden pins.
  void decode_as_accepted(const LayerRecord& record, DecodedLayer now, const Node& node) {
    if (now.node == nullptr || node.format->is_container()) return;
    Node guide{.format = node.format};
    guide.content.settings = node.content.settings;
    DecodeOptions options = workspace_.decoding;
    options.only_format.clear();
    options.guide = &guide;
    content_.decoded_again.push_back(
        decode(formats_.registry_for(record, {}), name_, now.node->source, options));
    pinned_.look_in(content_.decoded_again.back().root);
  }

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
  const DecodedLayers& decoded_;
  GoldenContent& content_;
  PinnedBytes pinned_;

  /// Each layer's record if its rows could be read, and their hashes if those are known.
  std::vector<std::pair<const LayerRecord*, const RowsHashes*>> read_;
};

}  // namespace

void write_golden_content(StagedFolder& staged, const GoldenSet& old, const std::string& name,
                          const Node& root, const std::vector<KeptLayers>& kept) {
  std::vector<const Node*> nodes;
  std::map<const Node*, std::int64_t> depths{{nullptr, -1}};
  walk(root, [&](const Node& node, const Node* parent) {
    nodes.push_back(&node);
    depths[&node] = depths.at(parent) + 1;
  });
  std::set<const Node*> replaced;
  for (const KeptLayers& run : kept)
    walk(*nodes[run.at], [&](const Node& node, const Node*) { replaced.insert(&node); });
  const Json::Array old_layers = stored_layers(old, name);
  drop_golden_content(staged, old, name);
  Json::Array layers;
  auto run = kept.begin();
  for (std::size_t at = 0; at < nodes.size(); ++at) {
    const Node& node = *nodes[at];
    if (run != kept.end() && run->at == at) {
      if (run->old_first + run->old_count > old_layers.size())
        throw Failure("{}{} has no golden rows to keep; accept its whole file", name, node.entry);
      append(layers, keep_layers(staged, name,
                                 std::span(old_layers).subspan(run->old_first, run->old_count),
                                 depths.at(&node)));
      ++run;
    }
    if (replaced.contains(&node)) continue;
    layers.push_back(listed_layer(node, depths.at(&node)));
    for (const std::string& file : files_of(layers.back()))
      staged.write(golden_content_path(name, file), write_compact_rows(node.content));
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

bool DecodedLayer::has_hash(const RopeView& bytes, const std::string& hash) const {
  if (node != nullptr && same_bytes(bytes, node->consumed())) return record->bytes == hash;
  Hasher hasher;
  bytes.for_each([&](ByteSpan part) { hasher.add(part); });
  return hasher.finish() == hash;
}

DecodedLayer DecodedLayers::like(const LayerRecord& golden) const {
  const auto found = records_.find({golden.entry, golden.layer});
  if (found == records_.end()) return {};
  return {roots_.front()->find(golden.entry, golden.layer), found->second};
}

GoldenContent read_golden_content(const Workspace& workspace, const fs::path& folder,
                                  const GoldenSet& set, const AcceptedFormats& formats,
                                  const std::string& name, const DecodedLayers& decoded) {
  const Stage stage(workspace.clock(), "read goldens");
  const FileRecord& record = set.records.at(name);
  GoldenContent content;
  ContentReader reader(workspace, folder, formats, name, decoded, content);
  try {
    const Json layers = set.layers_of(name);
    if (layers.array().size() != record.layers.size())
      throw Json::Error{"a layer is missing or extra"};
    LayerNesting nesting(content.tree.root, workspace.decoding.limits);
    for (std::size_t at = 0; at < record.layers.size(); ++at) {
      const Json& layer = layers.array()[at];
      reader.read_layer(layer, record.layers[at], nesting.place(*workspace.registry, layer));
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
