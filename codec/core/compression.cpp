#include "codec/core/compression.hpp"

#define ZLIB_CONST
#include <fmt/format.h>
#include <libdeflate.h>
#include <lz4.h>
#include <lz4hc.h>
#include <zlib.h>

#include <array>
#include <climits>

#include "codec/core/ashg.hpp"
#include "codec/core/frames.hpp"

namespace tor {
namespace {

struct ZlibSettings {
  int level = Z_BEST_COMPRESSION;
  int memory = 8;
  int strategy = Z_DEFAULT_STRATEGY;
  int window = MAX_WBITS;
};

/// zlib takes a negative window to mean a stream with no header.
int window_of(Compression method, int bits = MAX_WBITS) {
  return method == Compression::zlib ? bits : -bits;
}

/// What the two bytes that start a zlib stream say (RFC 1950). Nothing if they are no such header.
std::optional<ZlibSettings> stated_settings(Compression method, ByteSpan stream) {
  if (method != Compression::zlib || stream.size() < 2) return std::nullopt;
  const int window = 8 + (stream[0] >> 4);
  const bool needs_dictionary = (stream[1] & 0x20) != 0;
  if ((stream[0] & 15) != Z_DEFLATED || window > MAX_WBITS || needs_dictionary ||
      (stream[0] * 256 + stream[1]) % 31 != 0) {
    return std::nullopt;
  }
  // The best level for which zlib writes each value of the two level bits.
  constexpr std::array levels{1, 5, 6, 9};
  return ZlibSettings{.level = levels.at(stream[1] >> 6), .window = window};
}

/// Deflates `payload`, handing the output to `take` in pieces until that returns false.
bool deflate_with(Compression method, ZlibSettings settings, ByteSpan payload,
                  const std::function<bool(ByteSpan)>& take) {
  z_stream stream{};
  if (deflateInit2(&stream, settings.level, Z_DEFLATED, window_of(method, settings.window),
                   settings.memory, settings.strategy) != Z_OK) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<z_stream, decltype(&deflateEnd)> end(&stream, deflateEnd);
  stream.next_in = payload.data();
  stream.avail_in = static_cast<uInt>(payload.size());
  std::array<std::uint8_t, 4096> piece{};
  for (int status = Z_OK; status != Z_STREAM_END;) {
    stream.next_out = piece.data();
    stream.avail_out = piece.size();
    status = deflate(&stream, Z_FINISH);
    if (!take(ByteSpan(piece).first(piece.size() - stream.avail_out))) return false;
  }
  return true;
}

bool fits_lz4(std::size_t size) {
  return size <= LZ4_MAX_INPUT_SIZE;
}

}  // namespace

bool decompress(Compression method, ByteSpan stream, std::span<std::uint8_t> payload) {
  return decompress_prefix(method, stream, payload).has_value();
}

std::optional<std::size_t> decompress_prefix(Compression method, ByteSpan bytes,
                                             std::span<std::uint8_t> payload) {
  // The libraries do arithmetic on their pointers even when there are no bytes.
  std::uint8_t nowhere = 0;
  std::uint8_t* const out = payload.empty() ? &nowhere : payload.data();
  if (bytes.empty()) return std::nullopt;
  if (method == Compression::zstd) return frames::decompress_zstd(bytes, {out, payload.size()});
  if (method == Compression::ashg) {
    Bytes plain;
    const StreamWalk walk = ashg::walk(bytes, payload.size(), &plain);
    if (walk.end != StreamWalk::End::reached || plain.size() != payload.size()) return std::nullopt;
    std::ranges::copy(plain, out);
    return walk.length;
  }
  if (method == Compression::lz4_frame) {
    const StreamWalk walk = frames::walk_lz4(bytes, payload.size(), out);
    const bool fills = walk.end == StreamWalk::End::reached && walk.plain_size == payload.size();
    return fills ? std::optional(walk.length) : std::nullopt;
  }
  if (method == Compression::lz4) {
    // A block has no end mark: it must fill its bytes.
    if (!fits_lz4(bytes.size()) || !fits_lz4(payload.size())) return std::nullopt;
    const int size = static_cast<int>(payload.size());
    const int made =
        LZ4_decompress_safe(reinterpret_cast<const char*>(bytes.data()),
                            reinterpret_cast<char*>(out), static_cast<int>(bytes.size()), size);
    return made == size ? std::optional(bytes.size()) : std::nullopt;
  }
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  const auto inflate = method == Compression::zlib ? libdeflate_zlib_decompress_ex
                                                   : libdeflate_deflate_decompress_ex;
  std::size_t length = 0;
  const libdeflate_result result =
      inflate(inflater.get(), bytes.data(), bytes.size(), out, payload.size(), &length, nullptr);
  return result == LIBDEFLATE_SUCCESS ? std::optional(length) : std::nullopt;
}

StreamWalk walk_stream(Compression method, ByteSpan bytes, std::uint64_t most) {
  using End = StreamWalk::End;
  if (method == Compression::zstd) return frames::walk_zstd(bytes, most);
  if (method == Compression::lz4_frame) return frames::walk_lz4(bytes, most);
  if (method == Compression::ashg) return ashg::walk(bytes, most);
  z_stream stream{};
  if (inflateInit2(&stream, window_of(method)) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> end(&stream, inflateEnd);
  stream.next_in = bytes.data();
  stream.avail_in = static_cast<uInt>(std::min<std::size_t>(bytes.size(), UINT_MAX));
  Bytes unused;
  unused.extend(1 << 16);
  std::uint64_t made = 0;
  int status = Z_OK;
  while (status == Z_OK && made <= most) {
    stream.next_out = unused.data();
    stream.avail_out = static_cast<uInt>(unused.size());
    status = inflate(&stream, Z_NO_FLUSH);
    made += unused.size() - stream.avail_out;
  }
  const End found = made > most              ? End::too_large
                    : status == Z_STREAM_END ? End::reached
                    : status == Z_BUF_ERROR  ? End::cut_short
                                             : End::damaged;
  return {found, stream.total_in, made};
}

std::size_t slack_after(Compression method, ByteSpan bytes) {
  if (method == Compression::lz4) return 0;
  // No limit applies here, and a small zstd frame can make gigabytes, so it is not inflated.
  if (method == Compression::zstd)
    return bytes.size() - frames::zstd_length(bytes).value_or(bytes.size());
  const StreamWalk walk = walk_stream(method, bytes, UINT64_MAX);
  return walk.end == StreamWalk::End::reached ? bytes.size() - walk.length : 0;
}

Bytes compress(Compression method, ByteSpan payload, ByteSpan like) {
  if (!fits_lz4(payload.size())) {
    throw RowError{.message = fmt::format("{} bytes are too many to compress", payload.size())};
  }
  if (method == Compression::zstd) return frames::compress_zstd(payload, like);
  if (method == Compression::lz4_frame) return frames::compress_lz4(payload, like);
  if (method == Compression::ashg) return ashg::compress(payload, like);
  Bytes stream;
  if (method == Compression::lz4) {
    const int size = static_cast<int>(payload.size());
    const int room = LZ4_compressBound(size);
    const char* const in = size == 0 ? "" : reinterpret_cast<const char*>(payload.data());
    char* const out = reinterpret_cast<char*>(stream.extend(room));
    stream.truncate(LZ4_compress_HC(in, out, size, room, LZ4HC_CLEVEL_DEFAULT));
    return stream;
  }
  const std::optional<ZlibSettings> stated = stated_settings(method, like);
  deflate_with(method, stated.value_or(ZlibSettings{}), payload, [&](ByteSpan piece) {
    stream.append(piece);
    return true;
  });
  // Asked for a window of 256 bytes, zlib states one of 512, of which it uses only 250.
  if (stated) std::copy_n(like.begin(), 2, stream.begin());
  return stream;
}

std::uint32_t crc32_of(ByteSpan bytes) {
  return libdeflate_crc32(0, bytes.data(), bytes.size());
}

std::optional<std::string> find_zlib_settings(Compression method, ByteSpan stream,
                                              ByteSpan payload) {
  if (!is_deflate(method)) return std::nullopt;
  const int window = stated_settings(method, stream).value_or(ZlibSettings{}).window;
  const auto reproduces = [&](ZlibSettings settings) {
    ByteSpan rest = stream;
    const bool whole = deflate_with(method, settings, payload, [&](ByteSpan piece) {
      if (!starts_with(rest, as_text(piece))) return false;
      rest = rest.subspan(piece.size());
      return true;
    });
    return whole && rest.empty();
  };
  constexpr std::array<std::string_view, 5> names{"default", "filtered", "Huffman-only", "RLE",
                                                  "fixed"};
  for (const int strategy : {Z_DEFAULT_STRATEGY, Z_FILTERED, Z_HUFFMAN_ONLY, Z_RLE, Z_FIXED}) {
    for (const int memory : {8, 9, 7, 6, 5, 4, 3, 2, 1}) {
      for (const int level : {6, 9, 1, 2, 3, 4, 5, 7, 8, 0}) {
        if (reproduces({level, memory, strategy, window})) {
          return fmt::format("level {}, memLevel {}, {} strategy{}", level, memory,
                             names.at(strategy),
                             window == MAX_WBITS ? "" : fmt::format(", windowBits {}", window));
        }
        // These two ignore the level.
        if (strategy == Z_HUFFMAN_ONLY || strategy == Z_RLE) break;
      }
    }
  }
  return std::nullopt;
}

}  // namespace tor
