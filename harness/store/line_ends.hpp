#pragma once

#include <optional>
#include <string>

#include "codec/base/bytes.hpp"

/// Tells a carried file whose line ends were converted, as git and editors do unasked, from one
/// that was edited.
namespace tor {

/// The SHA-256 that the bytes would have with every line ended by LF. Nothing if they are so
/// already. A manifest keeps it, as bytes with both kinds of line end cannot be converted back.
std::optional<std::string> sha256_with_lf(ByteSpan bytes);

/// `sha256` and `with_lf` are of the bytes that were exported.
bool only_line_ends_differ(ByteSpan bytes, const std::string& sha256,
                           const std::optional<std::string>& with_lf);

}  // namespace tor
