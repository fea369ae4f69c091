#pragma once

#include "codec/core/node.hpp"

namespace tor {

/// Whether `stream` inflates to exactly as many bytes as `payload` has room for.
bool decompress(Compression method, ByteSpan stream, std::span<std::uint8_t> payload);

/// The same, giving the length of the stream, which other bytes may follow.
std::optional<std::size_t> decompress_prefix(Compression method, ByteSpan bytes,
                                             std::span<std::uint8_t> payload);

/// How far a stream goes, and how many plain bytes it makes.
struct StreamWalk {
  enum class End { reached, cut_short, damaged, too_large };

  End end = End::reached;
  std::size_t length = 0;  ///< Up to its end, or to the fault.
  std::uint64_t plain_size = 0;
};

/// Inflates the stream that starts `bytes` without keeping what it makes, and gives up once that is
/// more than `most` bytes. Not for an LZ4 block, which does not mark its end.
StreamWalk walk_stream(Compression method, ByteSpan bytes, std::uint64_t most);

/// How many of `bytes` follow the end of the stream that they start with; 0 if it is damaged.
std::size_t slack_after(Compression method, ByteSpan bytes);

/// If `like` starts with a header of this method, the new stream keeps what that states: zlib's
/// window and level, an LZ4 frame's flags and block size, zstd's window and whether it has a
/// checksum and a content size. A level that no header states is a high one.
Bytes compress(Compression method, ByteSpan payload, ByteSpan like = {});

std::uint32_t crc32_of(ByteSpan bytes);

inline bool is_deflate(Compression method) {
  return method == Compression::deflate || method == Compression::zlib;
}

/// The zlib settings that make exactly this stream, as "level 6, memLevel 8, default strategy".
/// A smaller window than usual adds ", windowBits 10".
/// Where several do, the most usual. Nothing if none does, or if the method is not zlib's.
std::optional<std::string> find_zlib_settings(Compression method, ByteSpan stream,
                                              ByteSpan payload);

}  // namespace tor
