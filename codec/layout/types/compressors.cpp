// The compressed streams that mark their own end: `via deflate`, `zlib`, `lz4_frame`, `zstd` and
// `ashg`.
#include "codec/core/compression.hpp"
#include "codec/layout/types/catalog.hpp"

namespace tor::layout {
namespace {

class DelimitedCompressor final : public Compressor {
 public:
  using Compressor::Compressor;

  StreamExtent measure(ByteSpan bytes, std::optional<std::uint64_t> stated,
                       std::uint64_t limit) const override {
    using End = StreamExtent::End;
    using Found = StreamWalk::End;
    const std::uint64_t most = std::min(stated.value_or(limit), limit);
    const StreamWalk walk = walk_stream(method(), bytes, most);
    StreamExtent extent;
    extent.length = walk.length;
    extent.plain_size = walk.plain_size;
    extent.end = walk.end == Found::too_large ? (stated == most ? End::too_large : End::over_limit)
                 : walk.end == Found::reached ? End::reached
                 : walk.end == Found::cut_short ? End::cut_short
                                                : End::damaged;
    return extent;
  }
};

}  // namespace

void add_compressors(Catalog& catalog) {
  const auto add = [&](std::string_view word, Compression method) {
    catalog.transforms.push_back(std::make_unique<DelimitedCompressor>(word, method));
  };
  add("deflate", Compression::deflate);
  add("zlib", Compression::zlib);
  add("lz4_frame", Compression::lz4_frame);
  add("zstd", Compression::zstd);
  add("ashg", Compression::ashg);
}

}  // namespace tor::layout
