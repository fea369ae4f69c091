#pragma once

#include "harness/store/layers.hpp"

namespace tor {

/// The least number that no row has, for a manifest to keep. Nothing if the rows are not numbered.
std::optional<Cell> next_row_number(const Table& table);

/// Whether the guard below notices any sort of these rows that changes their meaning.
bool shows_any_sort(const Schema& schema);

/// Line order is what counts, and the numbers in the lines are ignored. So this raises a guard
/// for each table whose numbers are all there but out of order, as after a sort. An edit that only
/// adds, copies or deletes lines gives no such numbers.
void guard_against_sorted_rows(Imported& imported);

}  // namespace tor
