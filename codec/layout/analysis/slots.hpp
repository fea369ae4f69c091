#pragma once

#include <array>

#include "codec/layout/analysis/derived.hpp"

namespace tor::layout {

/// The reader and the writer each have an array of slots, in which they remember what expressions
/// will ask of a field. A slot is `none` if nothing asks.
struct FieldSlots {
  std::size_t value = none;
  std::size_t count = none;
  std::size_t size = none;
  std::size_t offset = none;
  std::size_t area = none;
  std::size_t content = none;
  std::size_t position = none;
  std::size_t items = none;

  /// The slots of this field and of those inside it run from `first` up to `end`. An absent field
  /// clears them, and a record that recurs sets them aside.
  std::size_t first = 0;
  std::size_t end = 0;

  std::size_t of(Aspect aspect) const { return this->*by_aspect[static_cast<std::size_t>(aspect)]; }

  static constexpr std::array by_aspect{
      &FieldSlots::value, &FieldSlots::count,   &FieldSlots::size,     &FieldSlots::offset,
      &FieldSlots::area,  &FieldSlots::content, &FieldSlots::position, &FieldSlots::items};
};

/// The root's `end` is their number.
using Slots = PerField<FieldSlots>;

Slots assign_slots(const FieldTree& tree, const Formulas& formulas, const Parallels& parallels,
                   const Derivations& derived);

}  // namespace tor::layout
