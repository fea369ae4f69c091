#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <csignal>

#include "harness/support/failure.hpp"
#include "harness/support/os/mapping.hpp"

namespace tor::os {
namespace {

void (*report_mapping_fault)(const void*) = nullptr;

}  // namespace

ByteSpan InputFile::map() const {
  void* const start = ::mmap(nullptr, size_, PROT_READ, MAP_SHARED, handle_, 0);
  if (start == MAP_FAILED && errno == ENOMEM) throw std::bad_alloc();
  if (start == MAP_FAILED)
    throw Failure("{}: cannot read: {}", path_text(path_), std::generic_category().message(errno));
  return {static_cast<const std::uint8_t*>(start), size_};
}

std::span<std::uint8_t> map_scratch_file(std::size_t size) {
  std::error_code no_folder;
  const fs::path folder = fs::temp_directory_path(no_folder);
  std::string name = folder / "tor-XXXXXX";
  const int file = no_folder ? -1 : ::mkostemp(name.data(), O_CLOEXEC);
  int error = no_folder ? no_folder.value() : file < 0 ? errno : 0;
  void* start = MAP_FAILED;
  if (file >= 0) {
    ::unlink(name.c_str());
    // A full disk must show now. Later it would be a signal.
    error = ::posix_fallocate(file, 0, static_cast<off_t>(size));
    if (error == 0) start = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (error == 0 && start == MAP_FAILED) error = errno;
    ::close(file);
  }
  if (error == ENOMEM) throw std::bad_alloc();
  if (error != 0) {
    throw Failure("cannot make a scratch file of {} bytes: {}; TMPDIR chooses its folder", size,
                  std::generic_category().message(error));
  }
  return {static_cast<std::uint8_t*>(start), size};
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
