#pragma once

#include "codec/layout/number.hpp"

/// The constants that a Value or Case cell can hold. All throw SyntaxError.
namespace tor::layout {

/// The value of an expression that names no field.
std::optional<Int> constant_of(std::string_view text);

/// `16`, `"RIFF"`, `FF FF` or a name, as a number of this type. A float is given as its bits.
/// Nothing if `text` is no constant.
std::optional<Int> number_constant(std::string_view text, const NumberType& type,
                                   const Names* names = nullptr);

/// `"RIFF"`, `FF FF` or `0`, as the `length` bytes of a field, if it has a fixed one. Text may be
/// shorter if the field is `filled` with NULs.
std::string bytes_constant(std::string_view text, std::optional<std::size_t> length, bool filled);

}  // namespace tor::layout
