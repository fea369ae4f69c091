#include "codec/layout/stream_extent.hpp"

#define ZLIB_CONST
#include <zlib.h>

#include <climits>

namespace tor::layout {
namespace {

using End = StreamExtent::End;

StreamExtent measure_lz4(ByteSpan block, std::uint64_t most, bool exact) {
  constexpr std::uint64_t shortest_match = 4;
  StreamExtent extent;
  const auto advance = [&](std::uint64_t size) {
    if (size > block.size() - extent.length) extent.end = End::cut_short;
    if (extent.end == End::reached) extent.length += size;
    return extent.end == End::reached;
  };
  const auto extended = [&](std::uint64_t length) {
    for (bool more = length == 15; more && advance(1); more = block[extent.length - 1] == 0xFF) {
      length += block[extent.length - 1];
    }
    return length;
  };
  while (advance(1)) {
    const std::uint8_t token = block[extent.length - 1];
    const std::uint64_t literals = extended(token >> 4);
    if (!advance(literals)) break;
    extent.plain_size += literals;
    if (extent.plain_size > most) extent.end = End::too_large;
    if ((exact ? extent.plain_size == most : extent.length == block.size()) || !advance(2)) break;
    const std::uint64_t match = extended(token & 15);
    if (extent.end == End::reached) extent.plain_size += match + shortest_match;
  }
  return extent;
}

StreamExtent measure_deflate(Compression method, ByteSpan bytes, std::uint64_t most) {
  z_stream stream{};
  if (inflateInit2(&stream, method == Compression::zlib ? MAX_WBITS : -MAX_WBITS) != Z_OK)
    throw std::bad_alloc();
  const std::unique_ptr<z_stream, decltype(&inflateEnd)> end(&stream, inflateEnd);
  stream.next_in = bytes.data();
  stream.avail_in = static_cast<uInt>(std::min<std::size_t>(bytes.size(), UINT_MAX));
  Bytes unused;
  unused.extend(1 << 16);
  StreamExtent extent;
  int status = Z_OK;
  while (status == Z_OK && extent.plain_size <= most) {
    stream.next_out = unused.data();
    stream.avail_out = static_cast<uInt>(unused.size());
    status = inflate(&stream, Z_NO_FLUSH);
    extent.plain_size += unused.size() - stream.avail_out;
  }
  extent.length = stream.total_in;
  extent.end = extent.plain_size > most ? End::too_large
               : status == Z_STREAM_END ? End::reached
               : status == Z_BUF_ERROR  ? End::cut_short
                                        : End::damaged;
  return extent;
}

}  // namespace

StreamExtent measure_stream(Compression method, ByteSpan bytes, std::uint64_t most, bool exact) {
  return method == Compression::lz4 ? measure_lz4(bytes, most, exact)
                                    : measure_deflate(method, bytes, most);
}

}  // namespace tor::layout
