#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/diff/changes.hpp"

namespace tor {
namespace {

/// Where `bytes[at]` lies in the node's span, if the bytes are a part of that.
ChangeSite site_in(const Node& node, ByteSpan bytes, std::size_t at) {
  const auto start = reinterpret_cast<std::uintptr_t>(bytes.data()) -
                     reinterpret_cast<std::uintptr_t>(node.source.data());
  if (node.source.empty() || start > node.source.size()) return {};
  return {.node = &node, .offset = start + at};
}

}  // namespace

void compare_bytes(const Node& a, ByteSpan a_bytes, const Node& b, ByteSpan b_bytes,
                   const std::string& field, Changes& changes) {
  const std::size_t first = std::ranges::mismatch(a_bytes, b_bytes).in1 - a_bytes.begin();
  ByteSpan before = a_bytes.subspan(first);
  ByteSpan after = b_bytes.subspan(first);
  const std::size_t same_end =
      std::mismatch(before.rbegin(), before.rend(), after.rbegin(), after.rend()).first -
      before.rbegin();
  before = before.first(before.size() - same_end);
  after = after.first(after.size() - same_end);
  changes.add([&] {
    return Change{a.entry,
                  "",
                  field,
                  fmt::format("{} -> {}", show_bytes(before), show_bytes(after)),
                  {site_in(a, a_bytes, first), site_in(b, b_bytes, first)}};
  });
}

bool compare_carried(const Node& a, const Node& b, bool padded, Changes& changes) {
  std::map<KeptName, std::array<ByteSpan, 2>> carried;
  for (const auto& [name, kept] : a.content.kept) carried[name][0] = kept.bytes;
  for (const auto& [name, kept] : b.content.kept) carried[name][1] = kept.bytes;
  bool padding_differs = false;
  for (const auto& [name, bytes] : carried) {
    const auto [before, after] = bytes;
    if (name.kind != KeptKind::carried || same_bytes(before, after)) continue;
    if (padded && same_bytes(before.first(length_without_zeros(before)),
                             after.first(length_without_zeros(after)))) {
      padding_differs = true;
    } else {
      compare_bytes(a, before, b, after, name.name, changes);
    }
  }
  return padding_differs;
}

}  // namespace tor
