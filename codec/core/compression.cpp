#include "codec/core/compression.hpp"

#define ZLIB_CONST
#include <fmt/core.h>
#include <libdeflate.h>
#include <lz4.h>
#include <lz4hc.h>
#include <zlib.h>

#include <array>
#include <climits>

namespace tor {
namespace {

struct ZlibSettings {
  int level = Z_BEST_COMPRESSION;
  int memory = 8;
  int strategy = Z_DEFAULT_STRATEGY;
};

int window_of(Compression method) {
  return method == Compression::zlib ? MAX_WBITS : -MAX_WBITS;
}

/// Deflates `payload`, handing the output to `take` in pieces until that returns false.
bool deflate_with(Compression method, ZlibSettings settings, ByteSpan payload,
                  const std::function<bool(ByteSpan)>& take) {
  z_stream stream{};
  if (deflateInit2(&stream, settings.level, Z_DEFLATED, window_of(method), settings.memory,
                   settings.strategy) != Z_OK) {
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

std::size_t slack_after(Compression method, ByteSpan bytes) {
  if (method == Compression::lz4) return 0;
  z_stream stream{};
  if (inflateInit2(&stream, window_of(method)) != Z_OK) throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> end(&stream, inflateEnd);
  stream.next_in = bytes.data();
  stream.avail_in = static_cast<uInt>(std::min<std::size_t>(bytes.size(), UINT_MAX));
  Bytes unused(1 << 16, 0);
  int status = Z_OK;
  while (status == Z_OK) {
    stream.next_out = unused.data();
    stream.avail_out = static_cast<uInt>(unused.size());
    status = inflate(&stream, Z_NO_FLUSH);
  }
  return status == Z_STREAM_END ? bytes.size() - stream.total_in : 0;
}

Bytes compress(Compression method, ByteSpan payload) {
  if (!fits_lz4(payload.size())) {
    throw RowError{.message = fmt::format("{} bytes are too many to compress", payload.size())};
  }
  Bytes stream;
  if (method == Compression::lz4) {
    const int size = static_cast<int>(payload.size());
    const int room = LZ4_compressBound(size);
    const char* const in = size == 0 ? "" : reinterpret_cast<const char*>(payload.data());
    char* const out = reinterpret_cast<char*>(stream.extend(room));
    stream.truncate(LZ4_compress_HC(in, out, size, room, LZ4HC_CLEVEL_DEFAULT));
    return stream;
  }
  deflate_with(method, {}, payload, [&](ByteSpan piece) {
    stream.append(piece);
    return true;
  });
  return stream;
}

std::uint32_t crc32_of(ByteSpan bytes) {
  return libdeflate_crc32(0, bytes.data(), bytes.size());
}

std::optional<std::string> find_zlib_settings(Compression method, ByteSpan stream,
                                              ByteSpan payload) {
  if (method == Compression::lz4) return std::nullopt;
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
        if (reproduces({level, memory, strategy})) {
          return fmt::format("level {}, memLevel {}, {} strategy", level, memory,
                             names.at(strategy));
        }
        // These two ignore the level.
        if (strategy == Z_HUFFMAN_ONLY || strategy == Z_RLE) break;
      }
    }
  }
  return std::nullopt;
}

}  // namespace tor
