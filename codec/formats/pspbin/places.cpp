#include "codec/formats/pspbin/places.hpp"

#include <algorithm>

namespace tor::pspbin {
namespace {

bool starts_pack(const pakd::Header& pack, ByteSpan archive, std::size_t offset) {
  return starts_with(archive.subspan(offset), pack.magic.constant);
}

/// Inside unknown data only the stock alignment counts, since a file may hold a pack of its own.
std::size_t next_stock_pack(const pakd::Header& pack, ByteSpan archive, std::size_t after) {
  std::size_t at = round_up(after + 1, stock_alignment);
  while (at < archive.size() && !starts_pack(pack, archive, at)) at += stock_alignment;
  return std::min(at, archive.size());
}

/// Where the file after a pack that ends at `end` starts.
std::size_t next_file(const pakd::Header& pack, ByteSpan archive, std::size_t end) {
  for (std::size_t at = round_up(end, sector_size); at < archive.size(); at += sector_size) {
    if (starts_pack(pack, archive, at)) return at;
    if (all_zero(archive.subspan(at, std::min(sector_size, archive.size() - at)))) continue;
    // A file of unknown format may start with zeros, which are then not the pack's to grow into.
    return std::min<std::size_t>(at, round_up(end, stock_alignment));
  }
  return archive.size();
}

}  // namespace

std::optional<std::uint64_t> stated_pack_size(const pakd::Header& pack, ByteSpan bytes) {
  if (bytes.size() < pack.size() || !starts_pack(pack, bytes, 0)) return std::nullopt;
  const std::uint64_t end_field = pack.end_at(pack.count.load_from(bytes));
  if (end_field + pack.end.size > bytes.size()) return std::nullopt;
  const std::uint64_t size = pack.end.load(&bytes[end_field]);
  return size >= end_field + pack.end.size ? std::optional(size) : std::nullopt;
}

std::vector<Place> find_places(const pakd::Header& pack, ByteSpan archive) {
  std::vector<Place> places;
  for (std::size_t at = 0, next = 0; at < archive.size(); at = next) {
    const std::optional<std::uint64_t> size = stated_pack_size(pack, archive.subspan(at));
    const bool fits = size && *size <= archive.size() - at;
    next = fits ? next_file(pack, archive, at + *size) : next_stock_pack(pack, archive, at);
    places.push_back({at, next - at, starts_pack(pack, archive, at)});
  }
  return places;
}

}  // namespace tor::pspbin
