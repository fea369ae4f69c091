#pragma once

#include <functional>

#include "codec/base/bytes.hpp"
#include "codec/core/stage_clock.hpp"

namespace tor {

/// Bytes that need never be held whole. Each call gives the next piece, which lasts until the call
/// after. From the end on, it gives empty ones.
using Pieces = std::function<ByteSpan()>;

/// Small enough to be used from the cache that making it has just filled.
inline constexpr std::size_t piece_size = 128 << 10;

/// `bytes` must outlive the result.
Pieces pieces_of(ByteSpan bytes, std::size_t size = piece_size);

/// Charges the making of each piece to a stage.
Pieces timed(Pieces pieces, StageClock* clock, std::string_view stage);

/// Nothing, if there are more than `most` bytes.
std::optional<Bytes> joined(const Pieces& pieces, std::uint64_t most);
Bytes joined(const Pieces& pieces);

}  // namespace tor
