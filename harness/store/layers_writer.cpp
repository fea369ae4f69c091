#include <fmt/format.h>

#include "codec/core/number_block.hpp"
#include "codec/core/stored_cells.hpp"
#include "harness/store/csv_rows.hpp"
#include "harness/store/layers.hpp"
#include "harness/store/line_ends.hpp"
#include "harness/store/member_folders.hpp"
#include "harness/store/row_notes.hpp"
#include "harness/store/rows_text.hpp"
#include "harness/store/shuffled_rows.hpp"
#include "harness/store/staged_folder.hpp"
#include "harness/support/hash.hpp"
#include "harness/support/parallel.hpp"

namespace tor {
namespace {

/// ".invk" for an entry that ends in a leaf of that format; nothing for a container.
std::string suffix_of(const Node& outermost) {
  const Node& inner = outermost.innermost();
  const bool wrapped_unknown = inner.carried() && &inner != &outermost;
  if (inner.format->is_container() || wrapped_unknown) return {};
  return fmt::format(".{}", inner.format->name());
}

class LayerWriter {
 public:
  LayerWriter(const LayerOptions& options, const PartSink& sink, const LayerSink& take)
      : options_(options), sink_(sink), take_(take) {}

  /// `folder` is that of the whole entry, with a final slash unless it is empty.
  void add(const Node& node, const std::string& folder, std::size_t depth) {
    const bool owns_folder = !node.format->is_container() && (!node.carried() || node.layer == 0);
    const std::string own =
        owns_folder ? folder : fmt::format("{}_{}.{}/", folder, node.layer, node.format->name());
    Json layer =
        Json::Object{{"depth", depth}, {"entry", node.entry}, {"format", node.format->name()}};
    if (node.index) layer.set("index", *node.index);
    if (!node.refusals.empty()) layer.set("refused", true);
    const Content none;
    add_content(node, node.refusals.empty() ? node.content : none, own, layer);
    take_(std::move(layer));
    if (options_.folders != nullptr) options_.folders->push_back(own);
    for (const Node& child : node.children) {
      if (depth == 0) show_progress("writing", &child - node.children.data(), node.children.size());
      add(child, child.index ? member_folder(child, folder) : folder, depth + 1);
    }
  }

 private:
  std::string member_folder(const Node& member, const std::string& outer) const {
    // Deeper down there are only numbers, so that no path outgrows what a system allows.
    constexpr std::size_t longest_named = 200;
    const std::string suffix = suffix_of(member);
    std::string_view name = member.label;
    if (!options_.for_editing || outer.size() > longest_named) name = {};
    if (name.ends_with(suffix)) name.remove_suffix(suffix.size());
    return outer + member_folder_stem(member.index.value_or(0), name) + suffix + '/';
  }

  void add_content(const Node& node, const Content& content, const std::string& folder,
                   Json& layer) {
    layer.set("settings", Json::Object(content.settings.begin(), content.settings.end()));
    Json::Array tables;
    std::set<KeptName> in_rows;
    for (const Table& table : stored_tables(content)) {
      const Schema& schema = table.schema();
      Json& listed = tables.emplace_back(Json::Object{{"name", schema.name}});
      std::map<std::size_t, std::string> notes;
      if (options_.for_editing) notes = notes_by_row(table, content, in_rows);
      add_rows(node, folder + schema.file, table, std::move(notes), listed);
      if (const auto next = options_.for_editing ? next_row_number(table) : std::nullopt)
        listed.set("next_number", *next);
      add_long_cells(node, folder, table, listed);
    }
    layer.set("tables", std::move(tables));

    Json::Array all_kept;
    for (const auto& [name, kept] : content.kept) {
      if (in_rows.contains(name)) continue;
      Json& listed = all_kept.emplace_back(
          Json::Object{{"kind", name_of(name.kind)}, {"name", name.name}, {"index", name.index}});
      if (name.kind == KeptKind::note) {
        listed.set("length", kept.length).set("hex", to_hex(kept.bytes));
        continue;
      }
      if (kept.offset) listed.set("offset", *kept.offset);
      const std::string stem =
          name.index == 0 ? name.name : fmt::format("{}.{}", name.name, name.index);
      add_bytes(node, folder + stem, kept.bytes, listed);
    }
    layer.set("kept", std::move(all_kept));
  }

  void add_rows(const Node& node, const std::string& stem, const Table& table,
                std::map<std::size_t, std::string> notes, Json& listed) {
    const auto add_text = [&](std::string_view suffix, Pieces text) {
      add_part(node, stem + std::string(suffix),
               timed(std::move(text), options_.clock, "write rows"), listed);
    };
    if (options_.csv && !table.schema().single) {
      CsvCounts counts;
      add_text(csv_suffix, write_csv_rows(table, ".bin", std::move(notes), counts));
      listed.set("csv", counts.json());
    } else {
      add_text(table.schema().single ? ".json" : ".jsonl",
               with_row_notes(write_rows(table, ".bin"), std::move(notes)));
    }
  }

  void add_long_cells(const Node& node, const std::string& folder, const Table& table,
                      Json& listed) {
    Json::Array files;
    for (std::size_t column = 0; column < table.schema().columns.size(); ++column) {
      const bool has_any = table.schema().columns[column].longest_inline > 0 || table.has_blocks();
      for (std::size_t row = 0, end = has_any ? table.size() : 0; row < end; ++row) {
        const std::string file = long_cell_file(table, row, column);
        if (file.empty()) continue;
        const NumberBlock* const block = table.block(row);
        add_bytes(node, folder + file,
                  block != nullptr ? block->bytes() : table.bytes(table[row][column]),
                  files.emplace_back(Json::Object()));
      }
    }
    if (!files.empty()) listed.set("cells", std::move(files));
  }

  void add_bytes(const Node& node, const std::string& stem, ByteSpan bytes, Json& listed) {
    add_part(node, stem + ".bin", pieces_of(bytes), listed);
    if (!options_.hash_parts) return;
    const Stage stage(options_.clock, "sha256");
    if (const auto hash = sha256_with_lf(bytes)) listed.set("sha256_with_lf", *hash);
  }

  void add_part(const Node& node, const std::string& path, Pieces pieces, Json& listed) {
    listed.set("file", path);
    if (!options_.hash_parts) return sink_(node, path, std::move(pieces));
    Hasher hasher;
    bool needs_mark = path.ends_with(csv_suffix);
    const auto hashed = [&] {
      if (std::exchange(needs_mark, false)) return as_bytes(csv_byte_order_mark);
      const ByteSpan piece = pieces();
      const Stage stage(options_.clock, "sha256");
      hasher.add(piece);
      return piece;
    };
    sink_(node, path, hashed);
    // The hash is of the whole part, whatever the sink took.
    while (!hashed().empty()) {
    }
    listed.set("sha256", hasher.finish());
  }

  const LayerOptions& options_;
  const PartSink& sink_;
  const LayerSink& take_;
};

}  // namespace

std::string export_folder_name(const std::string& name, const Node& root) {
  const std::string suffix = suffix_of(root);
  return storable_name(name.substr(0, name.size() - (name.ends_with(suffix) ? suffix.size() : 0)),
                       suffix);
}

Json write_layers(const Node& root, const LayerOptions& options, const PartSink& sink) {
  Json::Array layers;
  write_layers(root, options, sink, [&](Json layer) { layers.push_back(std::move(layer)); });
  return layers;
}

void write_layers(const Node& root, const LayerOptions& options, const PartSink& sink,
                  const LayerSink& take) {
  LayerWriter(options, sink, take).add(root, "", 0);
}

}  // namespace tor
