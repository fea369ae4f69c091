#pragma once

#include "codec/core/encoder.hpp"
#include "codec/layout/plan.hpp"

namespace tor::layout {

/// Writes an entry from its rows. `schemas` has one for each of the plan's tables; null for one
/// without columns. Throws RowError.
void write_entry(const Plan& plan, const std::vector<const Schema*>& schemas, Encoder& out);

}  // namespace tor::layout
