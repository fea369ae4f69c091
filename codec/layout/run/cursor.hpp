#pragma once

#include "codec/layout/analysis/tree.hpp"

namespace tor::layout {

struct ReadArea;

/// Where some bytes were read, for counting them and for refusals.
struct Spot {
  std::size_t offset = 0;  ///< In the entry. For what a stream inflated to, that of the stream.
  bool counts = true;      ///< As Cursor::counts.
  bool is_in_entry = true;
};

/// Where the reader is. To read a piece or a substream, it sets its cursor aside and takes another.
struct Cursor {
  ByteSpan source;           ///< The bytes of the innermost substream,
  ReadArea* area = nullptr;  ///< and what else is known of it.
  std::size_t at = 0;

  // The size around it.
  std::size_t start = 0;
  std::size_t limit = 0;
  bool has_fixed_size = false;

  /// What the page's offsets add to `at`. An empty piece may lie outside the entry, by this much.
  Int origin = 0;

  /// False in a view, and in a piece that coincides with an earlier one.
  bool counts = true;
  bool is_view = false;

  /// How many bits of the byte before `at` are still to be read, and which field and row took the
  /// others.
  std::uint8_t spare_bits = 0;
  const Field* bits_field = nullptr;
  std::size_t bits_row = 0;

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

/// Whether it is a pad that has no bytes at this offset, so that it is all one whether it is there.
inline bool is_empty_pad(const Field& field, Int offset) {
  return field.kind == Kind::pad && padding_after(offset, field.as<model::Pad>().alignment) == 0;
}

/// The spare bits at the end of a byte, as a number that lies in the order of those before them.
inline NumberType spare_bits_after(const Field& field, std::uint8_t count) {
  NumberType type = field.number();
  type.first_bit = static_cast<std::uint8_t>(8 - count);
  type.bits = count;
  return type;
}

/// The key of a ByteTransform. `room` holds it if it is a number.
inline ByteSpan key_of(const Value& value, bool is_text, std::uint8_t& room) {
  room = static_cast<std::uint8_t>(value.number);
  return is_text ? value.bytes() : ByteSpan(&room, 1);
}

}  // namespace tor::layout
