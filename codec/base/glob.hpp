#pragma once

#include <string_view>

namespace tor {

/// Whether `path` ends with the folders and name in `pattern`, in any letter case.
/// A `*` stands for any part of one name.
bool path_ends_with(std::string_view path, std::string_view pattern);

}  // namespace tor
