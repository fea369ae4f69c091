#include "harness/jobs/golden/table_history.hpp"

#include <algorithm>

namespace tor {

const std::vector<PageChange>& TableHistory::changes_of(const PageRecord& page) const {
  const std::scoped_lock lock(mutex_);
  const auto [known, added] = page_changes_.try_emplace(&page);
  if (added) known->second = changes_since(page, workspace_);
  return known->second;
}

const NameChanges* TableHistory::name_changes(const LayerRecord& golden, const LayerRecord& now,
                                              const Node& node) const {
  if (now.names.empty()) return nullptr;
  const std::scoped_lock lock(mutex_);
  const Naming* before = golden.naming               ? &accepted_.namings.at(*golden.naming)
                         : golden.names != now.names ? built_in_naming(golden, node)
                                                     : nullptr;
  if (before == nullptr) return nullptr;
  const Naming& after = naming(schemas_of(node.content));
  const auto [known, added] = changes_.try_emplace({before, &after});
  if (added) known->second = compare_namings(*before, after, other_table_names(*before, node));
  return &known->second;
}

/// An outside page cannot take a built-in table away, so it renames one by adding another that
/// hides it. The hidden one does not count as having the name.
std::set<std::string> TableHistory::other_table_names(const Naming& before,
                                                      const Node& node) const {
  const auto names_in = [](const Format& format) {
    std::set<std::string> names;
    for (const Schema& schema : format.schemas()) names.insert(schema.name);
    return names;
  };
  std::set<std::string> names = names_in(*node.format);
  const std::vector<const Schema*> now = schemas_of(node.content);
  for (std::size_t at = 0; at < std::min(before.size(), now.size()); ++at) {
    const std::string& name = now[at]->name;
    const Format* format = name != before[at].name ? built_in_format(node) : nullptr;
    if (format == nullptr) continue;
    const std::set<std::string> built_in = names_in(*format);
    if (built_in.contains(before[at].name) && !built_in.contains(name))
      names.erase(before[at].name);
  }
  return names;
}

/// Null too if no page is from outside, as it would then be the same.
const Format* TableHistory::built_in_format(const Node& node) const {
  if (std::ranges::none_of(registry_.spec().tables(), &PageTable::outside)) return nullptr;
  if (!built_in_) built_in_.emplace();
  return built_in_->find(node.format->name());
}

const Naming& TableHistory::naming(const std::vector<const Schema*>& schemas) const {
  const auto [known, added] = namings_.try_emplace(schemas);
  if (added) known->second = naming_of(schemas);
  return known->second;
}

/// Where the names are not known their hash still is, and it may be that of the built-in ones.
const Naming* TableHistory::built_in_naming(const LayerRecord& golden, const Node& node) const {
  const Format* format = built_in_format(node);
  if (format == nullptr) return nullptr;
  const std::list<Schema>& today = node.format->schemas();
  Content empty;
  for (const Schema* schema : schemas_of(node.content)) {
    const std::string& name = schema->name;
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
