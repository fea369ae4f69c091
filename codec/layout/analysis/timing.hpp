#pragma once

#include <algorithm>

#include "codec/layout/analysis/names.hpp"

/// When each thing can be worked out. A piece, a let or a Value that names later fields is deferred
/// to the end of the record that has those.
namespace tor::layout {

struct Timing {
  std::size_t depth = none;  ///< Of the record at whose end. 0 is the entry, and `none` is at once.
  std::size_t rank = 0;      ///< Among all that waits there, the lowest goes first.

  bool is_deferred() const { return depth != none; }
  Timing next() const { return {depth, rank + 1}; }
};

inline Timing later_of(Timing a, Timing b) {
  return {std::min(a.depth, b.depth), std::max(a.rank, b.rank)};
}

struct FieldTiming {
  Timing start;  ///< Of a piece, a view or a let. Scattered items wait together, as their array.
  Timing done;   ///< The later of that and the start of all fields around it.

  /// Of a piece whose Size is `to next`: when its offset is known. It is read once all others' are.
  Timing placed;

  Timing value;
  Timing check;
  Timing depends;

  /// Of a substream: whether all of its pieces have been read when its content has.
  bool is_self_contained = true;
};

using Timings = PerField<FieldTiming>;

/// Throws PageError for a name that is needed before it is read.
Timings find_timings(const FieldTree& tree, const Formulas& formulas);

}  // namespace tor::layout
