#include "harness/store/golden/record.hpp"

#include <algorithm>

#include "codec/base/text.hpp"
#include "codec/core/compression.hpp"
#include "codec/core/floats.hpp"
#include "codec/core/number_block.hpp"
#include "codec/core/stored_cells.hpp"
#include "codec/core/writer.hpp"
#include "harness/store/packed_cells.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"
#include "harness/support/parallel.hpp"

namespace tor {
namespace {

/// Tells a damaged line from a change in the codec. One for each line, so that branches merge.
std::string line_check(const Json& line) {
  return fmt::format("{:08x}", crc32_of(as_bytes(line.dump())));
}

std::string checked_line(Json line) {
  return line.set("check", line_check(line)).dump() + '\n';
}

Json layer_json(const std::string& file, const LayerRecord& layer) {
  const auto or_null = [](const auto& value) { return value ? Json(*value) : Json(); };
  return Json::Object{{"entry", Json::exact_text(file + layer.entry)},
                      {"layer", layer.layer},
                      {"format", layer.format},
                      {"verdict", layer.verdict},
                      {"rule", layer.rule},
                      {"bytes", layer.bytes},
                      {"rows", layer.rows.whole},
                      {"nameless", layer.rows.nameless},
                      {"names", layer.names},
                      {"stock", layer.stock},
                      {"pages", or_null(layer.pages)},
                      {"naming", or_null(layer.naming)},
                      {"decoded", or_null(layer.decoded)}};
}

LayerRecord read_layer_record(const std::string& file, const Json& line) {
  const std::string name = line["entry"].exact_text();
  if (!name.starts_with(file)) throw Json::Error{"the entry is of another file"};
  LayerRecord layer{.entry = name.substr(file.size()),
                    .layer = line["layer"].count(),
                    .format = line["format"].string(),
                    .verdict = line["verdict"].string(),
                    .rule = line["rule"].string(),
                    .bytes = line["bytes"].string()};
  layer.rows.whole = line["rows"].string();
  layer.rows.nameless = line["nameless"].string();
  layer.names = line["names"].string();
  layer.stock = line["stock"].string();
  if (!line["pages"].is_null()) {
    layer.pages.emplace();
    for (const Json& key : line["pages"].array()) layer.pages->push_back(key.string());
  }
  if (!line["naming"].is_null()) layer.naming = line["naming"].string();
  if (!line["decoded"].is_null()) layer.decoded = line["decoded"].count();
  return layer;
}

std::string stock_notes(const Node& node) {
  std::vector<std::string> names;
  for (const auto& [name, kept] : node.content.kept) {
    if (name.kind == KeptKind::note && !node.is_layout_note(name, kept) &&
        (names.empty() || names.back() != name.name)) {
      names.push_back(name.name);
    }
  }
  return join(names, " ");
}

void add_text_cells(const Table& table, std::size_t column, std::size_t first, Writer& out) {
  for (std::size_t row = first, end = std::min(table.size(), first + packed_rows); row < end;
       ++row) {
    const std::optional<Cell> cell = table[row].get(column);
    out.u64("size", cell ? table.bytes(*cell).size() + 1 : 0);
    if (cell) out.bytes(table.bytes(*cell));
  }
}

/// The bytes that are hashed tell every cell, so no two tables share them: the counts and the kind
/// of each column, then some rows at a time, column by column. A page that gains a computed field
/// keeps its hashes.
std::string cells_hash(const Table& table) {
  const std::vector<Column>& columns = table.schema().columns;
  Hasher hasher;
  Writer out;
  out.u64("rows", table.size());
  const std::vector<std::size_t> stored = hashed_columns(table.schema());
  out.u64("columns", stored.size());
  for (const std::size_t at : stored)
    out.u8("kind", columns[at].in_heap() ? 2 : is_float(columns[at].type) ? 1 : 0);
  Bytes& pending = out.buffer();
  for (std::size_t first = 0, end = table.size(); first < end; first += packed_rows) {
    for (const std::size_t at : stored) {
      if (!columns[at].in_heap()) {
        pack_cells(table, at, first, pending);
      } else if (columns[at].role != Role::position) {
        // Text that says where a row was found is made of names.
        add_text_cells(table, at, first, out);
      }
    }
    if (pending.size() < 1 << 12) continue;
    hasher.add(pending);
    pending.truncate(0);
  }
  for (std::size_t row = 0; table.has_blocks() && row < table.size(); ++row) {
    const NumberBlock* const block = table.block(row);
    if (block == nullptr) continue;
    out.u64("row", row);
    out.bytes(as_bytes(block_type_name(table.schema()) + ':' + sha256(block->bytes())));
  }
  hasher.add(pending);
  return hasher.finish();
}

}  // namespace

RowsHashes RowsHashes::of(const Content& content) {
  std::string lines;
  for (const Table& table : stored_tables(content)) lines += cells_hash(table) + '\n';
  for (const auto& [name, value] : content.settings) {
    // A page can rename the table that a setting chooses.
    lines += fmt::format("{}={}\n", name, content.find(value) != nullptr ? "" : value);
  }
  std::string named = lines;
  std::vector<std::string> unnamed;
  bool has_names = false;
  for (const auto& [name, kept] : content.kept) {
    unnamed.push_back(fmt::format("{} {} {} {}", name_of(name.kind), name.index, kept.length,
                                  sha256(kept.bytes)));
    named += fmt::format("{} {}\n", unnamed.back(), name.name);
    has_names = has_names || name.kind != KeptKind::carried;
  }
  const bool of_a_page = !content.tables.empty() && content.tables.front().schema().nested;
  if (!of_a_page || !has_names) return {sha256(named)};
  // They are kept in the order of their names.
  std::ranges::sort(unnamed);
  return {sha256(named), sha256(lines + join(unnamed, "\n"))};
}

std::string LayerRecord::outcome() const {
  return fmt::format("{}, {}{}", format, verdict, rule.empty() ? "" : " by " + rule);
}

bool LayerRecord::lies_in(const LayerRecord& outer) const {
  return entry == outer.entry ? layer >= outer.layer : entry.starts_with(outer.entry + '#');
}

std::string FileRecord::only_format() const {
  const Json* format = options.find("format");
  return format != nullptr ? format->string() : "";
}

bool FileRecord::holds_format(std::string_view format) const {
  return std::ranges::count(layers, format, &LayerRecord::format) > 0;
}

std::map<std::pair<std::string, std::size_t>, const LayerRecord*> FileRecord::index() const {
  std::map<std::pair<std::string, std::size_t>, const LayerRecord*> by_name;
  for (const LayerRecord& record : layers) by_name[{record.entry, record.layer}] = &record;
  return by_name;
}

std::string names_hash(const Content& content, SchemaHashes& known) {
  std::string all;
  for (const Table& table : stored_tables(content)) {
    std::string& hash = known[&table.schema()];
    if (hash.empty()) {
      std::string names = table.schema().name;
      for (const std::size_t at : hashed_columns(table.schema())) {
        const Column& column = table.schema().columns[at];
        names += '\n' + column.name + (column.names ? ' ' + join(column.names->list(), " ") : "");
      }
      hash = sha256(names);
    }
    all += hash;
  }
  return all.empty() ? "" : sha256(all).substr(0, 8);
}

FileRecord record_of(const Loaded& loaded, const DecodeOptions& options) {
  if (!loaded.tree) return {options_json(options)};
  return record_of(loaded.tree->root, loaded.sha256, options);
}

FileRecord record_of(const Node& root, const std::string& file_hash, const DecodeOptions& options) {
  FileRecord file{options_json(options)};
  const Stage stage(options.clock, "hash rows");
  SchemaHashes known;
  walk(root, [&](const Node& node, const Node* parent) {
    LayerRecord record{node.entry, node.layer, std::string(node.format->name())};
    if (parent == &root)
      show_progress("hashing", &node - root.children.data(), root.children.size());
    const bool whole_file = parent == nullptr && node.length == node.source.size();
    record.bytes = whole_file ? file_hash : sha256(node.consumed());
    record.verdict = node.carried()         ? "carried"
                     : node.holds_refusal() ? "holds_refusal"
                                            : "identical";
    for (const Refusal& refusal : node.refusals) {
      record.verdict = verdict::refused;
      record.rule += fmt::format("{}{} at offset {}", record.rule.empty() ? "" : ", ", refusal.rule,
                                 refusal.offset);
    }
    if (node.refusals.empty() && !node.carried()) {
      record.rows = RowsHashes::of(node.content);
      record.names = names_hash(node.content, known);
      record.stock = stock_notes(node);
      // A container derives an entry's padding only if that entry is decoded.
      record.decoded = node.tally.typed + (node.format->is_container() ? 0 : node.tally.derived);
    }
    file.layers.push_back(std::move(record));
  });
  return file;
}

std::string records_text(const Records& records) {
  std::string text;
  for (const auto& [name, file] : records) {
    text += checked_line(Json::Object{{"file", Json::exact_text(name)},
                                      {"options", file.options},
                                      {"layers", file.layers.size()}});
    for (const LayerRecord& layer : file.layers) text += checked_line(layer_json(name, layer));
  }
  return text;
}

Records parse_records(Bytes text, const std::string& file,
                      const std::function<Json(const Json&)>& convert) {
  text = normalise_text(std::move(text));
  Records records;
  auto open = records.end();
  std::uint64_t missing = 0;
  std::size_t number = 0;
  try {
    for (std::string_view rest = as_text(text); !rest.empty();) {
      ++number;
      const std::string_view source = trim(take_line(rest));
      if (source.empty()) continue;
      const Json line = Json::parse(source);
      Json::Object fields = line.object();
      std::erase_if(fields, [](const auto& field) { return field.first == "check"; });
      if (line["check"].string() != line_check(fields)) throw Json::Error{"the line was altered"};
      if ((line.find("file") != nullptr) != (missing == 0))
        throw Json::Error{"a line is missing or extra"};
      if (missing == 0) {
        bool added = false;
        std::tie(open, added) = records.emplace(line["file"].plain_path(), FileRecord());
        if (!added) throw Json::Error{"the file is listed twice"};
        open->second.options = options_json(with_recorded_options({}, line["options"]));
        missing = line["layers"].count();
        continue;
      }
      --missing;
      open->second.layers.push_back(read_layer_record(open->first, convert ? convert(line) : line));
    }
    if (missing != 0) throw Json::Error{"the file is cut short"};
  } catch (const Json::Error& error) {
    throw Failure("{}:{}: {}", file, number, error.message);
  }
  return records;
}

}  // namespace tor
