#include "harness/jobs/golden/scope.hpp"

#include <limits>

namespace tor {

GateScope::GateScope(const FileRecord& golden, const FileRecord& now, std::string_view only_format)
    : narrowed_(!only_format.empty() && golden.only_format().empty()) {
  if (!narrowed_) return;
  for (const FileRecord* file : {&golden, &now}) {
    for (const LayerRecord& layer : file->layers) {
      if (layer.format == only_format) include(layer);
    }
  }
}

void GateScope::include(const LayerRecord& layer) {
  std::size_t& count = layer_counts_[layer.entry];
  count = std::max(count, layer.layer + 1);
  for (std::string outer = layer.entry; outer.find('#') != outer.npos;) {
    outer.resize(outer.rfind('#'));
    layer_counts_[outer] = std::numeric_limits<std::size_t>::max();
  }
}

bool GateScope::holds(const std::string& entry, std::size_t layer) const {
  const auto found = layer_counts_.find(entry);
  return !narrowed_ || (found != layer_counts_.end() && layer < found->second);
}

}  // namespace tor
