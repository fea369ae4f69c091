#pragma once

#include "harness/jobs/survey/hypothesis.hpp"

namespace tor::survey {

/// Zeros make each size a multiple of something.
struct Padding final : Hypothesis {
  std::uint64_t multiple = 0;
  bool by_pack = false;

  bool holds(const Specimen& specimen) const override { return specimen.size % multiple == 0; }
  Json describe() const override;
};

std::optional<Padding> propose_padding(const Specimens& specimens);

/// An entry ends at header + count × stride. With a stride of 1, the count is a size.
struct Extent final : Hypothesis {
  Word count;
  Term stride;
  Term header;
  std::uint64_t padding = 0;      ///< Up to so many zeros may follow.
  std::optional<Word> stated_by;  ///< A constant of the header that equals the stride.
  bool has_rival = false;         ///< With the padding, another stride fits as well.

  /// Whether the count is of records after the header, and not of bytes or sectors.
  bool counts_records() const {
    return (stride.word || stride.fixed > 1) && (header.word || header.fixed >= count.end());
  }
  std::vector<Word> words() const;
  bool holds(const Specimen& specimen) const override;
  Json describe() const override;
};

/// The best first. `padding` is 0 if there is none.
std::vector<Extent> propose_extents(const Specimens& specimens,
                                    const std::vector<HeaderWord>& words, std::uint64_t padding);

}  // namespace tor::survey
