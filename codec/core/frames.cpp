#include "codec/core/frames.hpp"

#include <fmt/format.h>
#include <lz4frame.h>
#include <lz4hc.h>
#include <zstd.h>
#include <zstd_errors.h>

namespace tor::frames {
namespace {

using End = StreamWalk::End;

constexpr std::string_view zstd_magic = "\x28\xB5\x2F\xFD";
constexpr std::string_view lz4_magic = "\x04\x22\x4D\x18";
constexpr std::size_t piece_size = 1 << 16;

/// In both kinds of frame, a byte of flags follows the magic.
constexpr std::size_t flags_at = 4;
constexpr std::uint8_t lz4_has_size = 0x08;

// RFC 8878, section 3.1.1.1.
constexpr std::uint8_t zstd_has_checksum = 0x04;
constexpr std::uint8_t zstd_single_segment = 0x20;
constexpr std::size_t zstd_window_at = 5;

/// The levels above this take several times as long, to save a few bytes in a hundred.
constexpr int zstd_level = 15;

template <class Context, class Result>
auto owned(Context* context, Result (*release)(Context*)) {
  if (context == nullptr) throw std::bad_alloc();
  return std::unique_ptr<Context, Result (*)(Context*)>(context, release);
}

auto lz4_reader() {
  LZ4F_dctx* context = nullptr;
  LZ4F_createDecompressionContext(&context, LZ4F_VERSION);
  return owned(context, LZ4F_freeDecompressionContext);
}

/// Whether the bytes have the magic, as far as they go.
bool may_be_frame(ByteSpan bytes, std::string_view magic) {
  return magic.starts_with(as_text(bytes).substr(0, magic.size()));
}

bool zstd_failed(std::size_t result) {
  if (ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation) throw std::bad_alloc();
  return ZSTD_isError(result) != 0;
}

/// The field for a content size, and the two bits that give its width: those of `usual` if it fits.
std::pair<Bytes, unsigned> zstd_size_field(std::uint64_t size, unsigned usual) {
  constexpr std::uint64_t short_base = 256;
  const bool is_short = usual == 1 && size >= short_base && size - short_base <= 0xFFFF;
  const unsigned code = is_short ? 1 : std::max(usual, 2U);
  Bytes field(std::size_t{1} << code, 0);
  store_le(field.data(), field.size(), is_short ? size - short_base : size);
  return {std::move(field), code};
}

}  // namespace

StreamWalk walk_zstd(ByteSpan bytes, std::uint64_t most) {
  if (!may_be_frame(bytes, zstd_magic)) return {End::damaged};
  const auto context = owned(ZSTD_createDCtx(), ZSTD_freeDCtx);
  // Any window will do: no more of its memory is touched than the `most` bytes that are made.
  ZSTD_DCtx_setParameter(context.get(), ZSTD_d_windowLogMax,
                         ZSTD_dParam_getBounds(ZSTD_d_windowLogMax).upperBound);
  Bytes unused;
  unused.extend(piece_size);
  ZSTD_inBuffer in{bytes.data(), bytes.size(), 0};
  for (std::uint64_t made = 0;;) {
    ZSTD_outBuffer out{unused.data(), unused.size(), 0};
    const std::size_t result = ZSTD_decompressStream(context.get(), &out, &in);
    made += out.pos;
    if (made > most) return {End::too_large, in.pos, made};
    if (zstd_failed(result)) return {End::damaged, in.pos, made};
    if (result == 0) return {End::reached, in.pos, made};
    if (in.pos == in.size && out.pos < out.size) return {End::cut_short, in.pos, made};
  }
}

std::optional<std::size_t> zstd_length(ByteSpan bytes) {
  if (!starts_with(bytes, zstd_magic)) return std::nullopt;
  const std::size_t length = ZSTD_findFrameCompressedSize(bytes.data(), bytes.size());
  return zstd_failed(length) ? std::nullopt : std::optional(length);
}

std::optional<std::size_t> decompress_zstd(ByteSpan bytes, std::span<std::uint8_t> payload) {
  const std::optional<std::size_t> length = zstd_length(bytes);
  if (!length) return std::nullopt;
  const std::size_t made = ZSTD_decompress(payload.data(), payload.size(), bytes.data(), *length);
  return !zstd_failed(made) && made == payload.size() ? length : std::nullopt;
}

Bytes compress_zstd(ByteSpan payload, ByteSpan like) {
  const std::uint8_t flags = starts_with(like, zstd_magic) && like.size() > zstd_window_at
                                 ? like[flags_at]
                                 : zstd_single_segment | zstd_has_checksum;
  // A single segment has a content size, which is also its window.
  const bool states_window = (flags & zstd_single_segment) == 0;
  const auto context = owned(ZSTD_createCCtx(), ZSTD_freeCCtx);
  const auto set = [&](ZSTD_cParameter parameter, int value) {
    ZSTD_CCtx_setParameter(context.get(), parameter,
                           std::min(value, ZSTD_cParam_getBounds(parameter).upperBound));
  };
  set(ZSTD_c_compressionLevel, zstd_level);
  set(ZSTD_c_checksumFlag, (flags & zstd_has_checksum) != 0);
  set(ZSTD_c_contentSizeFlag, !states_window);
  if (states_window) set(ZSTD_c_windowLog, 10 + (like[zstd_window_at] >> 3));

  Bytes frame;
  frame.extend(ZSTD_compressBound(payload.size()));
  const std::size_t size =
      ZSTD_compress2(context.get(), frame.data(), frame.size(), payload.data(), payload.size());
  if (zstd_failed(size))
    throw RowError{.message = fmt::format("zstd cannot compress: {}", ZSTD_getErrorName(size))};
  frame.truncate(size);
  if (!states_window) return frame;

  // The library shrinks the window to the payload, and leaves it out if it also writes a size that
  // fits in it. So both are written here. No checksum covers the header.
  frame[zstd_window_at] = like[zstd_window_at];
  if (flags >> 6 == 0) return frame;
  const auto [field, code] = zstd_size_field(payload.size(), flags >> 6U);
  Bytes sized(ByteSpan(frame).first(zstd_window_at + 1));
  sized[flags_at] |= static_cast<std::uint8_t>(code << 6);
  sized.append(field);
  sized.append(ByteSpan(frame).subspan(zstd_window_at + 1));
  return sized;
}

StreamWalk walk_lz4(ByteSpan bytes, std::uint64_t most, std::uint8_t* payload) {
  if (!may_be_frame(bytes, lz4_magic)) return {End::damaged};
  if (bytes.empty()) return {End::cut_short};
  const auto context = lz4_reader();
  Bytes unused;
  unused.extend(piece_size);
  std::size_t length = 0;
  for (std::uint64_t made = 0;;) {
    const bool keeps = payload != nullptr && made < most;
    std::size_t out = keeps ? most - made : unused.size();
    std::size_t in = bytes.size() - length;
    const std::size_t result =
        LZ4F_decompress(context.get(), keeps ? payload + made : unused.data(), &out,
                        bytes.data() + length, &in, nullptr);
    if (LZ4F_isError(result)) return {End::damaged, length, made};
    length += in;
    made += out;
    if (made > most) return {End::too_large, length, made};
    if (result == 0) return {End::reached, length, made};
    if (in == 0 && out == 0) return {End::cut_short, length, made};
  }
}

Bytes compress_lz4(ByteSpan payload, ByteSpan like) {
  LZ4F_preferences_t settings{};
  settings.compressionLevel = LZ4HC_CLEVEL_DEFAULT;
  settings.autoFlush = 1;
  LZ4F_frameInfo_t& header = settings.frameInfo;
  std::size_t length = like.size();
  if (!starts_with(like, lz4_magic) ||
      LZ4F_isError(LZ4F_getFrameInfo(lz4_reader().get(), &header, like.data(), &length))) {
    header = {.blockMode = LZ4F_blockIndependent,
              .contentChecksumFlag = LZ4F_contentChecksumEnabled};
  } else if ((like[flags_at] & lz4_has_size) != 0) {
    // To the library a size of 0 is no size, so an empty frame goes without.
    header.contentSize = payload.size();
  }

  // LZ4F_compressFrame() would change the block size and mode to suit the payload.
  LZ4F_cctx* made = nullptr;
  LZ4F_createCompressionContext(&made, LZ4F_VERSION);
  const auto context = owned(made, LZ4F_freeCompressionContext);
  Bytes frame;
  frame.extend(LZ4F_HEADER_SIZE_MAX + LZ4F_compressBound(payload.size(), &settings));
  std::size_t size = 0;
  const auto advance = [&](std::size_t result) {
    if (LZ4F_isError(result))
      throw RowError{.message = fmt::format("lz4 cannot compress: {}", LZ4F_getErrorName(result))};
    size += result;
  };
  advance(LZ4F_compressBegin(context.get(), frame.data(), frame.size(), &settings));
  if (!payload.empty()) {
    advance(LZ4F_compressUpdate(context.get(), frame.data() + size, frame.size() - size,
                                payload.data(), payload.size(), nullptr));
  }
  advance(LZ4F_compressEnd(context.get(), frame.data() + size, frame.size() - size, nullptr));
  frame.truncate(size);
  return frame;
}

}  // namespace tor::frames
