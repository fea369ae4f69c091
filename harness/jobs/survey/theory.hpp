#pragma once

#include "harness/jobs/survey/piece_rule.hpp"
#include "harness/jobs/survey/trait.hpp"

namespace tor::survey {

/// With fewer distinct entries, anything may be chance.
inline constexpr std::size_t least_specimens = 3;

/// All the hypotheses about a group. They explain different bytes.
struct Theory {
  explicit Theory(const Specimens& specimens);

  /// In the order in which they are shown.
  std::vector<Hypothesis*> all();

  /// The words that its extents and tables read.
  std::vector<Word> words() const;

  std::optional<bool> big_endian;  ///< Nothing if no number shows it.
  std::vector<Trait> header;
  std::vector<Extent> extents;
  std::vector<Trait> record;
  std::vector<OffsetTable> tables;
  std::vector<PieceRule> pieces;
  std::optional<TextTail> text;
  std::optional<Padding> padding;

 private:
  std::size_t header_end(const Specimens& specimens) const;
  void propose_header(const Specimens& specimens);
};

}  // namespace tor::survey
