#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/support/os/files.hpp"
#include "harness/support/os/windows_api.hpp"

namespace tor {

std::string path_text(const fs::path& path) {
  std::string text = os::to_narrow(path.native());
  std::ranges::replace(text, '\\', '/');
  return text;
}

}  // namespace tor

namespace tor::os {
namespace {

std::wstring without_long_prefix(std::wstring path) {
  if (path.starts_with(LR"(\\?\UNC\)")) return path.erase(2, 6);
  return path.starts_with(LR"(\\?\)") && path.find(L':') == 5 ? path.substr(4) : path;
}

/// Calls a function that gives the size it needs when its buffer is too small. Empty if it fails.
std::wstring ask_for_path(const std::function<DWORD(wchar_t*, DWORD)>& ask) {
  std::wstring path(ask(nullptr, 0), L'\0');
  const DWORD size = path.empty() ? 0 : ask(path.data(), static_cast<DWORD>(path.size()));
  return without_long_prefix(path.substr(0, size < path.size() ? size : 0));
}

/// Whatever follows its first dot.
bool names_a_device(std::string_view name) {
  const std::string stem = lower(name.substr(0, name.find('.')));
  const std::string_view bare = std::string_view(stem).substr(0, stem.find_last_not_of(' ') + 1);
  if (bare.starts_with("com") || bare.starts_with("lpt")) {
    const std::string_view port = bare.substr(3);
    return (port.size() == 1 && port >= "1" && port <= "9") || port == "¹" || port == "²" ||
           port == "³";
  }
  return bare == "con" || bare == "prn" || bare == "aux" || bare == "nul" || bare == "conin$" ||
         bare == "conout$";
}

}  // namespace

std::wstring wide_path(std::string_view text) {
  return without_long_prefix(to_wide(text));
}

std::string fault_in_name(std::string_view name) {
  if (!is_utf8(name)) return "Windows needs a name that is Unicode text";
  for (const char letter : name) {
    if (static_cast<unsigned char>(letter) < ' ')
      return "Windows allows no control character in a name";
    if (std::string_view(R"(<>:"\|?*)").find(letter) != std::string_view::npos)
      return fmt::format("Windows allows no {} in a name", letter);
  }
  if (name.ends_with('.') || name.ends_with(' '))
    return "Windows drops a dot or space from the end of a name";
  return names_a_device(name) ? "Windows keeps this name for a device" : "";
}

fs::file_status link_status(const fs::path& path, std::error_code& error) {
  error.clear();
  const DWORD attributes = ::GetFileAttributesW(path.c_str());
  if (attributes != INVALID_FILE_ATTRIBUTES && (attributes & FILE_ATTRIBUTE_REPARSE_POINT) != 0) {
    // Files that are compressed, or kept in a cloud, are reparse points too.
    const Handle link = open_shared(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING,
                                    FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT);
    FILE_ATTRIBUTE_TAG_INFO info{};
    ::GetFileInformationByHandleEx(link.get(), FileAttributeTagInfo, &info, sizeof info);
    if (info.ReparseTag == 0 || IsReparseTagNameSurrogate(info.ReparseTag))
      return fs::file_status(fs::file_type::symlink);
  }
  return status(path, error);
}

fs::path real_path(const fs::path& path, std::error_code& error) {
  fs::path whole = ask_for_path([&](wchar_t* into, DWORD size) {
    return ::GetFullPathNameW(path.c_str(), size, into, nullptr);
  });
  error = whole.empty() ? last_error() : std::error_code();
  fs::path absent;
  for (fs::path start = whole; start.has_relative_path(); start = start.parent_path()) {
    const Handle open = open_shared(start, 0);
    const fs::path real = ask_for_path([&](wchar_t* into, DWORD size) {
      return open ? ::GetFinalPathNameByHandleW(open.get(), into, size, 0) : 0;
    });
    if (!real.empty()) return absent.empty() ? real : real / absent;
    absent = absent.empty() ? start.filename() : start.filename() / absent;
  }
  return whole;
}

void remove_tree(const fs::path& path, std::error_code& error) {
  const fs::file_status kind = link_status(path, error);
  if (kind.type() == fs::file_type::not_found) return error.clear();
  if (is_directory(kind)) {
    for (fs::directory_iterator item(path, error); !error && item != fs::directory_iterator();) {
      remove_tree(*item, error);
      if (!error) item.increment(error);
    }
  }
  if (error) return;
  // What is read-only cannot be removed, and OneDrive marks folders so.
  if (!is_symlink(kind)) ::SetFileAttributesW(path.c_str(), FILE_ATTRIBUTE_NORMAL);
  const bool is_folder = (::GetFileAttributesW(path.c_str()) & FILE_ATTRIBUTE_DIRECTORY) != 0;
  const auto remove = is_folder ? ::RemoveDirectoryW : ::DeleteFileW;
  if (!patiently([&] { return remove(path.c_str()) != 0; })) error = last_error();
}

}  // namespace tor::os
