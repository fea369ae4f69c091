#include "harness/support/failure.hpp"
#include "harness/support/os/files.hpp"
#include "harness/support/os/windows_api.hpp"

// Windows cannot lock a folder. So a lock is a named event, which exists while a process holds it.
// Each side makes its own before it looks for the other's, so at least one of two sees the other.
namespace tor::os {
namespace {

std::wstring mark_name(FileId folder, Access access) {
  return to_wide(fmt::format(R"(Global\torcodec-{:x}-{:x}-{:x}-{})", folder.device,
                             folder.number_high, folder.number,
                             access == Access::write ? "writer" : "readers"));
}

bool is_marked(FileId folder, Access access) {
  const Handle mark(::OpenEventW(SYNCHRONIZE, FALSE, mark_name(folder, access).c_str()));
  return mark || ::GetLastError() == ERROR_ACCESS_DENIED;
}

}  // namespace

std::unique_ptr<OpenFolder> OpenFolder::at(const fs::path& path) {
  // It is not kept open, as that would hold up its removal.
  const std::optional<FileId> id = id_of(path);
  if (id) return std::make_unique<OpenFolder>(nullptr, *id);
  const std::error_code error = last_error();
  if (error == std::errc::no_such_file_or_directory) return nullptr;
  throw Failure("{}: cannot open: {}", path_text(path), error.message());
}

OpenFolder::~OpenFolder() {
  if (handle_ != nullptr) ::CloseHandle(handle_);
}

bool OpenFolder::lock(Access access, const std::function<void()>& before_waiting) {
  if (handle_ != nullptr && (for_writing_ || access == Access::read)) return true;
  // Two readers that both came to write would otherwise wait for each other.
  if (handle_ != nullptr) ::CloseHandle(std::exchange(handle_, nullptr));
  for_writing_ = access == Access::write;
  auto pause = [&, said = false]() mutable {
    if (!std::exchange(said, true)) before_waiting();
    ::Sleep(20);
  };
  const std::wstring name = mark_name(id_, access);
  for (;; pause()) {
    ::SetLastError(ERROR_SUCCESS);
    Handle mark(::CreateEventW(nullptr, TRUE, FALSE, name.c_str()));
    const DWORD error = ::GetLastError();
    // Access is denied while the mark is another user's.
    if (!mark && error != ERROR_ACCESS_DENIED) return false;
    if (!mark || (for_writing_ ? error == ERROR_ALREADY_EXISTS : is_marked(id_, Access::write)))
      continue;
    while (for_writing_ && is_marked(id_, Access::read)) pause();
    handle_ = mark.release();
    return true;
  }
}

}  // namespace tor::os
