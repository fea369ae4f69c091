#pragma once

#include "harness/jobs/survey/hypothesis.hpp"

namespace tor::survey {

/// Records that each hold the offset of a piece, in ascending order.
struct OffsetTable final : Hypothesis {
  /// Where one entry has it.
  struct Place {
    std::uint64_t start = 0;
    std::uint64_t count = 0;  ///< Of pieces.
    std::uint64_t end = 0;
  };

  std::optional<Word> count;    ///< Without one, the first offset is where the table ends.
  std::optional<Word> pointer;  ///< Gives its start. Without one, the next three do.
  std::size_t header_size = 0;
  std::size_t lead = 0;       ///< The size of an item of an array before it, of the same count.
  std::size_t alignment = 1;  ///< Of its start.
  std::size_t record_size = 0;
  Word offset;                  ///< In each record.
  bool has_end = false;         ///< One more offset gives the end of the last piece.
  bool from_table_end = false;  ///< And not from the start of the entry.

  /// Nothing if it does not fit in the entry.
  std::optional<Place> place_in(const Specimen& specimen) const;

  /// From the start of the entry. Nothing if that record was not read.
  std::optional<std::uint64_t> piece_start(const Specimen& specimen, const Place& place,
                                           std::uint64_t index) const;

  /// The length of what comes before it, and before any array that leads it.
  Term header() const { return {header_size, pointer}; }

  std::vector<Word> words() const;

  /// Looks at about `most` offsets, evenly spread.
  bool ascends(const Specimen& specimen, std::uint64_t most) const;
  bool holds(const Specimen& specimen) const override { return ascends(specimen, UINT64_MAX); }
  Json describe() const override;
};

/// In the order of the entry.
std::vector<OffsetTable> propose_offset_tables(const Specimens& specimens,
                                               const std::vector<HeaderWord>& words);

}  // namespace tor::survey
