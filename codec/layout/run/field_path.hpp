#pragma once

#include <string>
#include <vector>

#include "codec/layout/analysis/tree.hpp"

namespace tor::layout {

/// The records and arrays that the reader is inside, from which a refusal gets a path such as
/// `lumps[3].name`. It is put into words only when it is asked for.
class FieldPath {
 public:
  struct Step {
    const Field* field = nullptr;
    std::size_t item = none;  ///< In an array.
  };

  std::vector<Step> steps;  ///< The outermost first. The root has none.

  /// The path to a field that is being read.
  std::string to(const Field& field) const { return build(field, none, false); }

  /// The path to a parallel array, or to one of its numbers, while its main array is being read.
  std::string to_parallel(const Field& numbers, std::size_t item = none) const {
    return build(numbers, item, true);
  }

 private:
  std::string build(const Field& field, std::size_t item, bool is_parallel) const;
};

}  // namespace tor::layout
