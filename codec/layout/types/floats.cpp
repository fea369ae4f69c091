// IEEE 754 numbers: `f16`, `f32`, `f64`. A cell holds their bits, so that every NaN is rebuilt.
#include <bit>
#include <charconv>
#include <cmath>

#include "codec/layout/types/catalog.hpp"

namespace tor::layout {
namespace {

class Floats final : public NumberFamily {
 public:
  std::vector<std::string> words() const override { return {"f16", "f32", "f64"}; }

  std::optional<NumberType> type_of(std::string_view word) const override {
    if (word == "f16") return NumberType{.size = 2, .bits = 16, .is_float = true, .family = this};
    if (word == "f32") return NumberType{.size = 4, .bits = 32, .is_float = true, .family = this};
    if (word == "f64") return NumberType{.size = 8, .bits = 64, .is_float = true, .family = this};
    return std::nullopt;
  }

  Column column(const NumberType& type, std::string name) const override {
    return {std::move(name), cell_type(type)};
  }

  std::optional<Int> constant(const NumberType& type, std::string_view text) const override {
    if (type.size == 2) return half_of(text);
    return type.size == 4 ? bits_of<float, std::uint32_t>(text)
                          : bits_of<double, std::uint64_t>(text);
  }

  std::string show(const NumberType& type, Int value, bool /*in_hex*/) const override {
    return float_text(cell_type(type), static_cast<Cell>(value));
  }

 private:
  static Type cell_type(const NumberType& type) {
    return type.size == 2 ? Type::f16 : type.size == 4 ? Type::f32 : Type::f64;
  }

  /// The nearest one. Nothing if that is not finite.
  static std::optional<Int> half_of(std::string_view text) {
    const std::optional<Int> bits = bits_of<double, std::uint64_t>(text);
    const auto real = std::bit_cast<double>(static_cast<std::uint64_t>(bits.value_or(0)));
    if (!bits || !(std::abs(real) < 65520)) return std::nullopt;
    const int exponent = real == 0 ? -14 : std::max(std::ilogb(real), -14);
    const long fraction = std::lrint(std::ldexp(std::abs(real), 10 - exponent));
    return (std::signbit(real) ? 0x8000 : 0) + ((exponent + 14) << 10) + fraction;
  }

  template <class Real, class Bits>
  static std::optional<Int> bits_of(std::string_view text) {
    Real real = 0;
    const char* const end = text.data() + text.size();
    const auto result = std::from_chars(end - text.size(), end, real);
    if (result.ec != std::errc() || result.ptr != end) return std::nullopt;
    return std::bit_cast<Bits>(real);
  }
};

}  // namespace

void add_floats(Catalog& catalog) {
  static const Floats family;
  catalog.numbers.push_back(&family);
}

}  // namespace tor::layout
