// `via rotate(EXPR)`: the reader rotates each byte left by so many bits, and the writer back.
#include <algorithm>
#include <bit>

#include "codec/layout/types/catalog.hpp"

namespace tor::layout {
namespace {

class Rotate final : public ByteTransform {
 public:
  Rotate() : ByteTransform("rotate") {}

  void read(ByteSpan key, ByteSpan stream, std::uint8_t* to) const override {
    rotate_left(stream, bits_of(key), to);
  }

  void write(ByteSpan key, ByteSpan plain, std::uint8_t* to) const override {
    rotate_left(plain, -bits_of(key), to);
  }

 private:
  static int bits_of(ByteSpan key) { return key.empty() ? 0 : key.front() % 8; }

  static void rotate_left(ByteSpan bytes, int bits, std::uint8_t* to) {
    std::ranges::transform(bytes, to, [bits](std::uint8_t byte) { return std::rotl(byte, bits); });
  }
};

}  // namespace

void add_rotate(Catalog& catalog) {
  catalog.transforms.push_back(std::make_unique<Rotate>());
}

}  // namespace tor::layout
