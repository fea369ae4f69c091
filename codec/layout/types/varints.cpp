// Seven bits in each byte, whose top bit says that another follows. `uleb` and `sleb` have the
// lowest first, as in DWARF and WebAssembly, and `vlq` the highest, as in MIDI.
#include <algorithm>

#include "codec/layout/types/catalog.hpp"

namespace tor::layout {
namespace {

class Varints final : public WholeNumbers {
 public:
  std::vector<std::string> words() const override { return {"uleb", "sleb", "vlq"}; }

  std::optional<NumberType> type_of(std::string_view word) const override {
    if (word != "uleb" && word != "sleb" && word != "vlq") return std::nullopt;
    return NumberType{.bits = 64,
                      .is_signed = word == "sleb",
                      .big_endian = word == "vlq",
                      .form = NumberForm::varint,
                      .family = this};
  }

  ParsedNumber parse(const NumberType& type, ByteSpan bytes) const override {
    Int value = 0;
    for (std::size_t at = 0; at < widest; ++at) {
      if (at == bytes.size()) return {.length = at + 1};
      const Int group = bytes[at] & 0x7F;
      value = type.big_endian ? value << 7 | group : value | group << 7 * at;
      if (bytes[at] >= 0x80) continue;
      if (type.is_signed && group >= 0x40) value -= Int{1} << 7 * (at + 1);
      return {type.holds(value) ? std::optional(value) : std::nullopt, at + 1};
    }
    return {.length = widest};
  }

  std::optional<std::string> spell(const NumberType& type, Int value,
                                   ByteSpan like) const override {
    std::size_t width = std::clamp<std::size_t>(like.size(), 1, widest);
    const Int magnitude = value < 0 ? ~value : value;
    while (width < widest && magnitude >> (7 * width - (type.is_signed ? 1 : 0)) != 0) ++width;
    std::string bytes;
    for (std::size_t at = 0; at < width; ++at) {
      const Int group = value >> 7 * (type.big_endian ? width - 1 - at : at) & 0x7F;
      bytes += static_cast<char>(at + 1 < width ? group | 0x80 : group);
    }
    return bytes;
  }

 private:
  /// Ten hold 64 bits, and a writer may have padded them.
  static constexpr std::size_t widest = 16;
};

}  // namespace

void add_varints(Catalog& catalog) {
  static const Varints family;
  catalog.numbers.push_back(&family);
}

}  // namespace tor::layout
