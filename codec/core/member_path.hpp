#pragma once

#include <string>

/// What the decoder and the harness must agree on about paths. Not installed.
namespace tor {

/// Archives, CUE sheets and file tables that were made on Windows have backslashes.
std::string with_slashes(std::string_view path);

/// Where `tor build` and `tor merge` list the files that they wrote into a folder.
inline constexpr std::string_view output_record_name = ".tor-written.json";

/// Whether a file manager or tor left this file, or a folder on its path, for its own use.
bool is_litter(std::string_view path);

}  // namespace tor
