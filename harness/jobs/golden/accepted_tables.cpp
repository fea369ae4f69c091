#include "harness/jobs/golden/accepted_tables.hpp"

#include "codec/base/text.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"

namespace tor {
namespace {

std::string key_of(std::string_view name, const Json& value) {
  return fmt::format("{}.{:.12}", name, sha256(value.dump()));
}

/// The name in a key. Throws Json::Error unless the key is that of `value`.
std::string checked_name(const std::string& key, const Json& value) {
  std::string name = key.substr(0, key.rfind('.'));
  if (key != key_of(name, value)) value.fail(fmt::format("\"{}\" was altered", key));
  return name;
}

struct UsedKeys {
  std::set<std::string> pages;
  std::set<std::string> namings;

  explicit UsedKeys(const Records& records) {
    for (const auto& [name, file] : records) {
      for (const LayerRecord& layer : file.layers) {
        for (const std::string_view key : split(layer.pages, ' ')) pages.emplace(key);
        if (!layer.naming.empty()) namings.insert(layer.naming);
      }
    }
  }
};

}  // namespace

AcceptedTables AcceptedTables::read(const fs::path& folder, const Records& records) {
  const UsedKeys used(records);
  AcceptedTables tables;
  if (used.pages.empty() && used.namings.empty()) return tables;
  try {
    const Json stored = Json::parse(as_text(read_inside(folder, file_name)));
    for (const std::string& key : used.pages) {
      const Json& page = stored["pages"][key];
      tables.pages[key] = PageRecord::read(checked_name(key, page), page);
    }
    for (const std::string& key : used.namings) {
      const Json& naming = stored["namings"][key];
      checked_name(key, naming);
      tables.namings[key] = read_naming(naming);
    }
  } catch (const Json::Error& error) {
    throw Failure("{}", error.in(path_text(folder / file_name)));
  }
  return tables;
}

std::string AcceptedTables::text(const Records& records) const {
  constexpr int line_for_each_row = 5;
  const UsedKeys used(records);
  Json::Object page_list;
  Json::Object naming_list;
  for (const std::string& key : used.pages) page_list.emplace_back(key, pages.at(key).json());
  for (const std::string& key : used.namings)
    naming_list.emplace_back(key, naming_json(namings.at(key)));
  const Json all =
      Json::Object{{"pages", std::move(page_list)}, {"namings", std::move(naming_list)}};
  return all.dump(line_for_each_row) + '\n';
}

void TableRecorder::stamp(const Node& root, FileRecord& record) {
  auto layer = record.layers.begin();
  walk(root, [&](const Node& node, const Node*) {
    if (!layer->rows.empty()) layer->nameless = nameless_hash(node.content);
    const std::scoped_lock lock(mutex_);
    layer->pages = page_keys(*node.format);
    if (!layer->names.empty()) layer->naming = naming_key(node);
    ++layer;
  });
}

const std::string& TableRecorder::page_keys(const Format& format) {
  const auto [known, added] = page_keys_.try_emplace(&format);
  if (!added) return known->second;
  std::vector<std::string> keys;
  for (const std::string_view page : pages_read_by(format)) {
    PageRecord record = PageRecord::of(spec_, page);
    keys.push_back(key_of(page, record.json()));
    tables_.pages.emplace(keys.back(), std::move(record));
  }
  return known->second = join(keys, " ");
}

const std::string& TableRecorder::naming_key(const Node& node) {
  const auto [known, added] = naming_keys_.try_emplace(schemas_of(node.content));
  if (!added) return known->second;
  Naming naming = naming_of(known->first);
  known->second = key_of(node.format->name(), naming_json(naming));
  tables_.namings.emplace(known->second, std::move(naming));
  return known->second;
}

}  // namespace tor
