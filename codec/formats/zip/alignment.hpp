#pragma once

#include "codec/formats/zip/zip64.hpp"

/// The extra fields by which a local header asks that its data start at a multiple of some number:
/// Android's, and that of APPNOTE 4.6.11. Each holds that number as a u16, and then padding.
namespace tor::zip {

struct AlignmentField {
  std::size_t multiple = 1;
  std::size_t start = 0;  ///< Of its padding, within the extra bytes.
  std::size_t padding = 0;

  /// The fewest bytes of padding, if the data would start at `offset` with none.
  std::size_t stock_padding(std::uint64_t offset) const {
    return (multiple - offset % multiple) % multiple;
  }

  /// The extra bytes with other padding.
  Bytes with_padding(ByteSpan extra, ByteSpan other) const {
    Bytes result(extra.first(start - 4));
    store_le(result.extend(2), 2, 2 + other.size());
    result.append(extra.subspan(start - 2, 2));
    result.append(other);
    result.append(extra.subspan(start + padding));
    return result;
  }
};

inline std::optional<AlignmentField> find_alignment_field(ByteSpan extra) {
  constexpr std::uint64_t android = 0xD935;
  constexpr std::uint64_t appnote = 0xA11E;
  for (std::size_t at = 4; at + 2 <= extra.size(); at += 4 + load_le(&extra[at - 2], 2)) {
    const std::uint64_t id = load_le(&extra[at - 4], 2);
    const std::size_t size = load_le(&extra[at - 2], 2);
    if ((id != android && id != appnote) || size < 2 || size > extra.size() - at) continue;
    // The top bit of APPNOTE's says whether the method may change.
    const std::size_t multiple = load_le(&extra[at], 2) & (id == appnote ? 0x7FFF : 0xFFFF);
    if (multiple > 1) return AlignmentField{multiple, at + 2, size - 2};
  }
  return std::nullopt;
}

/// Whether they end in zeros that belong to no field. zipalign pads so, and declares nothing.
inline bool has_bare_padding(ByteSpan extra) {
  std::size_t at = 0;
  while (at + 4 <= extra.size() && load_le(&extra[at], 4) != 0)
    at += 4 + load_le(&extra[at + 2], 2);
  return at < extra.size() && all_zero(extra.subspan(at));
}

}  // namespace tor::zip
