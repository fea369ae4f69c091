#pragma once

#include "codec/core/node.hpp"

namespace tor {

/// Whether `stream` inflates to exactly as many bytes as `payload` has room for.
bool decompress(Compression method, ByteSpan stream, std::span<std::uint8_t> payload);

/// The same, giving the length of the stream, which other bytes may follow.
std::optional<std::size_t> decompress_prefix(Compression method, ByteSpan bytes,
                                             std::span<std::uint8_t> payload);

/// How many of `bytes` follow the end of the stream that they start with; 0 if it is damaged.
std::size_t slack_after(Compression method, ByteSpan bytes);

/// Compresses at the method's best level.
Bytes compress(Compression method, ByteSpan payload);

std::uint32_t crc32_of(ByteSpan bytes);

/// The zlib settings that make exactly this stream, as "level 6, memLevel 8, default strategy".
/// Where several do, the most usual. Nothing if none does, or if the method is not zlib's.
std::optional<std::string> find_zlib_settings(Compression method, ByteSpan stream,
                                              ByteSpan payload);

}  // namespace tor
