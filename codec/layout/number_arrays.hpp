#pragma once

#include "codec/layout/plan.hpp"

/// An array of numbers is a column of an array of as many records, or else has rows of its own.
namespace tor::layout {

/// Whether each of its items lies at an offset of its own.
bool is_scattered(const Field& field);

/// Whether they have as many items as each other whenever either is there.
bool can_share_rows(const Field& numbers, const Field& array);

/// Makes `numbers` a column of `array`. Throws SyntaxError.
void attach(Field& numbers, Field& array);

/// Settles where the numbers are kept, once every expression has been read.
void house(Plan& plan, Field& numbers);

}  // namespace tor::layout
