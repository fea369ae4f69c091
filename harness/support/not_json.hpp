#pragma once

#include <string_view>

namespace tor {

/// What people and their tools leave in a file of JSON: "a comment, which JSON cannot hold". Empty
/// if the line is nothing of the kind.
std::string_view non_json_kind(std::string_view line);

inline constexpr std::string_view lfs_pointer_advice = "a Git LFS pointer; run git lfs pull";

/// Whether this is the start of the text that Git LFS leaves in place of a file.
bool is_lfs_pointer(std::string_view start);

}  // namespace tor
