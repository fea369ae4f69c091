#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/support/failure.hpp"
#include "harness/support/os/files.hpp"

namespace tor {

std::string path_text(const fs::path& path) {
  return path.native();
}

}  // namespace tor

namespace tor::os {
namespace {

[[noreturn]] void fail(const fs::path& path, std::string_view action, int error) {
  throw Failure("{}: cannot {}: {}", path_text(path), action,
                std::generic_category().message(error));
}

void write_all(int descriptor, ByteSpan bytes, const fs::path& shown) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written > 0) {
      bytes = bytes.subspan(written);
    } else if (written == 0 || errno != EINTR) {
      fail(shown, "write", written == 0 ? ENOSPC : errno);
    }
  }
}

void write_and_close(int descriptor, const Pieces& pieces, const fs::path& shown) {
  if (descriptor < 0) fail(shown, "write", errno);
  try {
    for (ByteSpan piece = pieces(); !piece.empty(); piece = pieces()) {
      write_all(descriptor, piece, shown);
    }
  } catch (...) {
    ::close(descriptor);
    throw;
  }
  if (::close(descriptor) != 0) fail(shown, "write", errno);
}

void flush_with(int (*flush)(int), const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail(path, "flush", errno);
  const int result = flush(descriptor);
  const int error = errno;
  ::close(descriptor);
  if (result != 0 && error != EINVAL && error != ENOSYS) fail(path, "flush", error);
}

}  // namespace

InputFile::InputFile(const fs::path& path)
    : path_(path), handle_(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)) {
  if (handle_ < 0) fail(path, "read", errno);
  struct stat status{};
  if (::fstat(handle_, &status) != 0 || !S_ISREG(status.st_mode)) {
    ::close(handle_);
    throw Failure("{}: cannot read: it is not a regular file", path_text(path));
  }
  size_ = status.st_size;
}

InputFile::~InputFile() {
  ::close(handle_);
}

std::size_t InputFile::read_some(std::uint64_t offset, std::span<std::uint8_t> into) const {
  while (true) {
    const ssize_t count = ::pread(handle_, into.data(), into.size(), static_cast<off_t>(offset));
    if (count >= 0) return count;
    if (errno != EINTR) fail(path_, "read", errno);
  }
}

void write_new_file(const fs::path& path, const Pieces& pieces, const fs::path& shown) {
  write_and_close(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), pieces,
                  shown);
}

void append_to_file(const fs::path& path, ByteSpan bytes) {
  // As one piece, so that another writer's text cannot land in the middle.
  write_and_close(::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666),
                  pieces_of(bytes, bytes.size()), path);
}

void flush_to_disk(const fs::path& path) {
  flush_with(::fsync, path);
}

void flush_tree(const fs::path& folder) {
  // Its whole file system, which is far quicker than a call for each small file.
  flush_with(::syncfs, folder);
}

void rename(const fs::path& from, const fs::path& to, std::error_code& error) {
  fs::rename(from, to, error);
}

void require_replaceable(const fs::path& /*path*/) {
  // Here that depends on its folder alone.
}

std::string fault_in_name(std::string_view name) {
  return name.find('\0') == name.npos ? "" : "a name can hold no zero byte";
}

std::optional<FileId> id_of(const fs::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileId{status.st_dev, status.st_ino};
}

std::int64_t change_time(const fs::path& path) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0) return 0;
  return status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec;
}

fs::file_status link_status(const fs::path& path, std::error_code& error) {
  return symlink_status(path, error);
}

std::uint64_t size_of(const fs::path& path, std::error_code& error) {
  return file_size(path, error);
}

fs::path real_path(const fs::path& path, std::error_code& error) {
  return weakly_canonical(absolute(path), error);
}

void remove_tree(const fs::path& path, std::error_code& error) {
  remove_all(path, error);
}

std::unique_ptr<OpenFolder> OpenFolder::at(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0 && errno == ENOENT) return nullptr;
  struct stat status{};
  if (descriptor < 0 || ::fstat(descriptor, &status) != 0) fail(path, "open", errno);
  return std::make_unique<OpenFolder>(descriptor, FileId{status.st_dev, status.st_ino});
}

OpenFolder::~OpenFolder() {
  ::close(handle_);
}

bool OpenFolder::lock(Access access, const std::function<void()>& before_waiting) {
  for_writing_ = for_writing_ || access == Access::write;
  const int kind = for_writing_ ? LOCK_EX : LOCK_SH;
  if (::flock(handle_, kind | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) return false;
  before_waiting();
  while (::flock(handle_, kind) != 0) {
    if (errno != EINTR) return false;
  }
  return true;
}

}  // namespace tor::os
