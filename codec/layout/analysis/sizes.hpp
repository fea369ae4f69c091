#pragma once

#include <optional>

#include "codec/layout/analysis/tree.hpp"

namespace tor::layout {

/// What the page alone says of a field's size, where the field is present.
struct Size {
  std::optional<std::size_t> fixed;
  std::size_t least = 0;
  bool takes_rest = false;  ///< Of its own Size, or else of the size around it.

  // What could not be checked against the types, and so is left to the reader and the writer.
  bool checks_size = false;
  bool checks_offset = false;
};

using Sizes = PerField<Size>;

/// Throws PageError for a gap, an overlap, or a Size that its type cannot have.
Sizes find_sizes(const FieldTree& tree);

}  // namespace tor::layout
