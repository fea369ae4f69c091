#include "codec/core/encoder.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "codec/formats/cdtrack/cdtrack.hpp"

namespace tor::cdtrack {
namespace {

constexpr std::size_t address_size = 3;

void check_runs(const Table& runs, std::size_t data_bytes) {
  std::uint64_t total = 0;
  for (std::size_t row = 0; row < runs.size(); ++row) {
    const ConstRow run = runs[row];
    const bool addressed = run[column::kind] == kind::mode1;
    if (addressed == run.is_null(column::lba)) {
      runs.reject(row, "lba",
                  addressed ? "expected the first address of a mode1 run, found null"
                            : "expected null, found an address: only a mode1 run has one");
    }
    if (addressed && run[column::lba] + run[column::sectors] - 1 > greatest_lba) {
      runs.reject(row, "lba",
                  fmt::format("expected the run to end by LBA {}, found {}", greatest_lba,
                              run[column::lba] + run[column::sectors] - 1));
    }
    total += run[column::sectors];
  }
  if (total * data_size != data_bytes) {
    throw RowError{.table = runs.schema().name,
                   .field = "sectors",
                   .message = fmt::format("expected {} bytes of user data for {}, found {}",
                                          total * data_size, counted(total, "sector"), data_bytes)};
  }
}

ByteSpan part_if_kept(const Encoder& out, std::string_view part) {
  return out.carries(part) ? out.carried(part) : ByteSpan();
}

/// Puts the wrong checks back, except in sectors whose content has changed.
void restore_damage(Encoder& out) {
  ByteSpan records = part_if_kept(out, damaged_part);
  if (records.size() % damage_size != 0) {
    throw RowError{
        .message = fmt::format(
            "expected the carried bytes \"{}\" to be records of {} bytes, found {} bytes",
            damaged_part, damage_size, records.size())};
  }
  std::size_t mended = 0;
  for (; !records.empty(); records = records.subspan(damage_size)) {
    const std::size_t checks = load_le(records.data(), 4) * sector_size + checks_offset;
    if (checks < out.size() && load_le(&out.buffer()[checks], 4) == load_le(&records[4], 4)) {
      std::ranges::copy(records.subspan(8, checks_size), &out.buffer()[checks]);
      out.recount(Use::carried, checks_size);
    } else {
      ++mended;
    }
  }
  if (mended > 0) {
    out.warn(fmt::format("{} changed, and got a correct EDC and ECC",
                         counted(mended, "damaged sector")));
  }
}

}  // namespace

void CdTrack::encode(Encoder& out) const {
  const Table& runs = out.table(runs_);
  const ByteSpan data = out.payload();
  check_runs(runs, data.size());
  ByteSpan frames = part_if_kept(out, irregular_part);
  out.buffer().reserve(data.size() / data_size * sector_size);
  std::size_t number = 0;
  std::size_t unchecked_edits = 0;
  for (std::size_t row = 0; row < runs.size(); ++row) {
    const ConstRow run = runs[row];
    for (Cell step = 0; step < run[column::sectors]; ++step, ++number) {
      const ByteSpan user_data = data.subspan(number * data_size, data_size);
      if (run[column::kind] == kind::mode1) {
        std::uint8_t* const sector = out.buffer().extend(sector_size);
        std::ranges::copy(user_data, sector + header_size);
        frame_mode1(sector, run[column::lba] + step);
        const std::size_t from_cell = step == 0 ? address_size : 0;
        out.count({.typed = from_cell, .derived = header_size + checks_size - from_cell});
      } else if (run[column::kind] == kind::zero) {
        if (!all_zero(user_data)) {
          runs.reject(row, "kind",
                      fmt::format("expected only zeros in the zero sector {}, found user data; "
                                  "make it part of a mode1 run",
                                  number));
        }
        // Nothing checks a frame of zeros, so it proves no more than a kept one.
        out.buffer().append(sector_size, 0);
        out.count(Use::carried, header_size + checks_size);
      } else {
        if (frames.size() < irregular_size) {
          runs.reject(row, "kind",
                      fmt::format("expected carried bytes for the irregular sector {}, found none",
                                  number));
        }
        out.bytes(frames.first(header_size), Use::carried);
        out.bytes(user_data);
        out.bytes(frames.subspan(header_size, checks_size), Use::carried);
        if (load_le(&frames[irregular_size - 4], 4) != edc(user_data)) ++unchecked_edits;
        frames = frames.subspan(irregular_size);
      }
    }
  }
  if (unchecked_edits > 0) {
    out.report_risk("cdtrack.stale_checks",
                    fmt::format("{} changed, but got no EDC or ECC; only a mode1 run has those",
                                counted(unchecked_edits, "irregular sector")));
  }
  out.count_inner(data.size());
  restore_damage(out);
}

}  // namespace tor::cdtrack
