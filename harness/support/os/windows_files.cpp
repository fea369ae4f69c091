#include "harness/support/failure.hpp"
#include "harness/support/os/files.hpp"
#include "harness/support/os/windows_api.hpp"

namespace tor::os {
namespace {

[[noreturn]] void fail(const fs::path& path, std::string_view action) {
  const std::error_code error = last_error();
  throw Failure(
      "{}: cannot {}: {}", path_text(path), action,
      error == std::errc::text_file_busy ? "another program has it open" : error.message());
}

DWORD at_most_a_gibibyte(std::size_t size) {
  return static_cast<DWORD>(std::min<std::size_t>(size, 1 << 30));
}

void write_all(const Handle& file, ByteSpan bytes, const fs::path& shown) {
  for (DWORD written = 0; !bytes.empty(); bytes = bytes.subspan(written)) {
    if (!::WriteFile(file.get(), bytes.data(), at_most_a_gibibyte(bytes.size()), &written, nullptr))
      fail(shown, "write");
  }
}

}  // namespace

InputFile::InputFile(const fs::path& path) : path_(path), handle_(nullptr) {
  Handle file = open_shared(path, GENERIC_READ);
  if (!file) fail(path, "read");
  BY_HANDLE_FILE_INFORMATION info{};
  if (::GetFileType(file.get()) != FILE_TYPE_DISK ||
      !::GetFileInformationByHandle(file.get(), &info) ||
      (info.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY) != 0) {
    throw Failure("{}: cannot read: it is not a regular file", path_text(path));
  }
  size_ = std::uint64_t{info.nFileSizeHigh} << 32 | info.nFileSizeLow;
  handle_ = file.release();
}

InputFile::~InputFile() {
  ::CloseHandle(handle_);
}

std::size_t InputFile::read_some(std::uint64_t offset, std::span<std::uint8_t> into) const {
  OVERLAPPED place{};
  place.Offset = static_cast<DWORD>(offset);
  place.OffsetHigh = static_cast<DWORD>(offset >> 32);
  DWORD count = 0;
  if (!::ReadFile(handle_, into.data(), at_most_a_gibibyte(into.size()), &count, &place) &&
      ::GetLastError() != ERROR_HANDLE_EOF) {
    fail(path_, "read");
  }
  return count;
}

void write_new_file(const fs::path& path, const Pieces& pieces, const fs::path& shown) {
  if (path.native().size() >= MAX_PATH) {
    throw Failure("{}: cannot write: Windows allows a path {} characters, and this needs {}",
                  path_text(shown), MAX_PATH - 1, path.native().size());
  }
  const Handle file = open_shared(path, GENERIC_WRITE, CREATE_NEW, FILE_ATTRIBUTE_NORMAL);
  if (!file) fail(shown, "write");
  for (ByteSpan piece = pieces(); !piece.empty(); piece = pieces()) write_all(file, piece, shown);
}

void append_to_file(const fs::path& path, ByteSpan bytes) {
  const Handle file = open_shared(path, FILE_APPEND_DATA, OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL);
  if (!file) fail(path, "write");
  write_all(file, bytes, path);
}

void flush_to_disk(const fs::path& path) {
  const auto flush = [&] {
    const Handle file = open_shared(path, GENERIC_WRITE);
    return file && ::FlushFileBuffers(file.get());
  };
  // Windows does not promise that a folder can be flushed, so rename() writes through.
  if (is_directory(path)) {
    flush();
  } else if (!patiently(flush)) {
    fail(path, "flush");
  }
}

void flush_tree(const fs::path& folder) {
  // Only an administrator may flush a whole volume.
  for (const fs::directory_entry& item : fs::recursive_directory_iterator(folder))
    flush_to_disk(item.path());
  flush_to_disk(folder);
}

void rename(const fs::path& from, const fs::path& to, std::error_code& error) {
  const bool moved = patiently([&] {
    return ::MoveFileExW(from.c_str(), to.c_str(),
                         MOVEFILE_REPLACE_EXISTING | MOVEFILE_WRITE_THROUGH) != 0;
  });
  error = moved ? std::error_code() : last_error();
}

void require_replaceable(const fs::path& path) {
  const DWORD attributes = ::GetFileAttributesW(path.c_str());
  if (attributes == INVALID_FILE_ATTRIBUTES) return;
  if ((attributes & FILE_ATTRIBUTE_READONLY) != 0)
    throw Failure("{}: cannot write: it is read-only", path_text(path));
  const auto is_free = [&] {
    return static_cast<bool>(Handle(::CreateFileW(path.c_str(), DELETE, 0, nullptr, OPEN_EXISTING,
                                                  FILE_FLAG_BACKUP_SEMANTICS, nullptr)));
  };
  if (!patiently(is_free)) fail(path, "write");
}

std::uint64_t size_of(const fs::path& path, std::error_code& error) {
  const Handle file = open_shared(path, FILE_READ_ATTRIBUTES);
  FILE_STANDARD_INFO info{};
  error.clear();
  if (!file || !::GetFileInformationByHandleEx(file.get(), FileStandardInfo, &info, sizeof info))
    error = last_error();
  if (info.Directory != 0) error = std::make_error_code(std::errc::is_a_directory);
  return info.EndOfFile.QuadPart;
}

std::optional<FileId> id_of(const fs::path& path) {
  const Handle file = open_shared(path, 0);
  if (!file) return std::nullopt;
  FileId id;
  FILE_ID_INFO wide{};
  BY_HANDLE_FILE_INFORMATION narrow{};
  // Only the wide id is unique on ReFS, and FAT has only the narrow one.
  if (::GetFileInformationByHandleEx(file.get(), FileIdInfo, &wide, sizeof wide)) {
    id = {wide.VolumeSerialNumber, load_le(wide.FileId.Identifier, 8),
          load_le(wide.FileId.Identifier + 8, 8)};
  } else if (::GetFileInformationByHandle(file.get(), &narrow)) {
    id = {narrow.dwVolumeSerialNumber,
          std::uint64_t{narrow.nFileIndexHigh} << 32 | narrow.nFileIndexLow};
  } else {
    return std::nullopt;
  }
  // WebDAV and some virtual drives give every file the same number.
  const auto is_blank = [](std::uint64_t half) { return half == 0 || half == UINT64_MAX; };
  if (is_blank(id.number) && is_blank(id.number_high)) {
    std::error_code ignored;
    std::wstring name = real_path(path, ignored).native();
    ::CharUpperW(name.data());
    id.number = std::hash<std::wstring>()(name);
  }
  return id;
}

std::int64_t change_time(const fs::path& path) {
  constexpr std::int64_t ticks_before_1970 = 116'444'736'000'000'000;
  const Handle file = open_shared(path, FILE_READ_ATTRIBUTES);
  FILE_BASIC_INFO info{};
  if (!file || !::GetFileInformationByHandleEx(file.get(), FileBasicInfo, &info, sizeof info))
    return 0;
  // FAT keeps no time of change.
  const LARGE_INTEGER ticks = info.ChangeTime.QuadPart != 0 ? info.ChangeTime : info.LastWriteTime;
  return (ticks.QuadPart - ticks_before_1970) * 100;
}

}  // namespace tor::os
