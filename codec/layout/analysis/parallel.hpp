#pragma once

#include <vector>

#include "codec/layout/analysis/names.hpp"

namespace tor::layout {

/// An array of numbers is *parallel* to an array that has as many items: it is then a column of
/// that array's rows, so that one edit adds or removes an item of both. Any other has rows of its
/// own.
struct Parallel {
  /// Of a parallel array, and of its element: the array whose rows hold its numbers.
  const Field* main_array = nullptr;
  bool count_can_differ = false;  ///< From that array's, in a damaged file.

  /// Of a main array: those that are parallel to it.
  std::vector<const Field*> arrays;

  /// Of a record: the parallel arrays for which it is the innermost that holds the main array too.
  /// Their numbers meet their rows at its end.
  std::vector<const Field*> joined_at_end;
};

using Parallels = PerField<Parallel>;

/// Throws PageError if two arrays that go together can never have the same count.
Parallels find_parallel_arrays(const FieldTree& tree, const Sizes& sizes, const Formulas& formulas);

}  // namespace tor::layout
