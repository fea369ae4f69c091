// `b1` to `b64`: so many bits of a stream, across bytes.
#include "codec/base/text.hpp"
#include "codec/layout/types/catalog.hpp"

namespace tor::layout {
namespace {

class Bits final : public WholeNumbers {
 public:
  std::vector<std::string> words() const override { return {"b1", "b4", "b12"}; }

  std::optional<NumberType> type_of(std::string_view word) const override {
    const std::uint64_t bits = word.starts_with('b') ? parse_number(word.substr(1)).value_or(0) : 0;
    if (bits == 0 || bits > 64) return std::nullopt;
    return NumberType{
        .bits = static_cast<std::uint8_t>(bits), .form = NumberForm::bits, .family = this};
  }
};

/// Calls `visit(byte, shift)` for each byte that the number touches. The number, moved right by
/// `shift`, lines up with that byte; a negative shift moves it left.
template <class Visit>
void for_each_byte(const NumberType& type, const Visit& visit) {
  const int end = type.first_bit + type.bits;
  for (int byte = 0; 8 * byte < end; ++byte)
    visit(byte, type.big_endian ? end - 8 * (byte + 1) : 8 * byte - type.first_bit);
}

}  // namespace

Cell NumberType::load_bits(const std::uint8_t* at) const {
  std::uint64_t value = 0;
  for_each_byte(*this, [&](int byte, int shift) {
    value |= shift < 0 ? std::uint64_t{at[byte]} >> -shift : std::uint64_t{at[byte]} << shift;
  });
  return static_cast<Cell>(value & mask());
}

void NumberType::store_bits(std::uint8_t* at, Cell cell) const {
  const std::uint64_t value = static_cast<std::uint64_t>(cell) & mask();
  for_each_byte(*this, [&](int byte, int shift) {
    at[byte] |= static_cast<std::uint8_t>(shift < 0 ? value << -shift : value >> shift);
  });
}

void add_bits(Catalog& catalog) {
  static const Bits family;
  catalog.numbers.push_back(&family);
}

}  // namespace tor::layout
