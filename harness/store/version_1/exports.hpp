#pragma once

#include <string>

#include "harness/support/files.hpp"
#include "harness/support/json.hpp"

/// This folder converts the exports and golden sets of format version 1, in memory, as they are
/// read. No other code knows how they differ from today's. tests/release has examples.
namespace tor::version_1 {

/// `object`, with each of the `defaults` that it lacks. Throws Json::Error.
Json with_defaults(Json object, const Json::Object& defaults);

/// A manifest as version 2 has it. One of any other version is returned as it is. Throws
/// Json::Error.
Json converted_manifest(Json manifest);

/// The same for one item of a version 1 list of layers.
Json converted_layer(const Json& layer);

/// location_of() as version 1 made it: from the path as it was typed, which can differ in letter
/// case from the one on disk.
std::string location_as_typed(const fs::path& source);

}  // namespace tor::version_1
