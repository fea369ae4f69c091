#pragma once

#include "codec/base/bytes.hpp"

/// The Mode 1 sector of ECMA-130.
namespace tor::cdtrack {

inline constexpr std::size_t sector_size = 2352;
inline constexpr std::string_view sync_bytes{"\0\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\xFF\0", 12};
inline constexpr std::size_t sync_size = sync_bytes.size();
inline constexpr std::size_t header_size = 16;
inline constexpr std::size_t data_size = 2048;
inline constexpr std::size_t checks_offset = header_size + data_size;
inline constexpr std::size_t checks_size = sector_size - checks_offset;

/// The addresses 00:00:00 and 99:59:74.
inline constexpr std::int64_t least_lba = -150;
inline constexpr std::int64_t greatest_lba = 100 * 60 * 75 - 151;

std::uint32_t edc(ByteSpan bytes);

/// Nothing unless the sector starts with the sync, a well-formed address and mode 1.
std::optional<std::int64_t> mode1_lba(const std::uint8_t* sector);

/// Writes the header, EDC and ECC around the user data that `sector` already holds.
void frame_mode1(std::uint8_t* sector, std::int64_t lba);

}  // namespace tor::cdtrack
