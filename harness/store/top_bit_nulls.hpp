#pragma once

#include "codec/core/node.hpp"

namespace tor {

/// Release 0.1.0 exported an optional 64-bit number with only its top bit set as null, and marked
/// its layer with this setting.
inline constexpr std::string_view top_bit_setting = "null_is_value";

/// Puts those numbers back in each marked layer, and removes the mark. Only a layer's format knows
/// which nulls they are, so this encodes the layer once for each.
void restore_top_bit_values(Node& node);

}  // namespace tor
