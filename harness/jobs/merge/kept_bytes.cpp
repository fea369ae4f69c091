#include "harness/jobs/merge/kept_bytes.hpp"

#include <fmt/core.h>

#include <set>

#include "codec/base/text.hpp"

namespace tor::merging {
namespace {

const Kept* kept_in(const Node& layer, const KeptName& name) {
  const auto found = layer.content.kept.find(name);
  return found == layer.content.kept.end() ? nullptr : &found->second;
}

std::set<KeptName> carried_names(const Layers& layers) {
  std::set<KeptName> names;
  for (const Node* layer : layers) {
    for (const auto& [name, kept] : layer->content.kept) {
      if (name.kind == KeptKind::carried) names.insert(name);
    }
  }
  return names;
}

/// A claim for each side whose `hash` is not the base's.
template <class Hash>
std::vector<Claim> changes_to(const Layers& layers, const Hash& hash) {
  std::vector<Claim> claims;
  const std::uint64_t before = hash(*layers[0]);
  for (std::size_t version = 1; version < layers.size(); ++version) {
    if (const std::uint64_t now = hash(*layers[version]); now != before)
      claims.push_back({version, now});
  }
  return claims;
}

std::vector<Claim> changes_to_carried(const Layers& layers, const KeptName& name) {
  return changes_to(layers, [&](const Node& layer) -> std::uint64_t {
    const Kept* kept = kept_in(layer, name);
    return kept == nullptr ? 0 : mix_hash(bytes_hash(kept->bytes), kept->offset.value_or(0));
  });
}

/// Those of a layer's notes that say more than its rows do, each with its name. Their indexes
/// are left out, as they move with the rows.
std::multimap<std::uint64_t, std::string> notes_of(const Node& layer) {
  std::multimap<std::uint64_t, std::string> notes;
  for (const auto& [name, kept] : layer.content.kept) {
    const bool of_row = has_nested_rows(layer) && name.name != trailer_note;
    if (name.kind == KeptKind::note && (of_row || layer.is_layout_note(name, kept)))
      notes.emplace(mix_hash(bytes_hash(as_bytes(name.name)), bytes_hash(kept.bytes)), name.name);
  }
  return notes;
}

std::uint64_t layout_hash(const Node& layer) {
  std::uint64_t hash = 0;
  for (const auto& [note, name] : notes_of(layer)) hash = mix_hash(hash, note);
  if (!has_nested_rows(layer)) return hash;
  // The zeros between pieces come and go with their alignment.
  for (const auto& [name, kept] : layer.content.kept) {
    if (name.kind != KeptKind::carried) continue;
    for (const std::uint8_t byte : kept.bytes) hash = byte == 0 ? hash : mix_hash(hash, byte);
  }
  return hash;
}

std::string layout_deed(const Node& layer) {
  std::size_t carried = 0;
  for (const auto& [name, kept] : layer.content.kept)
    carried += name.kind == KeptKind::carried ? kept.bytes.size() : 0;
  return fmt::format("has {} and {} between its rows",
                     counted(notes_of(layer).size(), "layout note"), counted(carried, "byte"));
}

void warn_of_lost_notes(const Layers& layers, std::size_t frame, const Court& court) {
  const auto in_base = notes_of(*layers[0]);
  const auto kept = notes_of(*layers[frame]);
  for (std::size_t version = 1; version < layers.size(); ++version) {
    std::set<std::string> lost;
    for (const auto& [note, name] : notes_of(*layers[version])) {
      if (!in_base.contains(note) && !kept.contains(note)) lost.insert(name);
    }
    for (const std::string& name : lost) {
      court.warn("", fmt::format("the layout note \"{}\" of {} is left out", name,
                                 court.name_of(version)));
    }
  }
}

void merge_carried(const Layers& layers, const KeptName& name, const Court& court, Content& out) {
  const auto deed = [&](std::size_t version) {
    const auto bytes_of = [&](const Node& layer) {
      const Kept* kept = kept_in(layer, name);
      return kept != nullptr ? kept->bytes : ByteSpan();
    };
    Changes changes;
    compare_bytes(*layers[0], bytes_of(*layers[0]), *layers[version], bytes_of(*layers[version]),
                  "", changes);
    return differences(changes);
  };
  const Claim standing = court.decide(changes_to_carried(layers, name), [&] {
    return Dispute{"", name.name, "carried bytes are changed differently", deed};
  });
  if (const Kept* kept = kept_in(*layers[standing.version], name)) {
    out.kept[name] = *kept;
  } else {
    out.kept.erase(name);
  }
}

Settings merge_settings(const Layers& layers, const Court& court) {
  Settings all;
  for (const Node* layer : layers)
    all.insert(layer->content.settings.begin(), layer->content.settings.end());
  Settings merged;
  for (const auto& setting : all) {
    const std::string& name = setting.first;
    const auto value_in = [&](const Node& layer) {
      const auto found = layer.content.settings.find(name);
      return found == layer.content.settings.end() ? std::string() : found->second;
    };
    const auto deed = [&](std::size_t version) {
      return fmt::format("\"{}\" -> \"{}\"", value_in(*layers[0]), value_in(*layers[version]));
    };
    const Claim standing = court.decide(
        changes_to(layers,
                   [&](const Node& layer) { return bytes_hash(as_bytes(value_in(layer))); }),
        [&] { return Dispute{"", name, "changed differently", deed}; });
    if (layers[standing.version]->content.settings.contains(name))
      merged[name] = value_in(*layers[standing.version]);
  }
  return merged;
}

}  // namespace

bool carried_bytes_are_tied(const Layers& layers) {
  const bool pointed_into = std::ranges::any_of(
      layers, [](const Node* layer) { return layer->format->points_into_carried(layer->content); });
  return pointed_into && std::ranges::any_of(carried_names(layers), [&](const KeptName& name) {
           const std::vector<Claim> claims = changes_to_carried(layers, name);
           return !claims.empty() && (claims.size() + 1 < layers.size() || !agree(claims));
         });
}

std::size_t keeper_of_layout(const Layers& layers, const Court& court) {
  const std::vector<Claim> claims = changes_to(layers, layout_hash);
  if (!has_nested_rows(*layers[0]) && !agree(claims)) return 0;
  const auto describe = [&] {
    return Dispute{"", "layout", "changed differently",
                   [&](std::size_t version) { return layout_deed(*layers[version]); }};
  };
  return court.decide(claims, describe).version;
}

Content merge_kept(const Layers& layers, std::size_t frame, const Court& court) {
  Content merged{.kept = layers[frame]->content.kept, .settings = merge_settings(layers, court)};
  if (has_nested_rows(*layers[0])) return merged;
  warn_of_lost_notes(layers, frame, court);
  for (const KeptName& name : carried_names(layers)) merge_carried(layers, name, court, merged);
  return merged;
}

}  // namespace tor::merging
