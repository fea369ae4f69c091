#include "harness/jobs/golden/renewal.hpp"

#include <algorithm>
#include <span>

namespace tor {
namespace {

/// A layer and those inside it, which follow it in its record.
std::span<const LayerRecord> with_inner_layers(std::span<const LayerRecord> layers,
                                               std::size_t at) {
  std::size_t end = at + 1;
  while (end < layers.size() && layers[end].lies_in(layers[at])) ++end;
  return layers.subspan(at, end - at);
}

/// A container's verdict follows from those of its entries, which may be old ones.
void settle_container_verdicts(std::vector<LayerRecord>& layers) {
  for (std::size_t at = 0; at < layers.size(); ++at) {
    if (layers[at].is_carried() || layers[at].is_refused()) continue;
    layers[at].verdict =
        std::ranges::any_of(with_inner_layers(layers, at), &LayerRecord::is_refused)
            ? "holds_refusal"
            : "identical";
  }
}

}  // namespace

Renewal renew_part(const FileRecord& before, const FileRecord& now, bool same_source,
                   const std::function<bool(const LayerRecord&)>& renews) {
  Renewal renewal;
  auto unplaced = before.index();
  // The outermost of the renewed layers around this one that has other rows than before.
  const LayerRecord* changed = nullptr;
  for (std::size_t at = 0; at < now.layers.size();) {
    const LayerRecord& layer = now.layers[at];
    const auto found = unplaced.find({layer.entry, layer.layer});
    const LayerRecord* old = found != unplaced.end() ? found->second : nullptr;
    if (renews(layer)) {
      if (old != nullptr && old->rows.whole != layer.rows.whole &&
          (changed == nullptr || !layer.lies_in(*changed)))
        changed = &layer;
      renewal.layers.push_back(layer);
      ++at;
      continue;
    }
    // A container's layout notes depend on where its entries end.
    const bool must_match = !same_source || (changed != nullptr && layer.lies_in(*changed));
    if (old == nullptr ? !same_source : must_match && old->bytes != layer.bytes)
      return {.obstacle = layer.entry};
    const std::span<const LayerRecord> fresh = with_inner_layers(now.layers, at);
    // What a renewed container has newly come to hold has no goldens to keep.
    std::span<const LayerRecord> taken = fresh;
    if (old != nullptr) {
      const auto first = static_cast<std::size_t>(old - before.layers.data());
      taken = with_inner_layers(before.layers, first);
      renewal.kept.push_back({at, first, taken.size()});
      for (const LayerRecord& kept : taken) unplaced.erase({kept.entry, kept.layer});
    }
    renewal.layers.insert(renewal.layers.end(), taken.begin(), taken.end());
    at += fresh.size();
  }
  for (const auto& [place, layer] : unplaced) {
    if (!renews(*layer)) return {.obstacle = layer->entry};
  }
  settle_container_verdicts(renewal.layers);
  return renewal;
}

}  // namespace tor
