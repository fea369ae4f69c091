#include "harness/jobs/merge/kept_bytes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "codec/base/text.hpp"
#include "codec/core/format.hpp"

namespace tor::merging {
namespace {

const Kept* kept_in(const Node& layer, const KeptName& name) {
  const auto found = layer.content.kept.find(name);
  return found == layer.content.kept.end() ? nullptr : &found->second;
}

/// What a version says by keeping something. A stream says only what follows its end, and the stock
/// padding of a loose entry only that it is there.
KeptBytes meaning_of(const Node& layer, const KeptName& name) {
  const Kept* kept = kept_in(layer, name);
  if (kept == nullptr) return std::nullopt;
  if (name.kind == KeptKind::stream)
    return kept->slack == 0 ? std::nullopt : KeptBytes(kept->bytes.last(kept->slack));
  const bool padding = name.name == trailer_note && !layer.is_layout_note(name, *kept);
  return padding ? ByteSpan() : kept->bytes;
}

/// Carried bytes that must stay at their offset are others if that is another.
bool keep_the_same(const Node& one, const Node& other, const KeptName& name) {
  const KeptBytes bytes = meaning_of(one, name);
  return same_kept(bytes, meaning_of(other, name)) &&
         (!bytes || kept_in(one, name)->offset == kept_in(other, name)->offset);
}

/// What any version keeps, but for the notes and gaps that belong to rows.
std::set<KeptName> names_beside_rows(const RowTree& tree) {
  std::set<std::pair<KeptKind, std::string_view>> of_rows;
  for (const TableVersions& table : tree.tables()) {
    for (const std::string& note : table.schema->notes) of_rows.emplace(KeptKind::note, note);
    if (!table.schema->gaps.empty()) of_rows.emplace(KeptKind::carried, table.schema->gaps);
  }
  std::set<KeptName> names;
  for (std::size_t version = 0; version < tree.version_count(); ++version) {
    for (const auto& [name, kept] : tree.node(version).content.kept) {
      if (!of_rows.contains({name.kind, name.name})) names.insert(name);
    }
  }
  return names;
}

std::string describe_bytes(KeptBytes before, KeptBytes after) {
  if (!after) return "removes it";
  if (!before) return after->empty() ? "adds it" : "adds " + show_bytes(*after);
  const std::size_t same = std::ranges::mismatch(*before, *after).in1 - before->begin();
  return fmt::format("{}{} -> {}", same > 0 ? fmt::format("from byte {}, ", same) : "",
                     show_bytes(before->subspan(same)), show_bytes(after->subspan(same)));
}

Settings merge_settings(const RowTree& tree, const Resolver& resolver) {
  Settings merged;
  for (std::size_t version = 0; version < tree.version_count(); ++version)
    merged.merge(Settings(tree.node(version).content.settings));
  for (const auto& setting : Settings(merged)) {
    const auto value_in = [&](std::size_t version) {
      const Settings& settings = tree.node(version).content.settings;
      const auto found = settings.find(setting.first);
      return found == settings.end() ? std::nullopt : std::optional(found->second);
    };
    const auto describe = [&](std::size_t version) {
      return fmt::format("\"{}\" -> \"{}\"", value_in(0).value_or(""),
                         value_in(version).value_or(""));
    };
    const std::optional<std::string> value = value_in(resolver.choose_changed(
        [&](std::size_t one, std::size_t other) { return value_in(one) == value_in(other); },
        [&] { return Conflict{"", setting.first, "changed differently", describe}; }));
    merged.erase(setting.first);
    if (value) merged[setting.first] = *value;
  }
  return merged;
}

}  // namespace

KeptBytes kept_bytes(const Node& layer, const KeptName& name) {
  const Kept* kept = kept_in(layer, name);
  return kept == nullptr ? std::nullopt : KeptBytes(kept->bytes);
}

std::size_t choose_bytes(const std::vector<KeptBytes>& versions, const Resolver& resolver,
                         const Resolver::Describe& where) {
  return resolver.choose_changed(
      [&](std::size_t one, std::size_t other) { return same_kept(versions[one], versions[other]); },
      [&] {
        Conflict conflict = where();
        conflict.message = "changed differently";
        conflict.change = [&](std::size_t one) {
          return describe_bytes(versions[0], versions[one]);
        };
        return conflict;
      });
}

Kept merged_note(const std::vector<const Kept*>& versions, std::size_t taken) {
  Kept note = *versions[taken];
  if (versions[0] == nullptr || note.length != versions[0]->length) return note;
  for (const Kept* other : versions) {
    if (other != nullptr && other->length != versions[0]->length) note.length = other->length;
  }
  return note;
}

bool carried_bytes_are_tied(const Layers& layers) {
  const auto points = [](const Node* layer) {
    return layer->format->points_into_carried(layer->content);
  };
  if (std::ranges::none_of(layers, points)) return false;
  for (const Node* layer : layers) {
    for (const auto& kept : layer->content.kept) {
      const auto differs = [&](const Node* side) {
        return !keep_the_same(*layers[1], *side, kept.first);
      };
      if (kept.first.kind == KeptKind::carried &&
          std::any_of(layers.begin() + 2, layers.end(), differs))
        return true;
    }
  }
  return false;
}

bool kept_bytes_are_displaced(const RowTree& tree, const MergedRows& rows) {
  if (!rows.reshaped) return false;
  for (const KeptName& name : names_beside_rows(tree)) {
    for (std::size_t side = 1; name.name != trailer_note && side < tree.version_count(); ++side) {
      if (!keep_the_same(tree.node(side), tree.node(0), name) &&
          !keep_the_same(tree.node(side), tree.node(rows.layout), name)) {
        return true;
      }
    }
  }
  return false;
}

Content merge_kept(const RowTree& tree, const MergedRows& rows, const Resolver& resolver) {
  Content merged{.kept = rows.notes, .settings = merge_settings(tree, resolver)};
  for (const TableVersions& table : tree.tables()) {
    const KeptName gaps{KeptKind::carried, table.schema->gaps};
    if (const Kept* kept = kept_in(tree.node(rows.layout), gaps)) merged.kept[gaps] = *kept;
  }
  for (const KeptName& name : names_beside_rows(tree)) {
    const auto same = [&](std::size_t one, std::size_t other) {
      return keep_the_same(tree.node(one), tree.node(other), name);
    };
    const auto describe = [&](std::size_t version) {
      return describe_bytes(meaning_of(tree.node(0), name), meaning_of(tree.node(version), name));
    };
    std::size_t taken = resolver.choose_changed(same, [&] {
      return Conflict{"", name.name,
                      name.kind == KeptKind::note ? "the layout note is changed differently"
                                                  : "carried bytes are changed differently",
                      describe};
    });
    if (name.kind == KeptKind::stream && same(taken, rows.layout)) taken = rows.layout;
    std::vector<const Kept*> versions;
    versions.reserve(tree.version_count());
    for (std::size_t version = 0; version < tree.version_count(); ++version)
      versions.push_back(kept_in(tree.node(version), name));
    if (versions[taken] == nullptr) continue;
    const bool is_note = tree.node(taken).is_layout_note(name, *versions[taken]);
    merged.kept[name] = is_note ? merged_note(versions, taken) : *versions[taken];
  }
  return merged;
}

}  // namespace tor::merging
