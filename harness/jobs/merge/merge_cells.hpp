#pragma once

#include <vector>

#include "harness/jobs/merge/list_versions.hpp"

namespace tor::merging {

/// Adds to `out` the row that has the changed cells of each of `rows`, which start with the base's
/// unless the row is new. Its other cells are those of one of them. Text and bytes are borrowed.
void merge_cells(const RowTree& tree, const std::vector<ItemRef>& rows, const ListRules& rules,
                 const PlaceIn& place, const Resolver& resolver, Table& out);

/// Sets a cell of `out` to that of a row of another table of its schema.
void copy_cell(const Table& from, std::size_t from_row, Table& out, std::size_t row,
               std::size_t column);

}  // namespace tor::merging
