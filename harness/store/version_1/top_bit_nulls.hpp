#pragma once

#include <limits>
#include <string_view>

#include "codec/core/node.hpp"

namespace tor::version_1 {

/// Version 1 took these bits for null. If an optional 64-bit number had them, it stored null, and
/// marked the layer with this setting.
inline constexpr Cell top_bit = std::numeric_limits<Cell>::min();
inline constexpr std::string_view top_bit_setting = "null_is_value";

/// Puts those numbers back in each marked layer at or below `node`, and removes the mark.
void restore_top_bit_values(Node& node);

}  // namespace tor::version_1
