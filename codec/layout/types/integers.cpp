// Whole numbers of a fixed width: `u16`, `i32`.
#include <fmt/format.h>

#include <array>

#include "codec/layout/types/catalog.hpp"

namespace tor::layout {
namespace {

class Integers final : public WholeNumbers {
 public:
  std::vector<std::string> words() const override {
    std::vector<std::string> all;
    for (const char sign : {'u', 'i'}) {
      for (const std::uint8_t bits : widths) all.push_back(sign + std::to_string(bits));
    }
    return all;
  }

  /// `s16` is another spelling of `i16`.
  std::optional<NumberType> type_of(std::string_view word) const override {
    if (word.find_first_of("uis") != 0) return std::nullopt;
    for (const std::uint8_t bits : widths) {
      if (word.substr(1) != std::to_string(bits)) continue;
      return NumberType{
          .size = static_cast<std::uint8_t>(bits / 8), .bits = bits, .is_signed = word[0] != 'u'};
    }
    return std::nullopt;
  }

 private:
  static constexpr auto widths = std::to_array<std::uint8_t>({8, 16, 24, 32, 40, 48, 56, 64});
};

}  // namespace

Column WholeNumbers::column(const NumberType& type, std::string name) const {
  return type.is_signed ? Column::signed_bits(std::move(name), type.bits)
                        : Column::unsigned_bits(std::move(name), type.bits);
}

std::string WholeNumbers::show(const NumberType& /*type*/, Int value, bool in_hex) const {
  return in_hex ? fmt::format("{:#x}", value) : fmt::format("{}", value);
}

const NumberFamily& integers() {
  static const Integers family;
  return family;
}

void add_integers(Catalog& catalog) {
  catalog.numbers.push_back(&integers());
}

}  // namespace tor::layout
