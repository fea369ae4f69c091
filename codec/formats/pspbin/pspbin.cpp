#include "codec/base/text.hpp"
#include "codec/core/decoder.hpp"
#include "codec/core/encoder.hpp"
#include "codec/core/probe.hpp"
#include "codec/formats/pspbin/places.hpp"

namespace tor::pspbin {

namespace rule {
constexpr Rule no_pack = "pspbin.no_pack";
}

const FormatInfo& info();

namespace {

/// Whether it is a file of its own with a name like 0384.BIN. An entry inherits its file's name.
bool has_archive_name(const Candidate& candidate) {
  if (candidate.outer != nullptr && candidate.outer->name == candidate.name) return false;
  const std::string name = lower(candidate.name.substr(candidate.name.rfind('/') + 1));
  return name.size() == 8 && name.ends_with(".bin") &&
         name.find_first_not_of("0123456789abcdef") == 4;
}

struct Gaps : NamedFields {
  RecordField padding = field("padding", {"raw[]", "varies", "after each file but the last"});
};

class PspBin final : public Format {
 public:
  explicit PspBin(const Spec& spec)
      : Format(pspbin::info()),
        pack_(pakd::Header::of(spec)),
        gaps_(named_fields<Gaps>(spec, "pspbin", "Files")),
        files_(
            add_schema({.name = "pspbin",
                        .file = "files",
                        .columns = {Column::position("index"), Column::unsigned_bits("offset", 32),
                                    Column::position("size")},
                        .entry_columns = {number}})) {}

  Match recognise(const Candidate& candidate) const override {
    if (candidate.parent == this) return Match::no;
    const bool named = has_archive_name(candidate);
    const std::optional<std::uint64_t> first = stated_pack_size(pack_, candidate.prefix);
    if (!named && (!first || *first >= candidate.size)) return Match::no;
    const auto packs =
        std::ranges::count(find_places(pack_, candidate.prefix), true, &Place::is_pack);
    // A pack with a few more bytes is only a pack, and with no pack nothing would be verified.
    const bool holds_more = !first || candidate.size > round_up(*first, stock_alignment);
    return packs > 1 || (named && packs == 1 && holds_more) ? Match::by_content : Match::no;
  }

  std::size_t decode(Decoder& in) const override {
    const std::vector<Place> places = find_places(pack_, in.all());
    if (std::ranges::none_of(places, &Place::is_pack)) {
      Decoder::refuse(
          0, "file", rule::no_pack,
          fmt::format("expected a pakd at a multiple of {:#x}, found none", stock_alignment));
    }
    in.plan(places.size());
    Table& files = in.add_table(files_);
    for (std::size_t index = 0; index < places.size(); ++index) {
      const Place& place = places[index];
      const InnerResult inner =
          in.decode_inner({.bytes = in.rest().first(place.room),
                           .index = index,
                           .parent_pads = true,
                           .format = place.is_pack ? "" : raw_format().name()});
      files.add_row({static_cast<Cell>(index), static_cast<Cell>(place.offset),
                     static_cast<Cell>(inner.length)});
      in.inner("file", inner.length);
      const std::size_t spare = place.room - inner.length;
      in.padding(gaps_.padding.name, spare, index + 1 < places.size() ? spare : 0, inner.length,
                 index);
    }
    return in.offset();
  }

  void encode(Encoder& out) const override {
    const Table& files = out.table(files_);
    for (std::size_t index = 0; index < files.size(); ++index) {
      const EncodedInner& file = out.member(files, index, number);
      const ByteSpan bytes = file.bytes;
      if (index == 0 && files[0][offset] != 0) {
        files.reject(0, "offset", fmt::format("expected 0, found {}", files[0][offset]));
      }
      const std::size_t spare = index + 1 < files.size() ? spare_after(files, index, bytes) : 0;
      if (const std::optional<Cell> was = files[index].get(size);
          was && *was != std::ssize(bytes)) {
        out.report_risk(
            "pspbin.stale_size",
            fmt::format("#{} had {} bytes and now has {}; set its size in the game's file table",
                        index, *was, bytes.size()));
      }
      out.embed(bytes);
      out.padding(gaps_.padding.name, spare, bytes.size(), file.index.value_or(0),
                  /*step=*/index + 1 < files.size() ? 0 : 1);
    }
  }

  std::optional<Bytes> probe(Rule /*broken*/, const Node& node) const override {
    return cut_to(node, pack_.magic.size - 1);
  }

 private:
  static constexpr std::size_t number = 0;
  static constexpr std::size_t offset = 1;
  static constexpr std::size_t size = 2;

  /// Files never move, because the game's file table says where they start.
  static std::size_t spare_after(const Table& files, std::size_t index, ByteSpan bytes) {
    const Cell next = files[index + 1][offset];
    const Cell room = next - files[index][offset];
    if (room <= 0 || next % sector_size != 0) {
      files.reject(index + 1, "offset",
                   fmt::format("expected a multiple of {} above {}, found {}", sector_size,
                               files[index][offset], next));
    }
    if (std::ssize(bytes) > room) {
      files.reject(index, "size",
                   fmt::format("#{} has outgrown its place: expected at most the {} bytes before "
                               "the next file, found {}",
                               index, room, bytes.size()));
    }
    return room - bytes.size();
  }

  pakd::Header pack_;
  Gaps gaps_;
  const Schema& files_;
};

}  // namespace

const FormatInfo& info() {
  static const FormatInfo info{.name = "pspbin",
                               .rules = {rule::no_pack},
                               .truncated = rule::no_pack,
                               .holds = "*",
                               .other_pages = {"pakd"},
                               .load = load_format<PspBin>};
  return info;
}

}  // namespace tor::pspbin
