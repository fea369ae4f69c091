// `crc32(a..b)`: the CRC of ZIP and PNG.
#include <libdeflate.h>

#include "codec/layout/types/catalog.hpp"

namespace tor::layout {

void add_crc32(Catalog& catalog) {
  const auto extend = [](std::uint64_t so_far, ByteSpan bytes) {
    return libdeflate_crc32(static_cast<std::uint32_t>(so_far), bytes.data(), bytes.size());
  };
  catalog.checksums.push_back({.word = "crc32", .initial = 0, .extend = extend});
}

}  // namespace tor::layout
