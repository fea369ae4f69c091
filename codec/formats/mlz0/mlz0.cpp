#include "codec/core/decoder.hpp"
#include "codec/core/encoder.hpp"
#include "codec/core/probe.hpp"
#include "codec/formats/pakd/padding.hpp"

namespace tor::mlz0 {

namespace rule {
constexpr Rule magic = "mlz0.magic";
constexpr Rule block = "mlz0.block";
constexpr Rule truncated = "mlz0.truncated";
}  // namespace rule

const FormatInfo& info();

namespace {

constexpr std::string_view magic = "MLZ0";

/// Nothing stores the length of the block, and padding may follow it. So this walks its sequences,
/// without copying, to the literals that complete the payload.
std::size_t block_length(const Decoder& in, std::uint64_t plain_size) {
  constexpr std::uint64_t shortest_match = 4;
  const ByteSpan block = in.rest();
  std::size_t at = 0;
  std::uint64_t made = 0;
  const auto advance = [&](std::uint64_t size) {
    if (size > block.size() - at) {
      Decoder::refuse(in.offset() + at, "stream", rule::truncated,
                      fmt::format("expected a block that inflates to {} bytes, found its end "
                                  "after {}",
                                  plain_size, made));
    }
    return std::exchange(at, at + size);
  };
  const auto extended = [&](std::uint64_t length) {
    for (std::uint8_t more = length == 15 ? 0xFF : 0; more == 0xFF; length += more) {
      more = block[advance(1)];
    }
    return length;
  };
  while (true) {
    const std::uint8_t token = block[advance(1)];
    const std::uint64_t literals = extended(token >> 4);
    advance(literals);
    made += literals;
    if (made == plain_size) return at;
    in.require(made < plain_size, rule::block,
               "expected a block that inflates to {} bytes, found one of at least {}", plain_size,
               made);
    advance(2);
    made += extended(token & 15) + shortest_match;
  }
}

class Mlz0 final : public Format {
 public:
  explicit Mlz0(const Spec& /*spec*/) : Format(mlz0::info()) {}

  Match recognise(const Candidate& candidate) const override {
    return has_magic(candidate.prefix, magic) ? Match::by_content : Match::no;
  }

  std::size_t decode(Decoder& in) const override {
    in.expect("magic", magic, rule::magic);
    const std::size_t plain_size = in.u32("plain_size", Use::derived);
    const std::size_t length = block_length(in, plain_size);
    const std::span<std::uint8_t> payload = in.allocate(plain_size);
    in.inflate(Compression::lz4, length, payload, rule::block);
    in.mark("Header", "stream");
    in.decode_inner({payload});
    return in.offset();
  }

  void encode(Encoder& out) const override {
    const ByteSpan payload = out.inner(1).front().bytes;
    out.bytes(magic, Use::derived);
    out.u32("plain_size", payload.size(), Use::derived);
    out.bytes(out.stream(Compression::lz4, payload));
  }

  std::optional<Bytes> probe(Rule broken, const Node& node) const override {
    if (broken == rule::magic) return with_flipped(node, "magic");
    if (broken == rule::truncated) return cut_to(node, node.length - 1);
    const std::size_t plain_size = node.children.front().source.size();
    return plain_size == 0 ? std::nullopt : with_field(node, "plain_size", plain_size - 1);
  }
};

}  // namespace

const FormatInfo& info() {
  static const FormatInfo info{.name = "mlz0",
                               .rules = {rule::magic, rule::block, rule::truncated},
                               .truncated = rule::truncated,
                               .holds = "*",
                               .load = load_format<Mlz0>,
                               .padded_to = pakd::alignment};
  return info;
}

}  // namespace tor::mlz0
