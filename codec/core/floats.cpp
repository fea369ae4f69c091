#include "codec/core/floats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

namespace tor {
namespace {

// IEEE 754 binary16: a sign, 5 bits of exponent and 10 of fraction. C++20 has no such type.
constexpr Cell half_sign = 0x8000;
constexpr Cell half_infinity = 0x7C00;
constexpr Cell half_nan = 0x7E00;

double half_value(Cell bits) {
  const auto exponent = static_cast<int>(bits >> 10 & 0x1F);
  const auto fraction = static_cast<double>(bits & 0x3FF);
  double size = fraction == 0 ? HUGE_VAL : std::nan("");
  if (exponent == 0) size = std::ldexp(fraction, -24);
  if (exponent > 0 && exponent < 31) size = std::ldexp(1024 + fraction, exponent - 25);
  return (bits & half_sign) != 0 ? -size : size;
}

std::optional<Cell> half_bits(double value) {
  const Cell sign = std::signbit(value) ? half_sign : 0;
  if (!std::isfinite(value)) return sign | (std::isnan(value) ? half_nan : half_infinity);
  if (value == 0) return sign;
  const int exponent = std::max(std::ilogb(value), -14);
  // The leading 1 carries into the exponent, as does a fraction that is rounded up to 2.
  const Cell bits =
      Cell{exponent + 14} * 1024 + std::llrint(std::ldexp(std::abs(value), 10 - exponent));
  if (bits == 0 || bits >= half_infinity) return std::nullopt;
  return sign | bits;
}

double shortest_half(Cell bits) {
  const double value = half_value(bits);
  if (value == 0 || !std::isfinite(value)) return value;
  const double size = std::abs(value);
  for (auto power = static_cast<int>(std::floor(std::log10(size)));; --power) {
    double scale = 1;
    for (int at = 0; at < std::abs(power); ++at) scale *= 10;
    const double units = power < 0 ? size * scale : size / scale;
    // Above a power of two the next float is further off, so rounding up may do where the nearest
    // decimal does not.
    for (const double digits : {std::rint(units), std::ceil(units)}) {
      const double decimal = std::copysign(power < 0 ? digits / scale : digits * scale, value);
      if (half_bits(decimal) == bits) return decimal;
    }
  }
}

/// Going through the shortest decimal avoids rounding twice.
template <class To, class From>
std::optional<To> by_way_of_text(From value) {
  const std::string text = fmt::format("{}", value);
  To result = 0;
  if (std::from_chars(text.data(), text.data() + text.size(), result).ec != std::errc())
    return std::nullopt;
  return result;
}

}  // namespace

double float_value(Type type, Cell bits) {
  if (type == Type::f16) return half_value(bits);
  if (type == Type::f32) return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

double shortest_value(Type type, Cell bits) {
  if (type == Type::f16) return shortest_half(bits);
  const double value = float_value(type, bits);
  if (type == Type::f64) return value;
  return by_way_of_text<double>(static_cast<float>(value)).value_or(value);
}

std::optional<Cell> float_bits(Type type, double value) {
  if (type == Type::f16) return half_bits(value);
  if (type == Type::f64) return std::bit_cast<Cell>(value);
  const std::optional<float> narrow = by_way_of_text<float>(value);
  if (!narrow) return std::nullopt;
  return std::bit_cast<std::uint32_t>(*narrow);
}

}  // namespace tor
