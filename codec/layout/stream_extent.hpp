#pragma once

#include "codec/core/node.hpp"

namespace tor::layout {

/// How far a compressed stream goes, and what it makes.
struct StreamExtent {
  enum class End { reached, cut_short, too_large, damaged };

  End end = End::reached;
  std::size_t length = 0;  ///< Up to its end, or to the fault.
  std::uint64_t plain_size = 0;
};

/// Walks the stream that starts `bytes` without keeping what it makes, and stops past `most` bytes
/// of that. An LZ4 block has no end mark: it ends when it has made `most` if that is `exact`, and
/// otherwise with `bytes`.
StreamExtent measure_stream(Compression method, ByteSpan bytes, std::uint64_t most, bool exact);

}  // namespace tor::layout
