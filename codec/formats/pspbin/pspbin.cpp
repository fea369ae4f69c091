#include "codec/base/text.hpp"
#include "codec/core/decoder.hpp"
#include "codec/core/encoder.hpp"
#include "codec/core/probe.hpp"
#include "codec/core/registry.hpp"
#include "codec/formats/pspbin/places.hpp"
#include "codec/formats/zip/records.hpp"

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

/// Whether its end record counts from its first byte.
bool is_one_zip(const Candidate& file) {
  const std::size_t at = as_text(file.suffix).rfind(zip::end_magic);
  if (at == std::string_view::npos || file.suffix.size() - at < 20) return false;
  const std::uint64_t directory_end =
      load_le(&file.suffix[at + 12], 4) + load_le(&file.suffix[at + 16], 4);
  return directory_end == file.size - file.suffix.size() + at;
}

/// The formats besides pakd that its files had. The check of a built archive looks for no others,
/// so that it finds the entries which the rows have.
constexpr std::string_view holds_setting = "holds";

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
    const Registry& registry = *candidate.registry;
    const FileFinder finder(pack_, registry,
                            named ? formats_with_magic(registry) : packs_only(registry),
                            candidate.prefix);
    const std::size_t known = finder.count_known();
    if (known == 0 || (!first && is_one_zip(candidate))) return Match::no;
    if (known > 1) return Match::by_content;
    // A file with a few more bytes is only that file. A ZIP's end may lie past the prefix.
    const Format* start = finder.place_at(0).format;
    const bool holds_more = first
                                ? candidate.size > round_up(*first, stock_alignment)
                                : start == nullptr || start->name() == "pakd" ||
                                      (start->name() == "zip" && candidate.size > stock_alignment);
    return named && holds_more ? Match::by_content : Match::no;
  }

  std::size_t decode(Decoder& in) const override {
    const FileFinder finder(pack_, *in.candidate().registry, formats_to_find(in), in.all());
    if (finder.count_known() == 0) {
      Decoder::refuse(0, "file", rule::no_pack,
                      fmt::format("expected a pakd or another known file at a multiple of {:#x}, "
                                  "found none",
                                  stock_alignment));
    }
    Table& files = in.add_table(files_);
    std::set<std::string> held;
    for (std::size_t index = 0; in.remaining() > 0; ++index) {
      const std::size_t start = in.offset();
      const Place place = finder.place_at(start);
      in.plan(1);
      const InnerResult inner =
          in.decode_inner({.bytes = in.rest().first(place.room),
                           .index = index,
                           .parent_pads = true,
                           .format = place.format != nullptr ? "" : raw_format().name()});
      files.add_row(
          {static_cast<Cell>(index), static_cast<Cell>(start), static_cast<Cell>(inner.length)});
      in.inner("file", inner.length);
      std::size_t spare = place.room - inner.length;
      if (place.format != nullptr && place.format->name() != "pakd") {
        held.emplace(place.format->name());
        // Its end is known only now, and a file of unknown format may follow it.
        spare = std::min(spare, finder.next_file(in.offset()) - in.offset());
      }
      in.padding(gaps_.padding.name, spare, spare < in.remaining() ? spare : 0, inner.length,
                 index);
    }
    if (!held.empty()) in.settle(holds_setting, join({held.begin(), held.end()}, ","));
    return in.offset();
  }

  void encode(Encoder& out) const override {
    const Table& files = out.table(files_);
    for (std::size_t index = 0; index < files.size(); ++index) {
      const EncodedInner& file = out.member(files, index, number);
      const RopeView bytes = file.bytes;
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

  static std::vector<const Format*> packs_only(const Registry& registry) {
    std::vector<const Format*> formats = formats_with_magic(registry);
    std::erase_if(formats, [](const Format* format) { return format->name() != "pakd"; });
    return formats;
  }

  static std::vector<const Format*> formats_to_find(const Decoder& in) {
    const Candidate& archive = in.candidate();
    std::vector<const Format*> formats = formats_with_magic(*archive.registry);
    const std::vector<std::string_view> held = split(archive.setting(holds_setting), ',');
    const bool is_new_reading =
        !in.guided() || (held.empty() && archive.setting(as_setting) == "pspbin");
    std::erase_if(formats, [&](const Format* format) {
      return !is_new_reading && format->name() != "pakd" &&
             std::ranges::count(held, format->name()) == 0;
    });
    return formats;
  }

  /// Files never move, because the game's file table says where they start.
  static std::size_t spare_after(const Table& files, std::size_t index, RopeView bytes) {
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
