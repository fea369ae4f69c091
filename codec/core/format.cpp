#include "codec/core/format.hpp"

#include "codec/base/text.hpp"
#include "codec/core/decoder.hpp"
#include "codec/core/encoder.hpp"

namespace tor {
namespace {

class RawFormat final : public Format {
 public:
  using Format::Format;

  Match recognise(const Candidate& /*candidate*/) const override { return Match::no; }

  std::size_t decode(Decoder& in) const override {
    in.carry("data", in.remaining());
    return in.offset();
  }

  void encode(Encoder& out) const override { out.write_carried(out.carried("data")); }
};

}  // namespace

std::string_view Candidate::setting(std::string_view option) const {
  const auto found = settings->find(option);
  return found == settings->end() ? std::string_view() : found->second;
}

std::string Candidate::entry() const {
  std::string path;
  for (const Candidate* layer = this; layer != nullptr; layer = layer->outer) {
    // A member of an archive has a path of its own, and its entries count from there.
    if (layer->is_member || (layer->outer != nullptr && layer->outer->name != layer->name)) break;
    if (layer->index) path.insert(0, '#' + std::to_string(*layer->index));
  }
  return path;
}

bool Candidate::is_at(const Location& location) const {
  return path_ends_with(name, location.path) && std::ranges::count(location.entries, entry()) > 0;
}

const Format& raw_format() {
  static const FormatInfo info{.name = "raw"};
  static const RawFormat format(info);
  return format;
}

}  // namespace tor
