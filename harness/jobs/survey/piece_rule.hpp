#pragma once

#include "harness/jobs/survey/offset_table.hpp"

namespace tor::survey {

/// How each piece of an offset table ends.
struct PieceRule final : Hypothesis {
  enum class Kind { length, string, terminator };

  OffsetTable table;
  std::size_t table_index = 0;
  Kind kind = Kind::length;
  Word length;               ///< Kind::length: in the table's record.
  bool nul_follows = false;  ///< Kind::length: which marks it as a string.
  std::size_t lead = 0;      ///< Kind::string: the bytes before it.
  std::string terminator;    ///< Kind::terminator.
  bool only_at_end = false;  ///< Kind::terminator: the piece does not have those bytes elsewhere.

  bool holds(const Specimen& specimen) const override;
  Json describe() const override;
};

/// At most one for each table.
std::vector<PieceRule> propose_piece_rules(const Specimens& specimens,
                                           const std::vector<OffsetTable>& tables);

}  // namespace tor::survey
