#pragma once

// The path at which this header was released.
#include "codec/base/text.hpp"  // IWYU pragma: export

namespace tor {

/// Returns UTF-8 unchanged and reads anything else as Windows-1252. Kept for library users: tor
/// itself guesses no encoding.
std::string utf8_or_windows_1252(std::string_view text);

}  // namespace tor
