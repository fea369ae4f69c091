#pragma once

#include "harness/support/pieces.hpp"

namespace tor {

/// Bytes as lines of hex, as golden sets of version 1 have them. A line that ends in " x3" stands
/// three times. Nothing if the text is malformed, or stands for more than `most` bytes.
std::optional<Bytes> read_hex_file(Pieces text, std::uint64_t most);

}  // namespace tor
