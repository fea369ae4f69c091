#pragma once

#include <array>

#include "codec/base/bytes.hpp"

/// What the decoder and the encoder both know of ZIP64.
namespace tor::zip {

/// All ones: a field of this size leaves its value to a ZIP64 record.
constexpr std::uint64_t marker_of(std::size_t size) {
  return ~std::uint64_t{0} >> (64 - 8 * size);
}

constexpr bool has_bit(std::int64_t bits, std::size_t bit) {
  return (bits >> bit & 1) != 0;
}

/// The values that a ZIP64 extra field can hold, in its order. A local one holds both sizes, and a
/// central one those that are marked.
using Wide = std::array<std::uint64_t, 3>;
inline constexpr std::array<std::string_view, 3> wide_names{"size", "compressed_size",
                                                            "local_offset"};
inline constexpr std::int64_t both_sizes = 0b11;

/// Where a size of `Checks` is in `Wide`.
constexpr std::size_t wide_index(std::size_t check) {
  return 2 - check;
}

/// The sizes, in the ZIP64 end record, of the fields that both end records have.
inline constexpr std::array<std::size_t, 6> end64_sizes{4, 4, 8, 8, 8, 8};
using EndValues = std::array<std::uint64_t, end64_sizes.size()>;

/// What a ZIP64 end record states as its size, if it has no extensible data.
inline constexpr std::size_t end64_fixed_size = 44;

/// The offset of the ZIP64 field's data in a header's extra bytes, if it has room for the `values`.
inline std::optional<std::size_t> find_wide_field(ByteSpan extra, std::int64_t values) {
  const std::size_t needed = std::size_t{8} * std::popcount(static_cast<std::uint64_t>(values));
  for (std::size_t at = 4; at <= extra.size(); at += 4 + load_le(&extra[at - 2], 2)) {
    if (load_le(&extra[at - 4], 2) != 1) continue;
    const std::size_t room = std::min<std::size_t>(load_le(&extra[at - 2], 2), extra.size() - at);
    return room >= needed ? std::optional(at) : std::nullopt;
  }
  return std::nullopt;
}

/// A descriptor's sizes take 8 bytes if the local header has a ZIP64 field, or if one needs them.
inline std::size_t descriptor_width(ByteSpan local_extra, std::uint64_t larger_size) {
  return find_wide_field(local_extra, 0) || larger_size > marker_of(4) ? 8 : 4;
}

}  // namespace tor::zip
