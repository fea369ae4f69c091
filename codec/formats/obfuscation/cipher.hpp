#pragma once

#include "codec/base/bytes.hpp"

namespace tor::obfuscation {

/// Byte 15 selects the second key, so nothing shorter can be obfuscated.
inline constexpr std::size_t shortest = 16;

/// `file` must have at least `shortest` bytes.
Bytes reveal(ByteSpan file);

/// The inverse of reveal(), appended to `out`.
void obfuscate(ByteSpan plain, Bytes& out);

}  // namespace tor::obfuscation
