#pragma once

#include "harness/jobs/show/values.hpp"
#include "harness/support/json.hpp"

namespace tor::show {

/// "49 48 44 52", and the same bytes as letters, for each 16 bytes.
std::string hex_and_letters(ByteSpan bytes);

/// The bytes of a part in order, each field on its own line with its path and value. What a stream
/// holds follows the stream's region. Long fields are cut short unless `whole`.
std::vector<std::string> hex_dump(const Parts& parts, PartId id, bool whole);

/// The same for the few fields around `leaf`, whose dump starts at the line that holds `offset`.
std::vector<std::string> hex_dump_around(const Parts& parts, PartId leaf, std::size_t offset);

/// The fields of an entry's own bytes, for --json.
Json fields_json(const Parts& parts, PartId entry);

}  // namespace tor::show
