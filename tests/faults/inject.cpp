// Preloaded into the program to break one of its calls.
//   TOR_FAIL_AT=N   the Nth call that changes a file fails, as on a full disk
//   TOR_KILL_AT=N   the process is killed there instead, halfway through a write
//   TOR_SHRINK=FILE FILE is emptied once the program has started to read it
//   TOR_MEANWHILE=COMMAND runs when the output is staged, just before it is put in place
//   TOR_SPELLING=NAME     the link NAME passes for another spelling of its target, as on a disk
//   that
//                         ignores letter case: it opens, but is not listed and is no link

#include <dirent.h>
#include <dlfcn.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>

namespace {

template <class Function>
Function* real(const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

bool is_at(const char* variable, long call) {
  const char* const value = std::getenv(variable);
  return value != nullptr && std::strtol(value, nullptr, 10) == call;
}

/// Outside the template, each of whose forms would keep a count of its own.
long next_call() {
  static std::atomic<long> calls = 0;
  return ++calls;
}

template <class Before>
bool fails(const Before& before_dying) {
  const long call = next_call();
  if (is_at("TOR_KILL_AT", call)) {
    before_dying();
    kill(getpid(), SIGKILL);
  }
  if (!is_at("TOR_FAIL_AT", call)) return false;
  constexpr char mark[] = "injected\n";
  real<decltype(write)>("write")(STDERR_FILENO, mark, sizeof mark - 1);
  errno = ENOSPC;
  return true;
}

template <class... Arguments>
int forward(const char* name, Arguments... arguments) {
  return fails([] {}) ? -1 : real<int(Arguments...)>(name)(arguments...);
}

/// Where the name of TOR_SPELLING ends in `path`, or null.
const char* after_spelling(const char* path) {
  const char* const name = std::getenv("TOR_SPELLING");
  const char* const found = name == nullptr ? nullptr : std::strstr(path, name);
  return found == nullptr ? nullptr : found + std::strlen(name);
}

}  // namespace

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's own names are reserved.
extern "C" {

ssize_t write(int file, const void* bytes, size_t size) {
  auto* const next = real<decltype(write)>("write");
  struct stat status{};
  // The sanitizers write to pipes of their own.
  const bool counts = file > STDERR_FILENO && fstat(file, &status) == 0 && S_ISREG(status.st_mode);
  return counts && fails([&] { next(file, bytes, size / 2); }) ? -1 : next(file, bytes, size);
}

ssize_t pread(int file, void* bytes, size_t size, off_t offset) {
  const char* const path = std::getenv("TOR_SHRINK");
  struct stat opened{};
  struct stat named{};
  if (path != nullptr && fstat(file, &opened) == 0 && stat(path, &named) == 0 &&
      opened.st_ino == named.st_ino && truncate(path, 0) != 0) {
    std::abort();
  }
  return real<decltype(pread)>("pread")(file, bytes, size, offset);
}

int rename(const char* from, const char* to) noexcept {
  return forward("rename", from, to);
}

int mkdir(const char* path, mode_t mode) noexcept {
  return forward("mkdir", path, mode);
}

int fsync(int file) {
  return forward("fsync", file);
}

int syncfs(int file) noexcept {
  const char* const command = std::getenv("TOR_MEANWHILE");
  if (command != nullptr && std::system(command) != 0) std::abort();
  return forward("syncfs", file);
}

int lstat(const char* path, struct stat* status) noexcept {
  const char* const rest = after_spelling(path);
  if (rest != nullptr && *rest == '\0') return stat(path, status);
  return real<decltype(lstat)>("lstat")(path, status);
}

char* realpath(const char* path, char* into) noexcept {
  if (into == nullptr && after_spelling(path) != nullptr) return strdup(path);
  return real<decltype(realpath)>("realpath")(path, into);
}

dirent* readdir(DIR* folder) {
  auto* const next = real<dirent*(DIR*)>("readdir");
  dirent* const item = next(folder);
  return item != nullptr && after_spelling(item->d_name) != nullptr ? next(folder) : item;
}
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
