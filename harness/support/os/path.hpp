#pragma once

#include <filesystem>
#include <string>

/// The one place where text becomes a path, and a path text. Include this, never <filesystem>.
namespace tor {

namespace fs = std::filesystem;

/// With forward slashes, and on Windows as UTF-8.
std::string path_text(const fs::path& path);

}  // namespace tor

#ifdef _WIN32
namespace tor::os {

/// From UTF-8. It also drops a leading `\\?\`, which the standard library takes for a folder.
std::wstring wide_path(std::string_view text);

}  // namespace tor::os

// libstdc++ 12 reads a narrow path in the C locale, but writes it as UTF-8. Every conversion from
// `char`, the implicit ones too, goes through this.
template <>  // NOLINTNEXTLINE(bugprone-reserved-identifier): the name is the library's.
inline auto std::filesystem::path::_S_convert<char>(const char* first, const char* last) {
  return tor::os::wide_path({first, last});
}
#endif
