#pragma once

#include <string>
#include <vector>

#include "harness/store/golden/accepted_tables.hpp"

/// Version 1 stored a layer as an export does, with its bytes as hex. It cannot be converted
/// without its source, so it stays so in a version 2 set until its entry is accepted again.
namespace tor::version_1 {

/// For an item of a source's list of layers.
bool is_golden_layer(const Json& layer);

/// The files that it names. Throws Json::Error.
std::vector<std::string> files_of_golden_layer(const Json& layer);

/// A tree of that one layer, from the set in `folder`. Throws Failure if a file was altered, and
/// Json::Error or PageError.
Tree read_golden_layer(const Json& layer, const LayerRecord& record, const fs::path& folder,
                       const std::string& source, const AcceptedFormats& formats,
                       const DecodeOptions& options);

}  // namespace tor::version_1
