#include "harness/jobs/golden/set_changes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "codec/base/text.hpp"
#include "harness/jobs/golden/name_changes.hpp"

namespace tor {
namespace {

/// How a layer of the same outcome has changed, if it has in more than the pages behind it.
std::string_view kind_of_change(const LayerRecord& old, const LayerRecord& layer,
                                const AcceptedTables& tables) {
  if (old.bytes != layer.bytes) return verdict::bytes_changed;
  if (!old.rows.same_but_for_names(layer.rows)) return verdict::rows_changed;
  if (old.rows.whole != layer.rows.whole) return "renamed in";
  if (old.naming && layer.naming && old.naming != layer.naming) {
    const NameChanges changes =
        compare_namings(tables.namings.at(*old.naming), tables.namings.at(*layer.naming), {});
    if (!changes.moves.empty()) return "a name moved in";
    if (!changes.renames.empty()) return "renamed in";
  } else if (old.names != layer.names) {
    return "renamed in";
  }
  return old.stock != layer.stock ? "now stock in" : "";
}

void describe_file_change(const std::string& name, const FileRecord& before,
                          const FileRecord& after, const AcceptedTables& tables,
                          std::vector<std::string>& lines) {
  if (before.options != after.options) {
    lines.push_back(
        fmt::format("options {}: {} -> {}", name, before.options.dump(), after.options.dump()));
  }
  auto old_layers = before.index();
  for (const LayerRecord& layer : after.layers) {
    const auto found = old_layers.extract({layer.entry, layer.layer});
    const LayerRecord* old = found ? found.mapped() : nullptr;
    const std::string entry = fmt::format("{}{} ({})", name, layer.entry, layer.format);
    if (old == nullptr) {
      lines.push_back("added " + entry);
    } else if (old->outcome() != layer.outcome()) {
      lines.push_back(fmt::format("{} {}{}: {} -> {}", verdict::verdict_changed, name, layer.entry,
                                  old->outcome(), layer.outcome()));
    } else if (const std::string_view kind = kind_of_change(*old, layer, tables); !kind.empty()) {
      lines.push_back(fmt::format("{} {}", kind, entry));
    }
  }
  for (const auto& [key, layer] : old_layers) {
    lines.push_back(fmt::format("removed {}{} ({})", name, layer->entry, layer->format));
  }
}

/// Calls `visit(old, renewed)` for each layer of `before` that has other pages in `after`.
template <class Visit>
void for_layers_with_other_pages(const GoldenSet& before, const GoldenSet& after,
                                 const Visit& visit) {
  for (const auto& [name, record] : before.records) {
    const auto renewed = after.records.find(name);
    if (renewed == after.records.end()) continue;
    const auto layers = renewed->second.index();
    for (const LayerRecord& old : record.layers) {
      const auto layer = layers.find({old.entry, old.layer});
      if (layer != layers.end() && layer->second->pages != old.pages) visit(old, *layer->second);
    }
  }
}

}  // namespace

std::vector<PageChange> accepted_page_changes(const Workspace& workspace, const GoldenSet& before,
                                              const GoldenSet& after) {
  std::set<std::string_view> replaced;
  for_layers_with_other_pages(before, after, [&](const LayerRecord& old, const LayerRecord&) {
    if (old.pages) replaced.insert(old.pages->begin(), old.pages->end());
  });
  std::vector<PageChange> changes;
  std::set<std::string> said;
  for (const std::string_view key : replaced) {
    for (PageChange& change : changes_since(before.tables.pages.at(std::string(key)), workspace)) {
      if (said.insert(change.text()).second) changes.push_back(std::move(change));
    }
  }
  return changes;
}

std::vector<std::string> describe_changes(const GoldenSet& before, const GoldenSet& after) {
  std::vector<std::string> lines;
  std::size_t first_recorded = 0;
  for_layers_with_other_pages(before, after, [&](const LayerRecord& old, const LayerRecord& layer) {
    const bool was_whole =
        old.pages && std::ranges::none_of(before.tables.pages_of(old), &PageRecord::codec_only);
    if (!was_whole && old.format == layer.format) ++first_recorded;
  });
  if (first_recorded > 0)
    lines.push_back("recorded the tables and names of " + counted(first_recorded, "layer"));
  if (!before.lock.empty() && before.hashes_only != after.hashes_only) {
    lines.emplace_back("removed all game content: the set is now hashes only");
  }
  for (const auto& [name, record] : after.records) {
    if (!before.lock.contains(name)) {
      lines.push_back("added " + name);
      for (const LayerRecord& layer : record.layers) {
        if (layer.rule.empty()) continue;
        lines.push_back(
            fmt::format("  expects {}{} to be refused by {}", name, layer.entry, layer.rule));
      }
      continue;
    }
    if (before.lock.at(name) != after.lock.at(name)) {
      lines.push_back(fmt::format("{} {}", verdict::source_changed, name));
    }
    describe_file_change(name, before.records.at(name), record, after.tables, lines);
  }
  for (const auto& [name, hash] : before.lock) {
    if (!after.lock.contains(name)) lines.push_back("removed " + name);
  }
  return lines;
}

}  // namespace tor
