// `via rotate(EXPR)`: the reader rotates each byte left by so many bits, and the writer back.
#include <algorithm>
#include <bit>

#include "codec/layout/types/catalog.hpp"

namespace tor::layout {
namespace {

class Rotate final : public Transform {
 public:
  Rotate() : Transform("rotate") {}

  bool takes_argument() const override { return true; }

  /// It has no end of its own, and makes as many bytes as it takes.
  StreamExtent measure(ByteSpan bytes, std::optional<std::uint64_t> stated,
                       std::uint64_t /*limit*/) const override {
    const std::size_t length = std::min<std::uint64_t>(bytes.size(), stated.value_or(bytes.size()));
    return {stated > length ? StreamExtent::End::cut_short : StreamExtent::End::reached, length,
            length};
  }

  void read(Decoder& in, const Stream& stream, std::size_t length,
            std::span<std::uint8_t> plain) const override {
    rotate_left(in.inner("stream", length), bits_of(stream), plain.data());
  }

  std::size_t write(Encoder& /*out*/, const Stream& stream, ByteSpan plain,
                    Bytes& to) const override {
    rotate_left(plain, -bits_of(stream), to.extend(plain.size()));
    return plain.size();
  }

 private:
  static int bits_of(const Stream& stream) { return static_cast<int>(stream.argument % 8); }

  static void rotate_left(ByteSpan bytes, int bits, std::uint8_t* to) {
    std::ranges::transform(bytes, to, [bits](std::uint8_t byte) { return std::rotl(byte, bits); });
  }
};

}  // namespace

void add_rotate(Catalog& catalog) {
  catalog.transforms.push_back(std::make_unique<Rotate>());
}

}  // namespace tor::layout
