#pragma once

#include "codec/core/compression.hpp"

/// Zstandard's and LZ4's frames, for compression.cpp, whose functions these follow. A stream is one
/// frame, and not a skippable or a legacy one.
namespace tor::frames {

StreamWalk walk_zstd(ByteSpan bytes, std::uint64_t most);
std::optional<std::size_t> decompress_zstd(ByteSpan bytes, std::span<std::uint8_t> payload);
Bytes compress_zstd(ByteSpan payload, ByteSpan like);

/// The length of the frame that starts `bytes`, by its headers alone.
std::optional<std::size_t> zstd_length(ByteSpan bytes);

/// Puts what it makes in `payload`, if that is not null and has room for `most` bytes.
StreamWalk walk_lz4(ByteSpan bytes, std::uint64_t most, std::uint8_t* payload = nullptr);
Bytes compress_lz4(ByteSpan payload, ByteSpan like);

}  // namespace tor::frames
