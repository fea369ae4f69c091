#pragma once

#include "codec/layout/types/number.hpp"

namespace tor::layout {

/// Where the reader is. To read a piece, it sets its cursor aside and takes another.
struct Cursor {
  ByteSpan source;
  std::size_t at = 0;
  std::size_t limit = 0;  ///< The end of the size around it.

  /// What the page's offsets add to `at`. An empty piece may lie outside the entry, by this much.
  Int origin = 0;

  /// False in a piece that coincides with an earlier one, whose bytes have been counted.
  bool counts = true;

  std::size_t left() const { return limit - at; }
  ByteSpan rest() const { return source.subspan(at, left()); }
  const std::uint8_t* data() const { return source.data() + at; }
  Int offset() const { return origin + at; }
};

/// How many bytes bring `offset` to a multiple of `alignment`.
inline std::size_t padding_after(Int offset, std::size_t alignment) {
  const Int unit{alignment};
  return static_cast<std::size_t>((unit - offset % unit) % unit);
}

}  // namespace tor::layout
