#include "harness/jobs/golden/table_history.hpp"

#include "codec/base/text.hpp"

namespace tor {

std::vector<const PageRecord*> TableHistory::pages_of(const LayerRecord& golden) const {
  std::vector<const PageRecord*> pages;
  for (const std::string_view key : split(golden.pages, ' '))
    pages.push_back(&accepted_.pages.at(std::string(key)));
  return pages;
}

std::vector<const PageRecord*> TableHistory::pages_of(const Format& format,
                                                      const Spec& copies) const {
  const std::scoped_lock lock(mutex_);
  std::vector<const PageRecord*> pages;
  for (const std::string_view page : pages_read_by(format)) {
    const auto [known, added] = copied_pages_.try_emplace({&copies, std::string(page)});
    if (added) known->second = PageRecord::of(copies, page, /*codec_only=*/true);
    pages.push_back(&known->second);
  }
  return pages;
}

const NameChanges* TableHistory::name_changes(const LayerRecord& golden, const LayerRecord& now,
                                              const Node* stored, const Node& node) const {
  if (now.names.empty()) return nullptr;
  const std::scoped_lock lock(mutex_);
  const Naming* before = !golden.naming.empty()      ? &accepted_.namings.at(golden.naming)
                         : stored != nullptr         ? &naming(schemas_of(stored->content))
                         : golden.names != now.names ? built_in_naming(golden, node)
                                                     : nullptr;
  if (before == nullptr) return nullptr;
  const Naming& after = naming(schemas_of(node.content));
  const auto [known, added] = changes_.try_emplace({before, &after});
  if (added) {
    std::set<std::string> table_names;
    for (const Schema& schema : node.format->schemas()) table_names.insert(schema.name);
    known->second = compare_namings(*before, after, std::move(table_names));
  }
  return &known->second;
}

const Naming& TableHistory::naming(const std::vector<const Schema*>& schemas) const {
  const auto [known, added] = namings_.try_emplace(schemas);
  if (added) known->second = naming_of(schemas);
  return known->second;
}

/// An older set of hashes has only a hash of the names, which may be that of the built-in ones.
const Naming* TableHistory::built_in_naming(const LayerRecord& golden, const Node& node) const {
  if (std::ranges::none_of(registry_.spec().tables(), &PageTable::outside)) return nullptr;
  if (!built_in_) built_in_.emplace();
  const Format* format = built_in_->find(node.format->name());
  if (format == nullptr) return nullptr;
  const std::list<Schema>& today = node.format->schemas();
  Content empty;
  for (const Table& table : node.content.tables) {
    const std::string& name = table.schema().name;
    auto twin = std::ranges::find(format->schemas(), name, &Schema::name);
    if (twin == format->schemas().end()) {
      const auto place =
          std::distance(today.begin(), std::ranges::find(today, name, &Schema::name));
      if (place >= std::ssize(format->schemas())) return nullptr;
      twin = std::next(format->schemas().begin(), place);
    }
    empty.tables.emplace_back(*twin);
  }
  return names_hash(empty, hashes_) == golden.names ? &naming(schemas_of(empty)) : nullptr;
}

}  // namespace tor
