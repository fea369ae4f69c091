#include "harness/store/golden/accepted_tables.hpp"

#include <set>

#include "harness/store/version_1/rows_hashes.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"

namespace tor {
namespace {

std::string key_of(std::string_view name, const Json& value) {
  return fmt::format("{}.{:.12}", name, sha256(value.dump()));
}

struct UsedKeys {
  std::set<std::string> pages;
  std::set<std::string> namings;

  explicit UsedKeys(const Records& records) {
    for (const auto& [name, file] : records) {
      for (const LayerRecord& layer : file.layers) {
        if (layer.pages) pages.insert(layer.pages->begin(), layer.pages->end());
        if (layer.naming) namings.insert(*layer.naming);
      }
    }
  }
};

}  // namespace

std::string checked_key_name(const std::string& key, const Json& value) {
  std::string name = key.substr(0, key.rfind('.'));
  if (key != key_of(name, value)) value.fail(fmt::format("\"{}\" was altered", key));
  return name;
}

void AcceptedTables::read(ByteSpan stored, const std::string& file, const Records& records) {
  const UsedKeys used(records);
  try {
    const Json all = Json::parse(as_text(stored));
    for (const auto& [key, page] : all["pages"].object()) {
      if (used.pages.contains(key))
        pages[key] = PageRecord::read(checked_key_name(key, page), page);
    }
    for (const auto& [key, naming] : all["namings"].object()) {
      if (!used.namings.contains(key)) continue;
      checked_key_name(key, naming);
      namings[key] = read_naming(naming);
    }
  } catch (const Json::Error& error) {
    throw Failure("{}", error.in(file));
  }
}

std::optional<std::string> AcceptedTables::missing_key(const LayerRecord& layer) const {
  if (layer.naming && !namings.contains(*layer.naming)) return layer.naming;
  if (!layer.pages) return std::nullopt;
  for (const std::string& key : *layer.pages) {
    if (!pages.contains(key)) return key;
  }
  return std::nullopt;
}

std::string AcceptedTables::text(const Records& records) const {
  // Git merges lines, and a mixture of two pages would match the hash of neither.
  constexpr int line_for_each_key = 2;
  const UsedKeys used(records);
  Json::Object page_list;
  Json::Object naming_list;
  for (const std::string& key : used.pages) page_list.emplace_back(key, pages.at(key).json());
  for (const std::string& key : used.namings)
    naming_list.emplace_back(key, naming_json(namings.at(key)));
  const Json all =
      Json::Object{{"pages", std::move(page_list)}, {"namings", std::move(naming_list)}};
  return all.dump(line_for_each_key) + '\n';
}

std::string AcceptedTables::add(PageRecord page) {
  std::string key = key_of(page.page, page.json());
  pages.emplace(key, std::move(page));
  return key;
}

std::string AcceptedTables::add(std::string_view format, Naming naming) {
  std::string key = key_of(format, naming_json(naming));
  namings.emplace(key, std::move(naming));
  return key;
}

std::vector<const PageRecord*> AcceptedTables::pages_of(const LayerRecord& layer) const {
  std::vector<const PageRecord*> found;
  if (!layer.pages) return found;
  for (const std::string& key : *layer.pages) found.push_back(&pages.at(key));
  return found;
}

const Registry& AcceptedFormats::registry_for(const LayerRecord& layer,
                                              const std::set<std::string>& tables) const {
  if (!layer.pages)
    throw Failure("{}: it lacks the tables of the {} rows", path_text(file_), layer.format);
  const std::scoped_lock lock(mutex_);
  const auto of = [&](StoredPages& pages) -> const Registry& {
    return version_1::is_marked(layer.rows.whole) ? pages.version_1_registry(tables)
                                                  : pages.registry();
  };
  if (const auto known = loaded_.find(*layer.pages); known != loaded_.end())
    return of(known->second);
  std::vector<PageText> texts;
  bool as_today = true;
  for (const PageRecord* page : tables_.pages_of(layer)) {
    std::string text = page->codec_text();
    if (text.empty()) continue;
    as_today = as_today && text == PageRecord::of(today_->spec(), page->page).codec_text();
    texts.push_back(
        {page->page, fmt::format("{} ({})", path_text(file_), page->page), std::move(text)});
  }
  return of(loaded_.try_emplace(*layer.pages, std::move(texts), as_today ? today_ : nullptr)
                .first->second);
}

void TableRecorder::stamp(const Node& root, FileRecord& record) {
  const std::scoped_lock lock(mutex_);
  auto layer = record.layers.begin();
  walk(root, [&](const Node& node, const Node*) {
    layer->pages = page_keys(*node.format);
    if (!layer->names.empty()) layer->naming = naming_key(node);
    ++layer;
  });
}

const std::vector<std::string>& TableRecorder::page_keys(const Format& format) {
  const auto [known, added] = page_keys_.try_emplace(&format);
  if (!added) return known->second;
  for (const std::string_view page : pages_read_by(format))
    known->second.push_back(tables_.add(PageRecord::of(spec_, page)));
  return known->second;
}

const std::string& TableRecorder::naming_key(const Node& node) {
  const auto [known, added] = naming_keys_.try_emplace(schemas_of(node.content));
  if (added) known->second = tables_.add(node.format->name(), naming_of(known->first));
  return known->second;
}

}  // namespace tor
