#pragma once

#include "codec/core/node.hpp"
#include "harness/support/json.hpp"

namespace tor {

/// A layer's bytes in order, each field on its own line with its name and value. The node must
/// have its ranges. Long fields are cut short unless `whole`.
std::vector<std::string> hex_dump(const Node& node, bool whole);

/// The same fields, for --json.
Json fields_json(const Node& node);

}  // namespace tor
