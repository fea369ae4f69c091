#pragma once

#include "tests/support/codec.hpp"

namespace tor::test {

inline auto figures(const Tally& tally) {
  return std::tuple(tally.typed, tally.derived, tally.carried);
}

/// Encodes an entry, and returns its outermost layer's counts, which must add up to the output.
inline Encoded expect_every_byte_declared(const Node& node, bool normalize = false) {
  Encoded own;
  const auto observe = [&](const Node& layer, const Encoded& encoded) {
    if (&layer == &node) own = encoded;
  };
  const std::optional<Bytes> bytes = encode(node, {.normalize = normalize, .observe = observe});
  own.bytes.reset();
  EXPECT_EQ(own.undeclared_bytes, 0U);
  EXPECT_EQ(own.tally.total() + own.inner_bytes + own.reused_bytes + own.compressed_bytes,
            bytes.value().size() + own.payload_bytes);
  return own;
}

/// The decoder, whose ranges are shown to users, must also have given each byte the same use.
inline void expect_honest_counts(const Node& node) {
  const Tally written = expect_every_byte_declared(node).tally;
  EXPECT_EQ(figures(written), figures(node.tally));
  if (node.ranges.empty()) return;
  Tally shown;
  std::vector<bool> seen(node.source.size());
  for (const Range& range : node.ranges) {
    for (std::size_t at = range.offset; at < range.offset + range.size; ++at) {
      if (!seen.at(at)) ++shown[range.use];
      seen[at] = true;
    }
  }
  EXPECT_EQ(figures(written), figures(shown));
}

}  // namespace tor::test
