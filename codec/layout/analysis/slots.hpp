#pragma once

#include "codec/layout/analysis/parallel.hpp"

namespace tor::layout {

/// The reader and the writer each have an array of slots, in which they remember what expressions
/// will ask of a field. A slot is `none` if nothing asks.
struct FieldSlots {
  std::size_t value = none;
  std::size_t count = none;
  std::size_t size = none;
  std::size_t offset = none;
  std::size_t items = none;  ///< Of a parallel array or its main array: where its items are.

  /// The slots of this field and of those inside it run from `first` up to `end`. An absent field
  /// clears them, and a record that recurs sets them aside.
  std::size_t first = 0;
  std::size_t end = 0;

  std::size_t of(Aspect aspect) const {
    return aspect == Aspect::value   ? value
           : aspect == Aspect::count ? count
           : aspect == Aspect::size  ? size
                                     : offset;
  }
};

/// The root's `end` is their number.
using Slots = PerField<FieldSlots>;

Slots assign_slots(const FieldTree& tree, const Formulas& formulas, const Parallels& parallels);

}  // namespace tor::layout
