#include "codec/formats/theron/edition.hpp"

#include <set>

#include "codec/base/text.hpp"
#include "codec/formats/theron/theron.hpp"

namespace tor::theron {
namespace {

/// The raw track around this user data, if there is one. Its bytes are what people hash.
const Candidate* raw_track(const Candidate& candidate) {
  const bool in_track = candidate.parent != nullptr && candidate.parent->info().images_entry;
  return in_track ? candidate.outer : nullptr;
}

const Image* published_image(const Layout& layout, const Candidate& candidate) {
  for (const Candidate* file : {raw_track(candidate), &candidate}) {
    std::optional<std::string> md5;
    for (const Image& image : layout.images) {
      if (file == nullptr || file->size != image.size) continue;
      if (!md5) md5 = file->digest("md5");
      if (*md5 == image.md5) return &image;
    }
  }
  return nullptr;
}

/// The data has no magic number. This stands in for one: the first dungeon's maps have possible
/// sizes that fit their room, and it has some records but no impossible count of them.
bool header_at(const Layout& layout, const Dungeon& first, ByteSpan bytes, std::size_t pregap) {
  const auto counts = std::ranges::find_if(layout.map_arrays, &MapArray::follows_counts);
  const std::size_t counts_at = first.maps * layout.map_header.fields()[counts->first_field].offset;
  const std::size_t start = pregap * sector_size + first.header;
  if (bytes.size() < start + counts_at + 2 * category_count) return false;
  const std::uint8_t* header = &bytes[start];
  const auto possible = [](std::uint8_t side) { return side >= 1 && side <= longest_side; };
  if (!std::all_of(header, header + 2 * first.maps, possible)) return false;
  std::size_t tiles = 0;
  for (std::size_t map = 0; map < first.maps; ++map) {
    tiles += std::size_t{header[map]} * header[first.maps + map];
  }
  std::uint64_t largest = 0;
  for (std::size_t number = 0; number < category_count; ++number) {
    if (!layout.categories.at(number).record) continue;
    largest = std::max(largest, load_le(header + counts_at + 2 * number, 2));
  }
  return tiles <= first.refs - first.tiles && largest > 0 && largest <= most_records;
}

/// Dumps of one edition differ in their pregap: none, just its two seconds of Mode 1, or that of a
/// published image.
std::set<std::size_t> known_pregaps(const Layout& layout) {
  std::set<std::size_t> pregaps{0, 150};
  for (const Image& image : layout.images) pregaps.insert(image.pregap);
  return pregaps;
}

std::optional<std::size_t> find_pregap(const Layout& layout, const Dungeon& first, ByteSpan bytes) {
  for (const std::size_t pregap : known_pregaps(layout)) {
    if (header_at(layout, first, bytes, pregap)) return pregap;
  }
  return std::nullopt;
}

/// Empty if it looks like none.
std::string_view apparent_edition(const Layout& layout, ByteSpan bytes) {
  for (const auto& [name, dungeons] : layout.editions) {
    if (find_pregap(layout, dungeons.front(), bytes)) return name;
  }
  return {};
}

std::size_t unauthenticated_pregap(const Layout& layout, const Decoder& in,
                                   std::string_view edition) {
  const Dungeon& first = layout.editions.find(edition)->second.front();
  std::optional<std::uint64_t> pregap = parse_number(in.candidate().setting("pregap"));
  if (!pregap) pregap = find_pregap(layout, first, in.all());
  if (pregap && *pregap <= in.remaining() / sector_size &&
      header_at(layout, first, in.all(), *pregap)) {
    return *pregap;
  }
  const std::string_view other = apparent_edition(layout, in.all());
  std::vector<std::string> tried;
  for (const std::size_t known : known_pregaps(layout)) tried.push_back(std::to_string(known));
  Reader::refuse(
      std::min(first.header, in.remaining()), "header", rule::edition,
      fmt::format(
          "expected the {} edition's first map header after a pregap of {} sectors, found {}",
          edition, join(tried, " or "),
          other.empty() || other == edition
              ? "none"
              : fmt::format("that of the other; try --edition {}", other)));
}

}  // namespace

bool could_be_disc(const Layout& layout, const Candidate& candidate) {
  if (!candidate.setting("edition").empty()) {
    // The wrong edition, or damage to a track of just the right size, is refused and not skipped.
    const Candidate* raw = raw_track(candidate);
    if (!apparent_edition(layout, candidate.prefix).empty() ||
        (raw != nullptr && std::ranges::count(layout.images, raw->size, &Image::size) > 0)) {
      return true;
    }
  }
  return published_image(layout, candidate) != nullptr;
}

Placement settle_edition(const Layout& layout, Decoder& in) {
  const Image* image = published_image(layout, in.candidate());
  const std::string_view edition =
      image != nullptr ? image->edition : in.candidate().setting("edition");
  if (!layout.editions.contains(edition)) {
    Reader::refuse(0, "header", rule::edition,
                   "expected a published hash, or --edition us or jp, found neither");
  }
  const std::size_t pregap =
      image != nullptr ? image->pregap : unauthenticated_pregap(layout, in, edition);
  in.settle("edition", edition);
  in.settle("pregap", std::to_string(pregap));
  if (image != nullptr) {
    in.identify(image->identity);
    in.mark(*image->row);
    in.remark("authenticated", fmt::format("authenticated as {} by its MD5", image->identity));
  } else {
    in.remark("unauthenticated",
              fmt::format("unauthenticated: it has no published hash, and was read as the {} "
                          "edition with {} of pregap",
                          edition, counted(pregap, "sector")));
  }
  return {&layout.editions.find(edition)->second, pregap * sector_size};
}

}  // namespace tor::theron
