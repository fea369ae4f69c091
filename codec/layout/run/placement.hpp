#pragma once

#include "codec/layout/run/solver.hpp"

namespace tor::layout {

/// Puts a substream's fragments and gaps in the order in which they were found, and gives each its
/// position.
void place_fragments(WriteArea& area, Solver& solver, const Guesses& guesses);

/// Joins them as the area's plain bytes, once every number in them is known. With `consumes`, the
/// fragments lose theirs.
void join_fragments(WriteArea& area, Solver& solver, Guesses& guesses, bool consumes);

}  // namespace tor::layout
