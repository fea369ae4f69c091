#pragma once

#include <vector>

#include "codec/layout/analysis/tables.hpp"

namespace tor::layout {

/// The schema of each table, with what a diff or a merge must know beyond its columns: which notes,
/// pieces and nested entries belong to a row, and which lists share a count.
std::vector<Schema> complete_schemas(const FieldTree& tree, const Formulas& formulas,
                                     const Parallels& parallels, const Derivations& derived,
                                     const Tables& tables);

}  // namespace tor::layout
