#include "codec/core/probe.hpp"

namespace tor {

std::optional<Range> find_range(const Node& node, std::string_view field) {
  const auto found = std::ranges::find(node.ranges.kinds(), field, &Range::field);
  return found == node.ranges.kinds().end() ? std::nullopt : std::optional(*found);
}

Bytes with_number(const Node& node, std::size_t offset, std::size_t size, std::uint64_t value) {
  Bytes bytes(node.consumed());
  store_le(bytes.data() + offset, size, value);
  return bytes;
}

std::optional<Bytes> with_field(const Node& node, std::string_view field, std::uint64_t value) {
  const std::optional<Range> range = find_range(node, field);
  if (!range) return std::nullopt;
  return with_number(node, range->offset, std::min<std::size_t>(range->size, 8), value);
}

std::optional<Bytes> with_flipped(const Node& node, std::string_view field) {
  const std::optional<Range> range = find_range(node, field);
  if (!range) return std::nullopt;
  return with_number(node, range->offset, 1, node.source[range->offset] ^ 1U);
}

Bytes cut_to(const Node& node, std::size_t length) {
  return Bytes(node.source.first(length));
}

ProbeResult run_probe(const Registry& registry, std::string_view name, const Node& node, Rule rule,
                      DecodeOptions options) {
  Node guide{.format = node.format};
  guide.content.settings = node.content.settings;
  options.guide = &guide;
  options.ranges = false;
  for (const auto& format : registry.formats()) {
    for (const FormatOption& option : format->info().options) {
      if (option.lenient) options.settings.erase(std::string(option.name));
    }
  }
  const auto refuser_of = [&](const Bytes& damaged) {
    const Tree tree = decode(registry, name, damaged, options);
    return tree.root.refusals.empty() ? "" : tree.root.refusals.front().rule;
  };
  ProbeResult found;
  const auto attempt = [&](const Bytes& damaged, bool certain) {
    // Damage that another rule refuses first says nothing of this one.
    const std::string refuser = refuser_of(damaged);
    if (refuser == rule || (certain && refuser.empty()))
      found = {true, refuser, Bytes(ByteSpan(damaged))};
    return found.tried;
  };
  if (node.format->search_probes(rule, node, attempt)) return found;
  std::optional<Bytes> damaged = node.format->probe(rule, node);
  return damaged ? ProbeResult{true, refuser_of(*damaged), std::move(*damaged)} : ProbeResult();
}

}  // namespace tor
