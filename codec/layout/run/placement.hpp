#pragma once

#include <deque>
#include <vector>

#include "codec/layout/run/solver.hpp"

namespace tor::layout {

/// Bytes that lay between pieces.
struct Gap {
  Int found_at = 0;
  ByteSpan bytes;
};

/// Puts the fragments and gaps in the order in which they were found, works out the numbers that
/// depend on that, and writes the entry. Throws RowError.
void place_fragments(std::deque<Fragment>& fragments, const std::vector<Gap>& gaps, Solver& solver,
                     Encoder& out);

}  // namespace tor::layout
