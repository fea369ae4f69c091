#pragma once

#include "harness/jobs/show/values.hpp"

namespace tor::show {

struct TreeView {
  PartId top = Parts::root;  ///< An entry's own line is left out, as the layers give it.
  PartId full = none;        ///< Nothing in this part is cut.
  PartId marked = none;
  bool opens_entries = false;  ///< Within `full`.
};

/// A line for each part: its offset, its size, and indented, its name and value. Long arrays and
/// values are cut, but never on the way to a refusal.
std::vector<std::string> tree_lines(const Parts& parts, const TreeView& view,
                                    NumberAllowance& allowance);

}  // namespace tor::show
