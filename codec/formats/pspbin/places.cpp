#include "codec/formats/pspbin/places.hpp"

#include <algorithm>

#include "codec/core/registry.hpp"

namespace tor::pspbin {

std::optional<std::uint64_t> stated_pack_size(const pakd::Header& pack, ByteSpan bytes) {
  if (bytes.size() < pack.size() || !starts_with(bytes, pack.magic.constant)) return std::nullopt;
  const std::uint64_t end_field = pack.end_at(pack.count.load_from(bytes));
  if (end_field + pack.end.size > bytes.size()) return std::nullopt;
  const std::uint64_t size = pack.end.load(&bytes[end_field]);
  return size >= end_field + pack.end.size ? std::optional(size) : std::nullopt;
}

std::vector<const Format*> formats_with_magic(const Registry& registry) {
  std::vector<const Format*> formats;
  for (const auto& format : registry.formats()) {
    const FormatInfo& details = format->info();
    // Only this game's formats live in packs, and it wraps them in these two.
    const bool is_of_game =
        details.padded_to != 0 || details.name == "zip" || details.name == "mlz0";
    if (is_of_game && !details.weak_magic && registry.spec().is_built_in(details.name))
      formats.push_back(format.get());
  }
  return formats;
}

const Format* FileFinder::format_at(std::size_t offset) const {
  const ByteSpan rest = archive_.subspan(offset);
  const Settings none;
  const Candidate file{.size = rest.size(),
                       .prefix = rest.first(std::min(rest.size(), sector_size)),
                       .settings = &none,
                       .registry = &registry_};
  const auto found = std::ranges::find_if(
      formats_, [&](const Format* format) { return format->recognise(file) == Match::by_content; });
  return found == formats_.end() ? nullptr : *found;
}

/// Inside data of unknown size only the stock alignment counts, since a file may hold others.
std::size_t FileFinder::next_known(std::size_t after) const {
  std::size_t at = round_up(after + 1, stock_alignment);
  while (at < archive_.size() && format_at(at) == nullptr) at += stock_alignment;
  return std::min(at, archive_.size());
}

std::size_t FileFinder::next_file(std::size_t end) const {
  for (std::size_t at = round_up(end, sector_size); at < archive_.size(); at += sector_size) {
    if (all_zero(archive_.subspan(at, std::min(sector_size, archive_.size() - at)))) continue;
    if (format_at(at) != nullptr) return at;
    // A file of unknown format may start with zeros, which are then not the last one's to grow
    // into.
    return std::min<std::size_t>(at, round_up(end, stock_alignment));
  }
  return archive_.size();
}

Place FileFinder::place_at(std::size_t offset) const {
  const std::optional<std::uint64_t> size = stated_pack_size(pack_, archive_.subspan(offset));
  const bool fits = size && *size <= archive_.size() - offset;
  return {(fits ? next_file(offset + *size) : next_known(offset)) - offset, format_at(offset)};
}

std::size_t FileFinder::count_known() const {
  std::size_t count = 0;
  for (std::size_t at = 0; at < archive_.size();) {
    const Place place = place_at(at);
    count += place.format != nullptr ? 1 : 0;
    at += place.room;
  }
  return count;
}

}  // namespace tor::pspbin
