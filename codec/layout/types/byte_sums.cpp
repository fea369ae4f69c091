// `sum8(a..b)`, `sum16(a..b)` and `sum32(a..b)`: the sum of the bytes, cut to so many bits.
// `xor8(a..b)`: their exclusive or.
#include <numeric>

#include "codec/layout/types/catalog.hpp"

namespace tor::layout {
namespace {

template <class Sum>
std::uint64_t extend_sum(std::uint64_t so_far, ByteSpan bytes) {
  return static_cast<Sum>(std::accumulate(bytes.begin(), bytes.end(), so_far));
}

std::uint64_t extend_xor(std::uint64_t so_far, ByteSpan bytes) {
  return std::accumulate(bytes.begin(), bytes.end(), so_far, std::bit_xor());
}

}  // namespace

void add_byte_sums(Catalog& catalog) {
  catalog.checksums.push_back({.word = "sum8", .extend = extend_sum<std::uint8_t>});
  catalog.checksums.push_back({.word = "sum16", .extend = extend_sum<std::uint16_t>});
  catalog.checksums.push_back({.word = "sum32", .extend = extend_sum<std::uint32_t>});
  catalog.checksums.push_back({.word = "xor8", .extend = extend_xor});
}

}  // namespace tor::layout
