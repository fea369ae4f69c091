#pragma once

#include "codec/core/table.hpp"

namespace tor {

/// Whether a row of each table has the same value, or null, in this column.
bool same_cell(const Table& a, std::size_t a_row, const Table& b, std::size_t b_row,
               std::size_t column);

/// "id 6, value 1", for those of these columns that are not null.
std::string show_cells(const Table& table, std::size_t row,
                       const std::vector<std::size_t>& columns);

/// "1 -> 2", for a column that differs between a row of each table.
std::string show_transition(const Table& a, std::size_t a_row, const Table& b, std::size_t b_row,
                            std::size_t column);

}  // namespace tor
