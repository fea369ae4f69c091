#pragma once

#include "codec/core/format.hpp"
#include "codec/layout/analysis/plan.hpp"

namespace tor::layout {

/// Offers damaged copies of an accepted entry, which has its ranges, until `rule` refuses one.
void search_probes(const Plan& plan, const std::vector<const Schema*>& schemas, Rule rule,
                   const Node& node, const Format::Attempt& attempt);

}  // namespace tor::layout
