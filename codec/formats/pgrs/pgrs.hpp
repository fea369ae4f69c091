#pragma once

#include "codec/core/format.hpp"

namespace tor::pgrs {

/// The `next_if_type` of a row whose `next_if_target` is the id of an invk child.
inline constexpr Cell asks_invk = 4;

const FormatInfo& info();

/// Rows out of order, and ids that its invk or task entry lacks.
std::vector<Finding> lint_rows(const Surroundings& around);

}  // namespace tor::pgrs
