#pragma once

#include "codec/layout/named_fields.hpp"

namespace tor::pakd {

struct Header : NamedFields {
  static Header of(const Spec& spec) { return named_fields<Header>(spec, "pakd", "Header"); }

  RecordField magic = constant("magic");
  RecordField count = field("count");
  RecordField offsets = array("offsets", count);
  RecordField end = field("end");
  RecordField ids = field("ids", {.type = "u32[]", .size = "4 × count, or 0", .any_order = true});
  RecordField header_padding = field("header_padding", {"raw[]", "1 to 16"});
  RecordField padding = field("padding", {"raw[]", "1 to 16", "after each entry"});

  /// Where `end` lies in a pack of this many entries.
  std::uint64_t end_at(std::uint64_t entries) const { return size() + offsets.size * entries; }
};

}  // namespace tor::pakd
