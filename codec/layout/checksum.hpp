#pragma once

#include "codec/layout/expression.hpp"

namespace tor::layout {

/// A checksum over bytes that come in pieces. The sums are of bytes, cut to their width.
class Checksum {
 public:
  explicit Checksum(Aspect kind) : kind_(kind), state_(kind == Aspect::adler32 ? 1 : 0) {}

  void add(ByteSpan bytes);
  std::uint32_t value() const;

 private:
  Aspect kind_;
  std::uint32_t state_;
};

}  // namespace tor::layout
