#include "codec/layout/types/catalog.hpp"

#include <algorithm>

namespace tor::layout {

const Catalog& catalog() {
  static const Catalog all = [] {
    Catalog made;
#define TOR_TYPES(name) add_##name(made);
#include "codec/layout/types/catalog.def"
#undef TOR_TYPES
    return made;
  }();
  return all;
}

std::uint64_t Checksum::add(std::uint64_t state, ByteSpan bytes, ByteSpan own) const {
  if (bytes.empty()) return state;
  const std::less<> before;
  if (own.empty() || before(own.data(), bytes.data()) || before(&bytes.back(), &own.back()))
    return extend(state, bytes);
  const auto start = static_cast<std::size_t>(own.data() - bytes.data());
  const std::string zeros(own.size(), '\0');
  return add(extend(add(state, bytes.first(start)), as_bytes(zeros)),
             bytes.subspan(start + own.size()));
}

std::optional<NumberType> Catalog::number(std::string_view word) const {
  for (const NumberFamily* family : numbers) {
    if (std::optional<NumberType> type = family->type_of(word)) return type;
  }
  return std::nullopt;
}

const BytesEncoding* Catalog::encoding(std::string_view word) const {
  const auto found = std::ranges::find(encodings, word, &BytesEncoding::word);
  return found == encodings.end() ? nullptr : &*found;
}

const Checksum* Catalog::checksum(std::string_view word) const {
  const auto found = std::ranges::find(checksums, word, &Checksum::word);
  return found == checksums.end() ? nullptr : &*found;
}

const Transform* Catalog::transform(std::string_view word) const {
  const auto found = std::ranges::find(transforms, word, &Transform::word);
  return found == transforms.end() ? nullptr : found->get();
}

}  // namespace tor::layout
