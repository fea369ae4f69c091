#pragma once

#include <string>
#include <vector>

#include "codec/layout/analysis/constants.hpp"

namespace tor::layout {

/// A constant at a fixed offset, by which a format is recognised.
struct Mark {
  const Field* field = nullptr;
  std::size_t offset = 0;
  std::vector<std::string> forms;  ///< The bytes that it may have. Empty for a bit field,
  std::vector<Int> numbers;        ///< which has one of these values.
};

std::vector<Mark> find_marks(const FieldTree& tree, const Sizes& sizes);

}  // namespace tor::layout
