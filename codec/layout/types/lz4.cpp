// `via lz4`: one LZ4 block.
#include "codec/layout/types/catalog.hpp"

namespace tor::layout {
namespace {

class Lz4Block final : public Compressor {
 public:
  Lz4Block() : Compressor("lz4", Compression::lz4) {}

  /// A block has no end mark. It ends when it has made the stated size, or else with its bytes.
  /// The walk makes nothing, so a stated size over the limit costs nothing.
  StreamExtent measure(ByteSpan block, std::optional<std::uint64_t> stated,
                       std::uint64_t limit) const override {
    using End = StreamExtent::End;
    const std::uint64_t most = stated.value_or(limit);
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
      if (extent.plain_size > most) extent.end = stated ? End::too_large : End::over_limit;
      if ((stated ? extent.plain_size == most : extent.length == block.size()) || !advance(2))
        break;
      const std::uint64_t match = extended(token & 15);
      if (extent.end == End::reached) extent.plain_size += match + shortest_match;
    }
    return extent;
  }
};

}  // namespace

void add_lz4(Catalog& catalog) {
  catalog.transforms.push_back(std::make_unique<Lz4Block>());
}

}  // namespace tor::layout
