#include <fmt/format.h>

#include <set>

#include "codec/base/text.hpp"
#include "codec/core/stored_cells.hpp"
#include "harness/store/csv_rows.hpp"
#include "harness/store/guards.hpp"
#include "harness/store/hex_file.hpp"
#include "harness/store/layers.hpp"
#include "harness/store/line_ends.hpp"
#include "harness/store/row_notes.hpp"
#include "harness/store/rows_text.hpp"
#include "harness/support/hash.hpp"
#include "harness/support/lines.hpp"
#include "harness/support/not_json.hpp"
#include "harness/support/parallel.hpp"

namespace tor {
namespace {

/// The files of a table's cells that are too long for its rows. Few tables have any.
Json::Items long_cells_of(const Json& table) {
  static const Json none = Json::Array();
  const Json* list = table.find("cells");
  return (list == nullptr ? none : *list).array();
}

KeptKind kept_kind(const Json& name) {
  for (const KeptKind kind : {KeptKind::carried, KeptKind::note, KeptKind::stream}) {
    if (name_of(kind) == name.string()) return kind;
  }
  name.fail(fmt::format("\"kind\": expected carried, note or stream, found \"{}\"", name.string()));
}

class LayerReader {
 public:
  LayerReader(Imported& result, const std::string& folder, const DecodeOptions& options,
              const PartSource& source)
      : result_(result),
        folder_(folder),
        options_(options),
        source_(source),
        budget_(std::make_shared<std::uint64_t>(options.limits.row_memory)) {}

  void add(const Json& layer) {
    Node& node = nesting_.place(*result_.registry, layer);
    if (const Json* entry = layer.find("entry"); entry != nullptr && entry->string() != node.entry)
      result_.renamed[{node.entry, node.layer}] = entry->string();
    if (layer.find("refused") != nullptr) node.refusals.emplace_back();
    for (const auto& [name, value] : layer["settings"].object())
      node.content.settings[name] = value.string();
    for (const Json& table : layer["tables"].array()) add_table(node, table);
    add_empty_computed_tables(node);
    for (const Json& kept : layer["kept"].array()) add_kept(node, kept);
  }

 private:
  /// A part is read once, so that a small manifest cannot stand for a huge tree.
  void use_once(const std::string& file) {
    if (!used_.insert(file).second) throw Json::Error{fmt::format("\"{}\" is named twice", file)};
  }

  Pieces read_part(const std::string& file) {
    use_once(file);
    const Stage stage(options_.clock, "read");
    return timed(source_(file), options_.clock, "read");
  }

  std::optional<Bytes> read_kept(const std::string& file) {
    const bool hex = file.ends_with(".hex");
    std::optional<Bytes> bytes =
        hex ? read_hex_file(read_part(file), room_) : joined(read_part(file), room_);
    if (!bytes && !hex) {
      throw Json::Error{
          fmt::format("\"{}\": expected at most {} bytes, found more; {} and {} raise the limit",
                      file, room_, limit::file_size.flag, limit::expansion.flag)};
    }
    room_ -= bytes ? bytes->size() : 0;
    return bytes;
  }

  ByteSpan keep(Bytes bytes) {
    return result_.tree.buffers.join(Rope(std::move(bytes)), options_.spill);
  }

  /// Nothing else would notice a change to opaque bytes, and git can make one unasked.
  void notice_change(const Node& node, const Json& listed, ByteSpan bytes,
                     bool is_numbers = false) {
    const Stage stage(options_.clock, "sha256");
    const std::string file = listed["file"].exact_text();
    const Json* hash = listed.find("sha256");
    if (hash == nullptr || !file.ends_with(".bin") || sha256(bytes) == hash->string()) return;
    if (is_lfs_pointer(as_text(bytes))) {
      result_.problems.push_back(
          {.entry = result_.name + node.entry,
           .verdict = verdict::refused,
           .message = fmt::format("expected the exported bytes, found {}", lfs_pointer_advice),
           .rule = std::string(export_rule),
           .file = folder_ + '/' + file});
      return;
    }
    const Json* with_lf = listed.find("sha256_with_lf");
    if (bytes.empty()) {
      raise(guard::emptied, node, file, "it holds no bytes, though it was exported with some");
    } else if (only_line_ends_differ(
                   bytes, hash->string(),
                   with_lf != nullptr ? std::optional(with_lf->string()) : std::nullopt)) {
      raise(guard::line_ends, node, file,
            "only its line ends differ from those that were exported, as when git converts them; "
            "restore the file, or export again");
    } else if (!is_numbers) {
      result_.warnings.push_back(fmt::format(
          "{}/{}: these carried bytes are not those that were exported", folder_, file));
    }
  }

  void raise(const Guard& guard, const Node& node, const std::string& file, std::string message) {
    result_.guards.push_back(
        guard.raise_in(folder_ + '/' + file, 0, result_.name + node.entry, std::move(message)));
  }

  /// A line that was copied names the same file as its twin, and takes as much room again.
  ByteSpan read_long_cell(const Node& node, const std::string& file, bool is_numbers) {
    if (const auto known = long_cells_.find(file); known != long_cells_.end()) {
      if (known->second.size() > room_)
        throw Json::Error{limit::expansion.refusal(options_.limits, "more").message};
      room_ -= known->second.size();
      return known->second;
    }
    std::optional<Bytes> bytes = read_kept(file);
    if (!bytes) throw Json::Error{fmt::format("\"{}\" is not valid hex", file)};
    if (const auto listed = listed_cells_.find(file); listed != listed_cells_.end())
      notice_change(node, listed->second, *bytes, is_numbers);
    result_.named_files.insert(file);
    return long_cells_[file] = keep(std::move(*bytes));
  }

  void add_table(Node& node, const Json& listed) {
    const std::string& name = listed["name"].string();
    const auto schema = std::ranges::find(node.format->schemas(), name, &Schema::name);
    if (schema == node.format->schemas().end() || node.content.find(name) != nullptr) {
      throw Json::Error{
          fmt::format("the {} table \"{}\" is unknown or repeated", node.format->name(), name)};
    }
    if (schema->computed) {
      throw Json::Error{fmt::format(
          "the table \"{}\" is computed from other fields, so it cannot be given rows", name)};
    }
    const std::string& file = listed["file"].string();
    for (const Json& cell : long_cells_of(listed)) listed_cells_[cell["file"].string()] = cell;
    Pieces text = read_part(file);
    const Stage stage(options_.clock, "parse rows");
    Table& table = node.content.tables.emplace_back(*schema, budget_);
    const std::string beside = file.substr(0, file.rfind('/') + 1);
    const auto long_cell = [&](const std::string& cell) {
      return read_long_cell(node, beside + Json(cell).plain_path(), schema->block_type.has_value());
    };
    std::optional<CsvCounts> csv;
    if (file.ends_with(csv_suffix)) csv = CsvCounts::from_json(listed["csv"]);
    std::vector<Problem> guards;
    ReadRows read =
        csv ? read_csv_rows(std::move(text), table, *csv, options_.limits, long_cell, guards)
            : read_rows(std::move(text), table, options_.limits, long_cell);
    for (std::vector<Problem>* list : {&read.problems, &guards}) {
      for (Problem& problem : *list) {
        problem.entry = result_.name + node.entry;
        problem.file = folder_ + '/' + file;
      }
    }
    append(result_.guards, std::move(guards));
    const bool read_cleanly = read.problems.empty();
    append(result_.problems, std::move(read.problems));
    // A shell empties a file that is both the input of a filter and its output.
    const Json* hash = listed.find("sha256");
    const bool had_rows = csv               ? csv->rows > 0
                          : hash != nullptr ? hash->string() != sha256("")
                                            : !table.empty();
    node.content.had_rows = node.content.had_rows || had_rows;
    if (table.empty() && had_rows && read_cleanly)
      raise(guard::emptied, node, file, "it holds no rows, though it was exported with some");
    const Json* next = listed.find("next_number");
    result_.texts[{node.entry, node.layer, name}] = {
        folder_ + '/' + file, std::move(read.lines),
        next != nullptr ? std::optional<Cell>(next->count()) : std::nullopt};
    if (!read_cleanly) return;
    for (const auto& [row, notes] : read.notes) {
      try {
        add_row_notes(notes, table, row, node, result_.tree);
      } catch (const Json::Error& error) {
        result_.problems.push_back(
            result_.locate(node, {name, row, std::string(row_notes_key), error.message}));
        return;
      }
    }
  }

  void add_kept(Node& node, const Json& listed) {
    const KeptName name{kept_kind(listed["kind"]), listed["name"].string(),
                        listed["index"].count()};
    Kept kept;
    std::optional<Bytes> bytes;
    if (name.kind == KeptKind::note) {
      kept.length = listed["length"].count();
      bytes = from_hex(listed["hex"].string());
    } else {
      const std::string file = listed["file"].exact_text();
      if (const Json* offset = listed.find("offset")) kept.offset = offset->count();
      bytes = read_kept(file);
      if (bytes) notice_change(node, listed, *bytes);
    }
    if (!bytes) throw Json::Error{fmt::format("the bytes of \"{}\" are not valid hex", name.name)};
    kept.bytes = keep(std::move(*bytes));
    node.content.kept[name] = kept;
  }

  Imported& result_;
  const std::string& folder_;
  const DecodeOptions& options_;
  const PartSource& source_;
  std::shared_ptr<std::uint64_t> budget_;
  /// For kept bytes, which all lay in the file or in what it inflated to.
  std::uint64_t room_ =
      std::max(options_.limits.file_size, options_.limits.file_size + options_.limits.expansion);
  LayerNesting nesting_{result_.tree.root, options_.limits};
  std::set<std::string> used_;
  std::map<std::string, ByteSpan> long_cells_;
  std::map<std::string, Json> listed_cells_;
};

}  // namespace

Node& LayerNesting::place(const Registry& registry, const Json& layer) {
  const std::string& name = layer["format"].string();
  const Format* format = registry.find(name);
  if (format == nullptr) throw Json::Error{fmt::format("the format \"{}\" is unknown", name)};
  const std::uint64_t depth = layer["depth"].count();
  if (depth >= limits_.depth) {
    throw Json::Error{limit::depth.refusal(limits_, "more").message};
  }
  if (count_++ > limits_.entries)
    throw Json::Error{limit::entries.refusal(limits_, "more").message};
  if (depth > open_.size() || (depth == 0) != open_.empty()) {
    throw Json::Error{fmt::format("a {} layer has depth {}, which has no parent", name, depth)};
  }
  open_.resize(depth);
  if (depth == 0) {
    root_.format = format;
    return *open_.emplace_back(&root_);
  }
  Node& parent = *open_.back();
  std::optional<std::size_t> index;
  if (const Json* given = layer.find("index")) index = given->count();
  const bool follows = parent.children.empty() ||
                       (parent.children.back().index && parent.children.back().index < index);
  if (!parent.format->is_container() || !follows) {
    throw Json::Error{
        fmt::format("a {} layer is out of order, or inside one that holds none", name)};
  }
  return *open_.emplace_back(&parent.add_child(*format, index));
}

Imported read_layers(const Registry& registry, const Json& layers, const std::string& name,
                     const std::string& folder, const DecodeOptions& options,
                     const PartSource& source) {
  if (layers.array().empty()) throw Json::Error{"\"layers\" is empty"};
  const auto list = [&](const LayerSink& take) {
    std::size_t done = 0;
    for (Json layer : layers.array()) {
      show_progress("reading rows", done++, layers.array().size());
      take(std::move(layer));
    }
  };
  return read_layers(registry, list, name, folder, options, source);
}

Imported read_layers(const Registry& registry, const std::function<void(const LayerSink&)>& list,
                     const std::string& name, const std::string& folder,
                     const DecodeOptions& options, const PartSource& source) {
  Imported result{.name = name, .registry = &registry};
  LayerReader reader(result, folder, options, source);
  list([&](const Json& layer) {
    try {
      reader.add(layer);
    } catch (const Json::Error& error) {
      if (error.line == 0) layer.fail(error.message);
      throw;
    }
  });
  return result;
}

const std::string& Imported::exported_entry(const Node& node) const {
  const auto found = renamed.find({node.entry, node.layer});
  return found == renamed.end() ? node.entry : found->second;
}

Problem Imported::locate(const Node& node, const RowError& error) const {
  Problem problem{.entry = name + node.entry,
                  .verdict = verdict::refused,
                  .message = error.message,
                  .rule = std::string(error.is_over_limit ? limit::row_memory.rule : rows_rule),
                  .field = error.field};
  if (const auto text = texts.find({node.entry, node.layer, error.table}); text != texts.end()) {
    problem.file = text->second.file;
    if (error.row) problem.line = text->second.lines.of(*error.row).value_or(0);
  }
  // An encoder names other tables by their files, and knows only one spelling of those.
  constexpr std::string_view jsonl = ".jsonl";
  const auto is_csv = [](const auto& text) { return text.second.file.ends_with(csv_suffix); };
  std::string& message = problem.message;
  if (message.find(jsonl) != message.npos && std::ranges::any_of(texts, is_csv)) {
    for (std::size_t at = message.find(jsonl); at != message.npos; at = message.find(jsonl, at))
      message.replace(at, jsonl.size(), csv_suffix);
  }
  return problem;
}

std::vector<Part> parts_of(const Json& layers) {
  std::vector<Part> parts;
  for (const Json& layer : layers.array()) {
    for (const std::string_view list : {"tables", "kept"}) {
      for (const Json& listed : layer[list].array()) {
        if (list == "kept" && kept_kind(listed["kind"]) == KeptKind::note) continue;
        parts.push_back({listed["file"].plain_path(), listed["sha256"].string(),
                         layer["entry"].string(), list == "tables" ? listed["name"].string() : ""});
        for (const Json& cell : long_cells_of(listed)) {
          parts.push_back(
              {cell["file"].plain_path(), cell["sha256"].string(), layer["entry"].string()});
        }
      }
    }
  }
  return parts;
}

std::set<std::string> tables_in(const std::vector<Part>& parts) {
  std::set<std::string> tables;
  for (const Part& part : parts) {
    if (!part.table.empty()) tables.insert(part.table);
  }
  return tables;
}

bool is_unedited(const Part& part, Pieces saved) {
  if (!part.file.ends_with(".bin")) saved = normalised(std::move(saved));
  return digest_pieces("sha256", saved) == part.sha256;
}

}  // namespace tor
