#include "harness/jobs/golden/record.hpp"

#include "codec/base/text.hpp"
#include "codec/core/compression.hpp"
#include "codec/core/writer.hpp"
#include "harness/store/top_bit_nulls.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"

namespace tor {
namespace {

/// Tells a damaged line from a change in the codec. One for each line, so that branches merge.
std::string line_check(const Json& line) {
  return fmt::format("{:08x}", crc32_of(as_bytes(line.dump())));
}

std::string checked_line(Json line) {
  return line.set("check", line_check(line)).dump() + '\n';
}

constexpr std::array<std::pair<std::string_view, std::string LayerRecord::*>, 10> text_keys{{
    {"format", &LayerRecord::format},
    {"verdict", &LayerRecord::verdict},
    {"rule", &LayerRecord::rule},
    {"bytes", &LayerRecord::bytes},
    {"rows", &LayerRecord::rows},
    {"names", &LayerRecord::names},
    {"stock", &LayerRecord::stock},
    {"pages", &LayerRecord::pages},
    {"naming", &LayerRecord::naming},
    {"nameless", &LayerRecord::nameless},
}};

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

std::string hash_content(const Content& content, bool with_kept_names) {
  // Stored hashes have these bits for null, and a setting where an optional number has them too.
  constexpr Cell hashed_null = std::numeric_limits<Cell>::min();
  Settings settings = content.settings;
  Hasher hasher;
  Writer out;
  const auto add_bytes = [&](ByteSpan bytes) {
    out.u64("size", bytes.size());
    out.bytes(bytes);
  };
  for (const Table& table : content.tables) {
    const std::vector<Column>& columns = table.schema().columns;
    out.u64("rows", table.size());
    for (const Column& column : columns)
      out.u8("float", column.type == Type::f32 || column.type == Type::f64);
    for (std::size_t row = 0, end = table.size(); row < end; ++row) {
      const ConstRow cells = table[row];
      for (std::size_t at = 0; at < columns.size(); ++at) {
        // Text that says where a row was found is made of names.
        if (columns[at].in_heap() && columns[at].role == Role::position) continue;
        const std::optional<Cell> cell = cells.get(at);
        if (columns[at].in_heap() && cell) {
          add_bytes(table.bytes(*cell));
          continue;
        }
        store_le(out.buffer().extend(sizeof(Cell)), sizeof(Cell), cell.value_or(hashed_null));
        if (cell == hashed_null && columns[at].nullable) settings.emplace(top_bit_setting, "true");
      }
      if (out.size() < 1 << 16) continue;
      hasher.add(out.buffer());
      out.buffer().truncate(0);
    }
  }
  std::vector<std::string> unordered;
  for (const auto& [name, kept] : content.kept) {
    if (!with_kept_names) {
      unordered.push_back(fmt::format("{} {} {} {}", name_of(name.kind), name.index, kept.length,
                                      sha256(kept.bytes)));
      continue;
    }
    add_bytes(as_bytes(
        fmt::format("{} {} {} {}", name_of(name.kind), name.name, name.index, kept.length)));
    add_bytes(kept.bytes);
  }
  std::ranges::sort(unordered);
  for (const std::string& kept : unordered) add_bytes(as_bytes(kept));
  for (const auto& [name, value] : settings) {
    // A page can rename the table that a setting chooses.
    add_bytes(as_bytes(name + '=' + (content.find(value) != nullptr ? "" : value)));
  }
  hasher.add(out.buffer());
  return hasher.finish();
}

}  // namespace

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

std::string rows_hash(const Content& content) {
  return hash_content(content, true);
}

std::string nameless_hash(const Content& content) {
  const bool of_a_page = !content.tables.empty() && content.tables.front().schema().nested;
  const bool has_names = std::ranges::any_of(
      content.kept, [](const auto& kept) { return kept.first.kind != KeptKind::carried; });
  return of_a_page && has_names ? hash_content(content, false) : "";
}

std::string names_hash(const Content& content, SchemaHashes& known) {
  std::string all;
  for (const Table& table : content.tables) {
    std::string& hash = known[&table.schema()];
    if (hash.empty()) {
      std::string names = table.schema().name;
      for (const Column& column : table.schema().columns) {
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
      record.rows = rows_hash(node.content);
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
    for (const LayerRecord& record : file.layers) {
      Json line =
          Json::Object{{"entry", Json::exact_text(name + record.entry)}, {"layer", record.layer}};
      for (const auto& [key, member] : text_keys) {
        if (!(record.*member).empty()) line.set(key, record.*member);
      }
      if (record.decoded) line.set("decoded", *record.decoded);
      text += checked_line(std::move(line));
    }
  }
  return text;
}

Records parse_records(Bytes text, const std::string& file) {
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
      const std::string name = line["entry"].exact_text();
      if (!name.starts_with(open->first)) throw Json::Error{"the entry is of another file"};
      LayerRecord record{name.substr(open->first.size()), line["layer"].count()};
      for (const auto& [key, member] : text_keys) {
        if (const Json* value = line.find(key)) record.*member = value->string();
      }
      if (const Json* decoded = line.find("decoded")) record.decoded = decoded->count();
      open->second.layers.push_back(std::move(record));
    }
    if (missing != 0) throw Json::Error{"the file is cut short"};
  } catch (const Json::Error& error) {
    throw Failure("{}:{}: {}", file, number, error.message);
  }
  return records;
}

}  // namespace tor
