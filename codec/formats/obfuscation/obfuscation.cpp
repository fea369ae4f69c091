#include "codec/base/text.hpp"
#include "codec/core/decoder.hpp"
#include "codec/core/encoder.hpp"
#include "codec/core/probe.hpp"
#include "codec/formats/obfuscation/cipher.hpp"

namespace tor::obfuscation {

namespace rule {
constexpr Rule content = "obfuscation.content";
constexpr Rule truncated = "obfuscation.truncated";
}  // namespace rule

const FormatInfo& info();

namespace {

/// The formats that a file of Tactics Ogre can start with. Other bytes can reveal to a short magic
/// by chance, so any other format must list this layer in its Path table.
constexpr std::array<std::string_view, 12> games_formats{"zip",  "pakd", "mlz0",    "pspbin",
                                                         "invk", "task", "pgrs",    "xlce",
                                                         "txte", "emes", "maplist", "filetable"};

class Obfuscation final : public Format {
 public:
  explicit Obfuscation(const Spec& /*spec*/) : Format(obfuscation::info()) {}

  Match recognise(const Candidate& candidate) const override {
    if (candidate.parent == this || candidate.prefix.size() < shortest) return Match::no;
    return hides_known_format(candidate, candidate.only_format) ? Match::by_content : Match::no;
  }

  std::size_t decode(Decoder& in) const override {
    in.need("content", shortest, 1);
    const ByteSpan plain = in.own(reveal(in.inner("content", in.remaining())));
    in.require(hides_known_format(in.candidate(), {}), rule::content,
               "expected a known format, plain or obfuscated, found {}, which reveals to {}",
               show_bytes(in.all().first(4)), show_bytes(plain.first(4)));
    in.decode_inner({plain});
    return in.offset();
  }

  void encode(Encoder& out) const override {
    const ByteSpan plain = out.payload();
    if (plain.size() < shortest) {
      throw RowError{.message = fmt::format("{} bytes are too few to obfuscate", plain.size())};
    }
    obfuscate(plain, out.buffer());
    out.count_inner(plain.size());
  }

  std::optional<Bytes> probe(Rule broken, const Node& node) const override {
    if (broken == rule::truncated) return cut_to(node, shortest - 1);
    return with_number(node, 1, 1, node.source[1] ^ 0xFFU);
  }

 private:
  /// Obfuscation has no mark of its own, so it is known only by what it hides.
  bool hides_known_format(const Candidate& candidate, std::string_view only_format) const {
    constexpr std::size_t enough = 256;
    const std::size_t size = std::min(candidate.prefix.size(), enough);
    Bytes start = reveal(candidate.prefix.first(size));
    // The last bytes of a part depend on bytes that were not read.
    if (size < candidate.size) start.truncate(size - 4);
    const Settings none;
    const Registry& registry = *candidate.registry;
    Candidate plain{.size = candidate.size,
                    .prefix = start,
                    .settings = &none,
                    .registry = &registry,
                    .only_format = only_format == name() ? "" : only_format,
                    .parent = this};
    const Format* hidden = registry.recognise(plain);
    if (hidden != nullptr && std::ranges::count(games_formats, hidden->name()) > 0) return true;
    return std::ranges::any_of(registry.spec().locations(), [&](const Location& location) {
      if (location.layers.empty() || location.layers.back() != name() ||
          !path_ends_with(candidate.name, location.path) || !candidate.entry().empty()) {
        return false;
      }
      plain.name = candidate.name;
      const Format* listed = registry.recognise(plain);
      return listed != nullptr && listed->name() == location.format;
    });
  }
};

}  // namespace

const FormatInfo& info() {
  static const FormatInfo info{.name = "obfuscation",
                               .rules = {rule::content, rule::truncated},
                               .truncated = rule::truncated,
                               .holds = "*",
                               .load = load_format<Obfuscation>};
  return info;
}

}  // namespace tor::obfuscation
