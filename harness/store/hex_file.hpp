#pragma once

#include "harness/support/pieces.hpp"

namespace tor {

/// Bytes as text that survives a change of line ends and shows in a review: 32 bytes of hex to a
/// line. A line that repeats is written once, followed by " x" and the count.
Bytes write_hex_file(ByteSpan bytes);

/// Nothing if the text is malformed, or stands for more than `most` bytes.
std::optional<Bytes> read_hex_file(Pieces text, std::uint64_t most);

}  // namespace tor
