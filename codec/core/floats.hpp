#pragma once

#include <optional>

#include "codec/core/schema.hpp"

/// The cell of a float holds its 16, 32 or 64 bits.
namespace tor {

inline bool is_float(Type type) {
  return type == Type::f16 || type == Type::f32 || type == Type::f64;
}

/// Exactly.
double float_value(Type type, Cell bits);

/// The decimal with the fewest digits that rounds to those bits, so that an f32 of 0.1 gives 0.1.
double shortest_value(Type type, Cell bits);

/// The nearest float. Nothing if the value is too large for the type, or so small that it is lost.
std::optional<Cell> float_bits(Type type, double value);

}  // namespace tor
