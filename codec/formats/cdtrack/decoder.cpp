#include "codec/core/decoder.hpp"

#include <array>

#include "codec/base/text.hpp"
#include "codec/core/writer.hpp"
#include "codec/formats/cdtrack/cdtrack.hpp"

namespace tor::cdtrack {
namespace {

class TrackReader {
 public:
  TrackReader(Decoder& in, const SectorFields& fields, Table& runs)
      : in_(in), fields_(fields), runs_(runs) {}

  void read() {
    const std::size_t sectors = in_.remaining() / sector_size;
    data_.reserve(sectors * data_size);
    for (; number_ < sectors; ++number_) {
      const ByteSpan sector = in_.rest().first(sector_size);
      data_.append(sector.subspan(header_size, data_size));
      if (const auto lba = mode1_lba(sector.data())) {
        read_mode1(sector, *lba);
      } else {
        read_other(all_zero(sector) ? kind::zero : kind::irregular);
      }
    }
    keep(irregular_part, irregular_.buffer());
    keep(damaged_part, damage_.buffer());
    remark("zero_sectors", counts_[kind::zero], "zero sector");
    remark("irregular_sectors", counts_[kind::irregular], "irregular sector");
    remark("damaged_sectors", damaged_, "damaged sector", " with the wrong EDC or ECC");
  }

  Bytes take_data() { return std::move(data_); }

 private:
  /// Returns the run that the sector is now part of.
  MutableRow add_to_run(Cell sector_kind, std::optional<Cell> lba) {
    ++counts_.at(sector_kind);
    const ConstRow last = runs_.empty() ? ConstRow() : runs_[runs_.size() - 1];
    if (runs_.empty() || last[column::kind] != sector_kind ||
        (lba && *lba != last[column::lba] + last[column::sectors])) {
      runs_.add_row({static_cast<Cell>(number_), sector_kind, 0, lba, 0});
    }
    const MutableRow run = runs_[runs_.size() - 1];
    run[column::sectors] += 1;
    return run;
  }

  void read_mode1(ByteSpan sector, Cell lba) {
    const MutableRow run = add_to_run(kind::mode1, lba);
    const bool starts_run = run[column::sectors] == 1;
    in_.under("Sector");
    fields_.sync.read_bytes(in_, Use::derived);
    fields_.address.read_bytes(in_, starts_run ? Use::typed : Use::derived);
    if (starts_run) in_.held_in(runs_.schema(), runs_.size() - 1, column::lba);
    fields_.mode.read(in_, Use::derived);
    in_.mark("Sector", fields_.user_data.name);
    in_.inner(fields_.user_data.name, fields_.user_data.size);

    std::array<std::uint8_t, sector_size> fresh;
    std::ranges::copy(sector, fresh.begin());
    frame_mode1(fresh.data(), lba);
    const bool sound = same_bytes(sector, fresh);
    if (!sound) {
      ++damaged_;
      run[column::damaged] += 1;
      damage_.u32("sector", number_);
      damage_.bytes(ByteSpan(fresh).subspan(checks_offset, 4));
      damage_.bytes(sector.subspan(checks_offset));
    }
    const Use use = sound ? Use::derived : Use::carried;
    fields_.edc.read(in_, use);
    fields_.reserved.read_bytes(in_, use);
    fields_.parity_p.read_bytes(in_, use);
    fields_.parity_q.read_bytes(in_, use);
  }

  void read_other(Cell sector_kind) {
    add_to_run(sector_kind, std::nullopt);
    const std::string_view field = sector_kind == kind::zero ? "zero_sector" : "irregular_sector";
    in_.under({});
    const ByteSpan before = in_.bytes(field, header_size, Use::carried);
    const ByteSpan data = in_.inner("user_data", data_size);
    const ByteSpan after = in_.bytes(field, checks_size, Use::carried);
    if (sector_kind == kind::zero) return;
    irregular_.bytes(before);
    irregular_.bytes(after);
    irregular_.u32("edc", edc(data));
  }

  void keep(std::string_view part, Bytes& bytes) {
    if (!bytes.empty()) in_.keep(part, in_.own(std::move(bytes)));
  }

  void remark(std::string name, std::size_t count, std::string_view what,
              std::string_view detail = {}) {
    if (count == 0) return;
    in_.remark(std::move(name),
               fmt::format("{} of {} carried{}", counted(count, what), number_, detail));
  }

  Decoder& in_;
  const SectorFields& fields_;
  Table& runs_;
  std::size_t number_ = 0;
  std::array<std::size_t, 3> counts_{};
  std::size_t damaged_ = 0;
  Bytes data_;
  Writer irregular_;
  Writer damage_;
};

}  // namespace

std::size_t CdTrack::decode(Decoder& in) const {
  const std::size_t excess = in.remaining() % sector_size;
  if (excess != 0) {
    Reader::refuse(in.remaining() - excess, "sector", rule::truncated,
                   fmt::format("expected a sector of {} bytes, found {} before the end",
                               sector_size, counted(excess, "byte")));
  }
  if (!holds_mode1_sector(in.all())) {
    Reader::refuse(0, "sync", rule::sync,
                   fmt::format("expected a sync, an address and mode 1 in some sector, found {} "
                               "without them",
                               counted(in.remaining() / sector_size, "sector")));
  }
  TrackReader track(in, fields_, in.add_table(runs_));
  track.read();
  const bool unknown = in.decode_inner({in.own(track.take_data())}).unknown;
  if (unknown && in.candidate().only_format.empty()) {
    in.remark("unknown_content",
              fmt::format("the user data is carried: it matches no published hash, and {}",
                          in.candidate().setting("edition").empty()
                              ? "no --edition was given"
                              : "the edition's first map header was not found"));
  }
  return in.offset();
}

}  // namespace tor::cdtrack
