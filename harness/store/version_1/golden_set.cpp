#include "harness/store/version_1/golden_set.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "codec/base/text.hpp"
#include "harness/store/table_copies.hpp"
#include "harness/store/version_1/exports.hpp"
#include "harness/store/version_1/rows_hashes.hpp"

namespace tor::version_1 {
namespace {

/// Version 1 left out each key that was empty, and had spaces between the keys of pages.
Json converted_record(const Json& stored) {
  Json line = with_defaults(stored, {{"rule", ""},
                                     {"rows", ""},
                                     {"nameless", ""},
                                     {"names", ""},
                                     {"stock", ""},
                                     {"pages", ""},
                                     {"naming", Json()},
                                     {"decoded", Json()}});
  for (const char* key : {"rows", "nameless"}) line.set(key, marked_hash(line[key].string()));
  Json::Array pages;
  for (const std::string_view key : split(line["pages"].string(), ' ')) pages.emplace_back(key);
  const bool known = !pages.empty() || line["format"].string() == raw_format().name();
  return line.set("pages", known ? Json(std::move(pages)) : Json());
}

PageRecord converted_page(const std::string& key, const Json& stored) {
  Json::Array tables;
  for (const Json& table : stored.array()) {
    tables.push_back(with_defaults(
        table, {{"heading", ""}, {"big_endian", false}, {"padded_to", 0}, {"origin", Json()}}));
  }
  return PageRecord::read(checked_key_name(key, stored),
                          Json::Object{{"codec_only", false}, {"tables", std::move(tables)}});
}

/// A key holds the hash of its value as JSON, so each layer gets new keys. The first sets have no
/// keys, and no such file.
void read_tables_file(const fs::path& folder, GoldenSet& set) {
  std::optional<Json> file;
  const auto stored = [&](std::string_view list, const std::string& key) -> const Json& {
    if (!file) file = Json::parse(as_text(read_inside(folder, AcceptedTables::file_name)));
    return (*file)[list][key];
  };
  std::map<std::string, std::string> page_keys;
  std::map<std::string, std::string> naming_keys;
  const auto convert = [&](LayerRecord& layer) {
    for (std::size_t at = 0; layer.pages && at < layer.pages->size(); ++at) {
      std::string& key = (*layer.pages)[at];
      std::string& known = page_keys[key];
      if (known.empty()) known = set.tables.add(converted_page(key, stored("pages", key)));
      key = known;
    }
    if (!layer.naming) return;
    std::string& known = naming_keys[*layer.naming];
    if (known.empty()) {
      const Json& naming = stored("namings", *layer.naming);
      known = set.tables.add(checked_key_name(*layer.naming, naming),
                             read_naming(Json::Object{{"tables", naming}}));
    }
    layer.naming = known;
  };
  try {
    for (auto& [name, record] : set.records) std::ranges::for_each(record.layers, convert);
  } catch (const Json::Error& error) {
    throw Failure("{}", error.in(path_text(folder / AcceptedTables::file_name)));
  }
}

/// A full set kept copies of its tables under _tables/, as an export does, and each layer named
/// its own. Throws Failure unless they are unaltered.
void check_table_copies(const fs::path& folder, const Json& layers) {
  std::map<std::string, std::string> pages;  // By path.
  for (const Json& layer : layers.array()) {
    for (const auto& [page, path] : read_table_copies(layer["pages"])) pages[path] = page;
  }
  for (const auto& [path, page] : pages) {
    if (table_copy_path(page, as_text(normalise_text(read_inside(folder, path)))) != path)
      throw Failure("{}: it was altered", path_text(folder / path));
  }
}

/// The first sets have only those copies. They give the tables that drive the codec, and all names.
class CopiesReader {
 public:
  CopiesReader(const Workspace& workspace, const fs::path& folder, GoldenSet& set)
      : folder_(folder), set_(set), copies_(workspace, folder) {}

  /// Damage to one source's content must not stop the others from being gated, or itself from
  /// being accepted again. It is reported when that content is read.
  void complete(const std::string& name, FileRecord& record) {
    if (std::ranges::all_of(record.layers, has_pages)) return;
    try {
      const Json layers = set_.layers_of(name);
      check_table_copies(folder_, layers);
      for (std::size_t at = 0; at < record.layers.size(); ++at) {
        if (!has_pages(record.layers[at])) complete(layers.array()[at], record.layers[at]);
      }
    } catch (const Json::Error&) {
      return;
    } catch (const Failure&) {
      return;
    } catch (const PageError&) {
      return;
    }
  }

 private:
  static bool has_pages(const LayerRecord& layer) { return layer.pages.has_value(); }

  void complete(const Json& stored, LayerRecord& layer) {
    const Registry& registry = copies_.registry_for(read_table_copies(stored["pages"]));
    const Format* format = registry.find(layer.format);
    if (format == nullptr) return;
    std::vector<const Schema*> schemas;
    const Json converted = converted_layer(stored);
    for (const Json& table : converted["tables"].array()) {
      const auto schema =
          std::ranges::find(format->schemas(), table["name"].string(), &Schema::name);
      if (schema == format->schemas().end()) return;
      schemas.push_back(&*schema);
    }
    layer.pages = page_keys(registry, *format);
    if (schemas.empty()) return;
    std::string& key = naming_keys_[schemas];
    if (key.empty()) key = set_.tables.add(layer.format, naming_of(schemas));
    layer.naming = key;
  }

  const std::vector<std::string>& page_keys(const Registry& registry, const Format& format) {
    const auto [known, added] = page_keys_.try_emplace(&format);
    if (!added) return known->second;
    for (const std::string_view name : pages_read_by(format)) {
      PageRecord page = PageRecord::of(registry.spec(), name, /*codec_only=*/true);
      for (TableRecord& table : page.tables) {
        // A copy does not tell where the original came from.
        table.origin.reset();
        table.source = nullptr;
      }
      known->second.push_back(set_.tables.add(std::move(page)));
    }
    return known->second;
  }

  const fs::path& folder_;
  GoldenSet& set_;
  StoredTables copies_;
  std::map<const Format*, std::vector<std::string>> page_keys_;
  std::map<std::vector<const Schema*>, std::string> naming_keys_;
};

Json converted_layers(const fs::path& folder, const Json& stored) {
  check_table_copies(folder, stored);
  Json::Array layers;
  for (const Json& layer : stored.array()) {
    Json::Object keys = converted_layer(layer).object();
    std::erase_if(keys, [](const auto& key) { return key.first == "pages"; });
    layers.emplace_back(std::move(keys));
  }
  return layers;
}

/// Those that are named as copies are, PAGE.HASH.md. Any other file there is the user's.
std::vector<std::string> table_copies_in(const fs::path& folder) {
  std::vector<std::string> paths;
  if (!is_directory(folder / "_tables")) return paths;
  for (const fs::directory_entry& item : fs::directory_iterator(folder / "_tables")) {
    const fs::path name = item.path().filename();
    const std::string hash = path_text(name.stem().extension());
    if (name.extension() == ".md" && hash.size() == 13 && from_hex(hash.substr(1)))
      paths.push_back("_tables/" + path_text(name));
  }
  return paths;
}

}  // namespace

void read_golden_set(const Workspace& workspace, const fs::path& folder, GoldenSet& set) {
  set.records = parse_records(read_inside(folder, GoldenSet::records_name),
                              path_text(folder / GoldenSet::records_name), converted_record);
  read_tables_file(folder, set);
  set.notes_on_writing.emplace_back(
      "note: the set went from format version 1 to 2, which tor 0.1 cannot read");
  if (set.hashes_only) return;
  CopiesReader copies(workspace, folder, set);
  for (auto& [name, record] : set.records) copies.complete(name, record);
  set.layers_of = [folder, stored = set.layers_of](const std::string& source) {
    return converted_layers(folder, stored(source));
  };
  set.obsolete_files = table_copies_in(folder);
}

}  // namespace tor::version_1
