// `adler32(a..b)`: the checksum of zlib.
#include <libdeflate.h>

#include "codec/layout/types/catalog.hpp"

namespace tor::layout {

void add_adler32(Catalog& catalog) {
  const auto extend = [](std::uint64_t so_far, ByteSpan bytes) {
    return libdeflate_adler32(static_cast<std::uint32_t>(so_far), bytes.data(), bytes.size());
  };
  catalog.checksums.push_back({.word = "adler32", .initial = 1, .extend = extend});
}

}  // namespace tor::layout
