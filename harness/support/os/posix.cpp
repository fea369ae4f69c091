#include <fcntl.h>
#include <fnmatch.h>
#include <malloc.h>
#include <sys/file.h>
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

void flush_with(int (*flush)(int), const std::filesystem::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) fail(path, "flush", errno);
  const int result = flush(descriptor);
  const int error = errno;
  ::close(descriptor);
  if (result != 0 && error != EINVAL && error != ENOSYS) fail(path, "flush", error);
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
  flush_with(::fsync, path);
}

void flush_file_system(const std::filesystem::path& folder) {
  flush_with(::syncfs, folder);
}

std::optional<FileId> id_of(const std::filesystem::path& path) {
  struct stat status{};
  if (::stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileId{status.st_dev, status.st_ino};
}

std::int64_t change_time(const std::filesystem::path& path) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0) return 0;
  return status.st_ctim.tv_sec * 1'000'000'000 + status.st_ctim.tv_nsec;
}

std::unique_ptr<OpenFolder> OpenFolder::at(const std::filesystem::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
  if (descriptor < 0 && errno == ENOENT) return nullptr;
  struct stat status{};
  if (descriptor < 0 || ::fstat(descriptor, &status) != 0) fail(path, "open", errno);
  return std::make_unique<OpenFolder>(descriptor, FileId{status.st_dev, status.st_ino});
}

OpenFolder::~OpenFolder() {
  ::close(descriptor_);
}

bool OpenFolder::lock(Access access, const std::function<void()>& before_waiting) {
  for_writing_ = for_writing_ || access == Access::write;
  const int kind = for_writing_ ? LOCK_EX : LOCK_SH;
  if (::flock(descriptor_, kind | LOCK_NB) == 0) return true;
  if (errno != EWOULDBLOCK) return false;
  before_waiting();
  while (::flock(descriptor_, kind) != 0) {
    if (errno != EINTR) return false;
  }
  return true;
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
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    // Results that nobody can get stay a failure, so standard output is not made writable.
    if (::fcntl(stream, F_GETFD) < 0) {
      ::open("/dev/null", stream == STDERR_FILENO ? O_WRONLY : O_RDONLY);
    }
  }
}

}  // namespace tor::os
