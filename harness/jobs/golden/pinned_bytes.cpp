#include "harness/jobs/golden/pinned_bytes.hpp"

#include "harness/store/golden/compact_rows.hpp"

namespace tor {

std::optional<ByteSpan> PinnedBytes::find(std::string_view pin) {
  while (true) {
    if (const auto known = found_.find(pin); known != found_.end()) return known->second;
    if (waiting_.empty()) return std::nullopt;
    walk(*waiting_.back(), [&](const Node& node, const Node*) {
      for_pinned_bytes(node.content, [&](ByteSpan bytes) { found_.emplace(pin_of(bytes), bytes); });
    });
    waiting_.pop_back();
  }
}

}  // namespace tor
