#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/store/golden/record.hpp"

/// Accepting part of a file, as --only and --format do.
namespace tor {

/// Layers of the old record that stay, in place of one new layer and all that is inside it.
struct KeptLayers {
  std::size_t at = 0;  ///< Of that layer, in the new record.
  std::size_t old_first = 0;
  std::size_t old_count = 0;
};

struct Renewal {
  std::vector<LayerRecord> layers;
  std::vector<KeptLayers> kept;  ///< In order.

  /// An entry that was to stay, but has come, gone or got other bytes. The rest is then of no use.
  std::optional<std::string> obstacle;
};

/// The layers of `now` that are to be renewed, and those of `before` in place of the others.
/// `renews` must hold for the containers of each layer for which it holds.
Renewal renew_part(const FileRecord& before, const FileRecord& now, bool same_source,
                   const std::function<bool(const LayerRecord&)>& renews);

}  // namespace tor
