#pragma once

#include <vector>

#include "codec/formats/pakd/header.hpp"

/// An archive has no directory, so its files are found by their content.
namespace tor::pspbin {

/// The file table can start a file at any sector, but the stock one uses only every sixteenth.
inline constexpr std::size_t sector_size = 0x800;
inline constexpr std::size_t stock_alignment = 0x8000;

inline std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
  return (value + step - 1) / step * step;
}

/// One pack with the zeros after it, or all that lies between two packs.
struct Place {
  std::size_t offset = 0;
  std::size_t room = 0;
  bool is_pack = false;
};

/// The size that a pakd's header gives. Nothing if `bytes` do not start with such a header.
std::optional<std::uint64_t> stated_pack_size(const pakd::Header& pack, ByteSpan bytes);

/// Places that cover the archive, in order.
std::vector<Place> find_places(const pakd::Header& pack, ByteSpan archive);

}  // namespace tor::pspbin
