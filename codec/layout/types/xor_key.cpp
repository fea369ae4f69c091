// `via xor(EXPR)`, `via xor(5A A5)`: each byte with the next of a key that repeats.
#include "codec/layout/types/catalog.hpp"

namespace tor::layout {
namespace {

class XorKey final : public ByteTransform {
 public:
  XorKey() : ByteTransform("xor") {}

  bool takes_bytes() const override { return true; }

  void read(ByteSpan key, ByteSpan stream, std::uint8_t* to) const override {
    for (std::size_t at = 0; at < stream.size(); ++at)
      to[at] = key.empty() ? stream[at] : stream[at] ^ key[at % key.size()];
  }

  void write(ByteSpan key, ByteSpan plain, std::uint8_t* to) const override {
    read(key, plain, to);
  }
};

}  // namespace

void add_xor_key(Catalog& catalog) {
  catalog.transforms.push_back(std::make_unique<XorKey>());
}

}  // namespace tor::layout
