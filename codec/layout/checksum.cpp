#include "codec/layout/checksum.hpp"

#include <libdeflate.h>

#include <numeric>

namespace tor::layout {

void Checksum::add(ByteSpan bytes) {
  // libdeflate starts afresh when it is given no buffer.
  if (bytes.empty()) return;
  state_ = kind_ == Aspect::crc32     ? libdeflate_crc32(state_, bytes.data(), bytes.size())
           : kind_ == Aspect::adler32 ? libdeflate_adler32(state_, bytes.data(), bytes.size())
                                      : std::accumulate(bytes.begin(), bytes.end(), state_);
}

std::uint32_t Checksum::value() const {
  return kind_ == Aspect::sum8 ? state_ & 0xFF : kind_ == Aspect::sum16 ? state_ & 0xFFFF : state_;
}

}  // namespace tor::layout
