#pragma once

#include <vector>

#include "codec/layout/analysis/fast_paths.hpp"

namespace tor::layout {

/// The schema of each table, with what a diff or a merge must know beyond its columns: which notes,
/// pieces and nested entries belong to a row, which lists share a count, and which can be blocks.
std::vector<Schema> complete_schemas(const FieldTree& tree, const Formulas& formulas,
                                     const Parallels& parallels, const Derivations& derived,
                                     const Tables& tables, const FastPaths& fast_paths);

}  // namespace tor::layout
