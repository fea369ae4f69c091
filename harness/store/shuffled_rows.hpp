#pragma once

#include "harness/store/layers.hpp"

namespace tor {

/// Line order is what counts, and the numbers in the lines are ignored. So this raises a guard
/// for each table whose numbers are all there but out of order, as after a sort. An edit that only
/// adds, copies or deletes lines gives no such numbers.
void guard_against_sorted_rows(Imported& imported);

}  // namespace tor
