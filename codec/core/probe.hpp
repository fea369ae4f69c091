#pragma once

#include "codec/core/decode.hpp"

namespace tor {

// For writing Format::probe().

/// The first range of this field, if the entry has one.
std::optional<Range> find_range(const Node& node, std::string_view field);

/// The entry's consumed bytes, with a little-endian number written over some of them.
Bytes with_number(const Node& node, std::size_t offset, std::size_t size, std::uint64_t value);

/// The same, over the first range of `field`; nothing if the entry has no such field.
std::optional<Bytes> with_field(const Node& node, std::string_view field, std::uint64_t value);

/// The same, with the lowest bit of the field's first byte inverted.
std::optional<Bytes> with_flipped(const Node& node, std::string_view field);

/// The entry's first `length` bytes.
Bytes cut_to(const Node& node, std::size_t length);

struct ProbeResult {
  bool tried = false;      ///< False if the entry offers no place to break the rule.
  std::string refused_by;  ///< Empty if the damage was accepted.
  Bytes damaged;
};

/// Damages an accepted entry so as to break `rule`, and decodes it again, strictly.
/// `node` must have its ranges, and `name` is the path of its file.
ProbeResult run_probe(const Registry& registry, std::string_view name, const Node& node, Rule rule,
                      DecodeOptions options);

}  // namespace tor
