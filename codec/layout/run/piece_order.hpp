#pragma once

#include <map>
#include <vector>

#include "codec/layout/run/solver.hpp"

namespace tor::layout {

/// Which pieces of a substream share their bytes, and in what order the others go.
struct PieceOrder {
  std::vector<WriteArea::Stretch> stretches;

  /// Each piece that coincides with another, by the one that stands for both.
  std::multimap<const Fragment*, Fragment*> followers;

  /// How many pieces lay inside the one before them, by where they started.
  std::map<Int, std::size_t> inside;

  /// Whether those are `overlapping`, and keep their distance. Otherwise each was another's end.
  bool is_rigid = false;

  bool pins_gaps =
      false;  ///< Some piece is `fixed`, as something that no row knows of may point into them.
};

PieceOrder order_pieces(const WriteArea& area, Solver& solver, const Guesses& guesses);

/// Such a piece is in no stretch, and goes wherever its neighbours do.
inline bool is_found_empty(const Fragment& fragment) {
  return fragment.bytes.empty() && fragment.found_at &&
         &fragment != fragment.area->fragments.front();
}

}  // namespace tor::layout
