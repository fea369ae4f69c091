#pragma once

#include "harness/jobs/show/parts.hpp"

namespace tor::show {

/// The `tree` of --json, as JSON text: that of an entry, or of any part.
std::string value_json(const Node& node);
std::string value_json(const Parts& parts, PartId id);

/// For people, on one line. Text is cut after `most` bytes, and raw bytes after 16. For a part with
/// no value it says what the part is, or is empty.
std::string value_text(const Parts& parts, PartId id, std::size_t most = 100);

/// Whether its value is raw bytes, and not a number or text.
bool is_raw(const Parts& parts, PartId id);

}  // namespace tor::show
