#pragma once

#include <optional>
#include <vector>

#include "codec/layout/types/number.hpp"

namespace tor::layout {

/// Bytes that lay between pieces. One of no bytes marks a place: the start of a piece that lay
/// inside the one before it, or the very end if an empty piece lay after all the others.
struct Gap {
  Int found_at = 0;
  ByteSpan bytes;
};

/// A substream keeps its gaps in a note: for each, a u32 offset, a u32 size and the bytes.
inline Bytes pack_gaps(const std::vector<Gap>& gaps) {
  Bytes packed;
  for (const Gap& gap : gaps) {
    store_le(packed.extend(4), 4, static_cast<std::uint64_t>(gap.found_at));
    store_le(packed.extend(4), 4, gap.bytes.size());
    packed.append(gap.bytes);
  }
  return packed;
}

/// Nothing if the note is cut short.
inline std::optional<std::vector<Gap>> unpack_gaps(ByteSpan packed) {
  std::vector<Gap> gaps;
  while (!packed.empty()) {
    if (packed.size() < 8 || load_le(packed.data() + 4, 4) > packed.size() - 8) return std::nullopt;
    gaps.push_back({load_le(packed.data(), 4), packed.subspan(8, load_le(packed.data() + 4, 4))});
    packed = packed.subspan(8 + gaps.back().bytes.size());
  }
  return gaps;
}

}  // namespace tor::layout
