#pragma once

#include <vector>

#include "codec/core/format.hpp"
#include "codec/formats/pakd/header.hpp"

/// An archive has no directory, so its files are found by their content.
namespace tor::pspbin {

/// The file table can start a file at any sector, but the stock one uses only every sixteenth.
inline constexpr std::size_t sector_size = 0x800;
inline constexpr std::size_t stock_alignment = 0x8000;

inline std::uint64_t round_up(std::uint64_t value, std::uint64_t step) {
  return (value + step - 1) / step * step;
}

/// One file with the zeros after it, or all that lies between two files of known formats.
struct Place {
  std::size_t room = 0;
  const Format* format = nullptr;  ///< Null if it is unknown.
};

/// The size that a pakd's header gives. Nothing if `bytes` do not start with such a header.
std::optional<std::uint64_t> stated_pack_size(const pakd::Header& pack, ByteSpan bytes);

/// The game's formats whose magic is enough to show that a file starts there.
std::vector<const Format*> formats_with_magic(const Registry& registry);

/// Finds the files of these formats in an archive, or in its first bytes.
class FileFinder {
 public:
  FileFinder(const pakd::Header& pack, const Registry& registry, std::vector<const Format*> formats,
             ByteSpan archive)
      : pack_(pack), registry_(registry), formats_(std::move(formats)), archive_(archive) {}

  /// Only a pack states its size, so the room of any other file reaches to the next known one.
  Place place_at(std::size_t offset) const;

  /// Where the file after one that ends at `end` starts.
  std::size_t next_file(std::size_t end) const;

  std::size_t count_known() const;

 private:
  const Format* format_at(std::size_t offset) const;
  std::size_t next_known(std::size_t after) const;

  const pakd::Header& pack_;
  const Registry& registry_;
  std::vector<const Format*> formats_;
  ByteSpan archive_;
};

}  // namespace tor::pspbin
