#pragma once

#include "codec/layout/coded_record.hpp"

namespace tor::pakd {

struct Header : layout::CodedRecord {
  static Header of(const Spec& spec) {
    return layout::coded_record<Header>(spec, "pakd", "Header");
  }

  layout::CodedField magic = constant("magic");
  layout::CodedField count = field("count");
  layout::CodedField offsets = array("offsets", count);
  layout::CodedField end = field("end");
  layout::CodedField ids =
      field("ids", {.type = "u32[]", .size = "4 × count, or 0", .any_order = true});
  layout::CodedField header_padding = field("header_padding", {"raw[]", "1 to 16"});
  layout::CodedField padding = field("padding", {"raw[]", "1 to 16", "after each entry"});

  /// Where `end` lies in a pack of this many entries.
  std::uint64_t end_at(std::uint64_t entries) const { return size() + offsets.size * entries; }
};

}  // namespace tor::pakd
