#pragma once

#include <windows.h>

#include <functional>
#include <memory>
#include <string>

#include "harness/support/os/path.hpp"

namespace tor::os {

std::wstring to_wide(std::string_view text);
std::string to_narrow(std::wstring_view text);

/// As the error that Linux would give, where there is one.
std::error_code last_error();

/// Tries again for a few seconds while a file is in use, since a virus scanner or the indexer opens
/// each new one for a moment. If it gives up, last_error() says why.
bool patiently(const std::function<bool()>& attempt);

/// Null where the call that made it failed.
class Handle {
 public:
  explicit Handle(HANDLE handle = nullptr)
      : handle_(handle == INVALID_HANDLE_VALUE ? nullptr : handle, ::CloseHandle) {}

  HANDLE get() const { return handle_.get(); }
  HANDLE release() { return handle_.release(); }
  explicit operator bool() const { return handle_ != nullptr; }

 private:
  std::unique_ptr<void, decltype(&::CloseHandle)> handle_;
};

/// A file or a folder. It keeps no other program from reading, writing or removing it.
Handle open_shared(const fs::path& path, DWORD access, DWORD disposition = OPEN_EXISTING,
                   DWORD flags = FILE_FLAG_BACKUP_SEMANTICS);

}  // namespace tor::os
