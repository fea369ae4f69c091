#pragma once

#include <string>
#include <vector>

#include "codec/layout/analysis/marks.hpp"
#include "codec/layout/analysis/parallel.hpp"

namespace tor::layout {

/// The rules by which the reader can refuse an entry. A report probes each of them.
struct Rules {
  std::string truncated;
  std::string overlap;
  std::vector<std::string> all;  ///< The first is for bytes that are not of this format.
};

Rules list_rules(const model::Page& page, const FieldTree& tree, const Sizes& sizes,
                 const Formulas& formulas, const Constants& constants, const Parallels& parallels,
                 const std::vector<Mark>& marks);

}  // namespace tor::layout
