#include "harness/support/os/windows_api.hpp"

namespace tor::os {

std::wstring to_wide(std::string_view text) {
  std::wstring wide(text.size(), L'\0');
  wide.resize(::MultiByteToWideChar(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                    wide.data(), static_cast<int>(wide.size())));
  return wide;
}

std::string to_narrow(std::wstring_view text) {
  std::string narrow(3 * text.size(), '\0');
  narrow.resize(::WideCharToMultiByte(CP_UTF8, 0, text.data(), static_cast<int>(text.size()),
                                      narrow.data(), static_cast<int>(narrow.size()), nullptr,
                                      nullptr));
  return narrow;
}

std::error_code last_error() {
  const DWORD error = ::GetLastError();
  if (error == ERROR_SHARING_VIOLATION) return std::make_error_code(std::errc::text_file_busy);
  const std::error_condition same =
      std::system_category().default_error_condition(static_cast<int>(error));
  return {same.value(), same.category()};
}

bool patiently(const std::function<bool()>& attempt) {
  constexpr DWORD longest_pause_ms = 2048;
  for (DWORD pause = 1; !attempt(); pause *= 2) {
    const DWORD error = ::GetLastError();
    // The last two come of an open file inside a folder.
    const bool in_use = error == ERROR_SHARING_VIOLATION || error == ERROR_ACCESS_DENIED ||
                        error == ERROR_DIR_NOT_EMPTY;
    if (!in_use || pause > longest_pause_ms) return false;
    ::Sleep(pause);
  }
  return true;
}

Handle open_shared(const fs::path& path, DWORD access, DWORD disposition, DWORD flags) {
  return Handle(::CreateFileW(path.c_str(), access,
                              FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, nullptr,
                              disposition, flags, nullptr));
}

}  // namespace tor::os
