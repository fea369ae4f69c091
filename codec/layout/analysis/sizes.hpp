#pragma once

#include <optional>

#include "codec/layout/analysis/tree.hpp"

namespace tor::layout {

/// What the page alone says of a field's size, where the field is present.
struct Size {
  std::optional<std::size_t> fixed;
  std::size_t least = 0;
  std::size_t least_bits = 0;  ///< Of the `b5` and such in it, which `least` leaves out.
  bool takes_rest = false;     ///< Of its own Size, or else of the size around it.

  // What could not be checked against the types, and so is left to the reader and the writer.
  bool checks_size = false;
  bool checks_offset = false;
};

using Sizes = PerField<Size>;

/// Whether a Size cell says where it ends: its own, or that of the variant or substream around it.
bool has_stated_end(const Sizes& sizes, const Field& field);

/// Throws PageError for a gap, an overlap, or a Size that its type cannot have.
Sizes find_sizes(const FieldTree& tree);

}  // namespace tor::layout
