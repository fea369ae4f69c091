#pragma once

#include <cstddef>

namespace tor::pakd {

/// FormatInfo::padded_to of every format that a pakd can hold.
inline constexpr std::size_t alignment = 16;

}  // namespace tor::pakd
