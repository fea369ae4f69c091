#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>

#include "harness/support/failure.hpp"
#include "harness/support/os/mapping.hpp"

namespace tor::os {
namespace {

void (*report_mapping_fault)(const void*) = nullptr;

[[noreturn]] void fail_to_make_scratch(int error) {
  if (error == ENOMEM) throw std::bad_alloc();
  throw Failure("cannot make a scratch file: {}; TMPDIR chooses its folder",
                std::generic_category().message(error));
}

}  // namespace

ByteSpan InputFile::map() const {
  void* const start = ::mmap(nullptr, size_, PROT_READ, MAP_SHARED, handle_, 0);
  if (start == MAP_FAILED && errno == ENOMEM) throw std::bad_alloc();
  if (start == MAP_FAILED)
    throw Failure("{}: cannot read: {}", path_text(path_), std::generic_category().message(errno));
  return {static_cast<const std::uint8_t*>(start), size_};
}

ScratchFile map_scratch_file(std::size_t size) {
  std::error_code no_folder;
  std::string name = fs::temp_directory_path(no_folder) / "tor-XXXXXX";
  if (no_folder) fail_to_make_scratch(no_folder.value());
  const int opened = ::mkostemp(name.data(), O_CLOEXEC);
  if (opened < 0) fail_to_make_scratch(errno);
  const std::shared_ptr<void> closer(nullptr, [opened](void*) { ::close(opened); });
  ::unlink(name.c_str());
  if (::ftruncate(opened, static_cast<off_t>(size)) != 0) fail_to_make_scratch(errno);
  void* const start = ::mmap(nullptr, size, PROT_READ, MAP_SHARED, opened, 0);
  if (start == MAP_FAILED) fail_to_make_scratch(errno);
  // Writing through the mapping would take three times as long, and a full disk would be a signal.
  const auto append = [opened, closer](ByteSpan bytes) {
    while (!bytes.empty()) {
      const ssize_t written = ::write(opened, bytes.data(), bytes.size());
      if (written < 0 && errno == EINTR) continue;
      if (written <= 0) fail_to_make_scratch(written == 0 ? ENOSPC : errno);
      bytes = bytes.subspan(written);
    }
  };
  return {{static_cast<const std::uint8_t*>(start), size}, append};
}

void unmap(ByteSpan mapped) {
  ::munmap(const_cast<std::uint8_t*>(mapped.data()), mapped.size());
}

void release_pages(ByteSpan mapped) {
  ::madvise(const_cast<std::uint8_t*>(mapped.data()), mapped.size(), MADV_DONTNEED);
}

void on_mapping_fault(void (*report)(const void* address)) {
  report_mapping_fault = report;
  struct sigaction action{};
  action.sa_flags = static_cast<int>(SA_SIGINFO | SA_RESETHAND);
  action.sa_sigaction = [](int, siginfo_t* fault, void*) { report_mapping_fault(fault->si_addr); };
  ::sigaction(SIGBUS, &action, nullptr);
}

}  // namespace tor::os
