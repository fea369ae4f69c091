#include <fcntl.h>
#include <fnmatch.h>
#include <malloc.h>
#include <sys/stat.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>

#include "harness/support/failure.hpp"
#include "harness/support/os/os.hpp"

namespace tor::os {
namespace {

[[noreturn]] void fail(const std::filesystem::path& path, std::string_view action, int error) {
  throw Failure("{}: cannot {}: {}", path.string(), action, std::generic_category().message(error));
}

void write_all(int descriptor, ByteSpan bytes, const std::filesystem::path& shown) {
  while (!bytes.empty()) {
    const ssize_t written = ::write(descriptor, bytes.data(), bytes.size());
    if (written > 0) {
      bytes = bytes.subspan(written);
    } else if (written == 0 || errno != EINTR) {
      fail(shown, "write", written == 0 ? ENOSPC : errno);
    }
  }
}

void write_and_close(int descriptor, const Pieces& pieces, const std::filesystem::path& shown) {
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

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : path_(path), descriptor_(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC)) {
  if (descriptor_ < 0) fail(path, "read", errno);
  struct stat status{};
  if (::fstat(descriptor_, &status) != 0 || !S_ISREG(status.st_mode)) {
    ::close(descriptor_);
    throw Failure("{}: cannot read: it is not a regular file", path.string());
  }
  size_ = status.st_size;
}

InputFile::~InputFile() {
  ::close(descriptor_);
}

void InputFile::read(std::span<std::uint8_t> into) {
  position_ += into.size();
  while (!into.empty()) {
    const ssize_t count = ::read(descriptor_, into.data(), into.size());
    if (count == 0) throw Failure("{}: the file shrank while it was being read", path_.string());
    if (count < 0 && errno != EINTR) fail(path_, "read", errno);
    if (count > 0) into = into.subspan(count);
  }
  std::uint8_t beyond = 0;
  if (position_ == size_ && ::read(descriptor_, &beyond, 1) > 0) {
    throw Failure("{}: the file grew while it was being read", path_.string());
  }
}

void InputFile::read_at(std::uint64_t offset, std::span<std::uint8_t> into) const {
  for (std::size_t done = 0; done < into.size();) {
    const ssize_t count =
        ::pread(descriptor_, &into[done], into.size() - done, static_cast<off_t>(offset + done));
    if (count == 0) throw Failure("{}: the file shrank while it was being read", path_.string());
    if (count < 0 && errno != EINTR) fail(path_, "read", errno);
    if (count > 0) done += count;
  }
}

void write_new_file(const std::filesystem::path& path, const Pieces& pieces,
                    const std::filesystem::path& shown) {
  write_and_close(::open(path.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666), pieces,
                  shown);
}

void append_to_file(const std::filesystem::path& path, ByteSpan bytes) {
  // As one piece, so that another writer's text cannot land in the middle.
  write_and_close(::open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666),
                  pieces_of(bytes, bytes.size()), path);
}

void flush_to_disk(const std::filesystem::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail(path, "flush", errno);
  // One call for a folder's whole file system is far quicker than one for each small file in it.
  const int result = is_directory(path) ? ::syncfs(descriptor) : ::fsync(descriptor);
  const int error = errno;
  ::close(descriptor);
  if (result != 0 && error != EINVAL && error != ENOSYS) fail(path, "flush", error);
}

bool exchange(const std::filesystem::path& a, const std::filesystem::path& b) {
  if (::renameat2(AT_FDCWD, a.c_str(), AT_FDCWD, b.c_str(), RENAME_EXCHANGE) == 0) return true;
  if (errno == EINVAL || errno == ENOSYS || errno == EXDEV || errno == EBUSY) return false;
  fail(b, "replace", errno);
}

bool replaceable(const std::filesystem::path& folder) {
  struct statx own{};
  struct statx parent{};
  return ::statx(AT_FDCWD, folder.c_str(), 0, STATX_MNT_ID, &own) == 0 &&
         ::statx(AT_FDCWD, folder.parent_path().c_str(), 0, STATX_MNT_ID, &parent) == 0 &&
         own.stx_uid == ::geteuid() && (own.stx_mode & S_ISVTX) == 0 &&
         own.stx_mnt_id == parent.stx_mnt_id && own.stx_dev_major == parent.stx_dev_major &&
         own.stx_dev_minor == parent.stx_dev_minor &&
         ::access(folder.parent_path().c_str(), W_OK) == 0;
}

bool is_terminal(Stream stream) {
  return ::isatty(stream == Stream::output ? STDOUT_FILENO : STDERR_FILENO) == 1;
}

bool matches_glob(const std::string& glob, const std::string& name) {
  return ::fnmatch(glob.c_str(), name.c_str(), 0) == 0;
}

long process_id() {
  return ::getpid();
}

bool process_is_running(long id) {
  return ::kill(static_cast<pid_t>(id), 0) == 0 || errno != ESRCH;
}

void prepare_process() {
#ifdef __GLIBC__
  constexpr int mebibyte = 1 << 20;
  ::mallopt(M_MMAP_MAX, 0);
  ::mallopt(M_TRIM_THRESHOLD, 1024 * mebibyte);
  ::mallopt(M_TOP_PAD, 16 * mebibyte);
#endif
  std::signal(SIGXFSZ, SIG_IGN);
}

}  // namespace tor::os
