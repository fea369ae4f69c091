// `via deflate` and `via zlib`.
#define ZLIB_CONST
#include <zlib.h>

#include <algorithm>
#include <climits>

#include "codec/layout/types/catalog.hpp"

namespace tor::layout {
namespace {

class Deflate final : public Compressor {
 public:
  using Compressor::Compressor;

  StreamExtent measure(ByteSpan bytes, std::optional<std::uint64_t> stated,
                       std::uint64_t limit) const override {
    using End = StreamExtent::End;
    const std::uint64_t most = std::min(stated.value_or(limit), limit);
    z_stream stream{};
    if (inflateInit2(&stream, method() == Compression::zlib ? MAX_WBITS : -MAX_WBITS) != Z_OK)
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
    extent.end = extent.plain_size > most ? (stated == most ? End::too_large : End::over_limit)
                 : status == Z_STREAM_END ? End::reached
                 : status == Z_BUF_ERROR  ? End::cut_short
                                          : End::damaged;
    return extent;
  }
};

}  // namespace

void add_deflate(Catalog& catalog) {
  catalog.transforms.push_back(std::make_unique<Deflate>("deflate", Compression::deflate));
  catalog.transforms.push_back(std::make_unique<Deflate>("zlib", Compression::zlib));
}

}  // namespace tor::layout
