#include <atomic>
#include <bit>

#include "harness/support/failure.hpp"
#include "harness/support/os/mapping.hpp"
#include "harness/support/os/system.hpp"
#include "harness/support/os/windows_api.hpp"

namespace tor::os {
namespace {

void (*report_mapping_fault)(const void*) = nullptr;

/// Null if it fails. A file that is mapped for writing grows to `size`.
std::uint8_t* map_view(HANDLE file, std::uint64_t size, DWORD protection, DWORD access) {
  const Handle mapping(::CreateFileMappingW(file, nullptr, protection,
                                            static_cast<DWORD>(size >> 32),
                                            static_cast<DWORD>(size), nullptr));
  return mapping ? static_cast<std::uint8_t*>(::MapViewOfFile(mapping.get(), access, 0, 0, size))
                 : nullptr;
}

LONG WINAPI report_page_error(EXCEPTION_POINTERS* fault) {
  const EXCEPTION_RECORD& record = *fault->ExceptionRecord;
  if (record.ExceptionCode == EXCEPTION_IN_PAGE_ERROR)
    report_mapping_fault(std::bit_cast<const void*>(record.ExceptionInformation[1]));
  return EXCEPTION_CONTINUE_SEARCH;
}

}  // namespace

ByteSpan InputFile::map() const {
  const std::uint8_t* const start = map_view(handle_, size_, PAGE_READONLY, FILE_MAP_READ);
  if (start == nullptr)
    throw Failure("{}: cannot read: {}", path_text(path_), last_error().message());
  return {start, size_};
}

ScratchFile map_scratch_file(std::size_t size) {
  static std::atomic<int> count = 0;
  const std::string name = fmt::format("tor-{}-{}.tmp", process_id(), count++);
  const Handle file = open_shared(fs::temp_directory_path() / name, GENERIC_READ | GENERIC_WRITE,
                                  CREATE_NEW, FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
  std::uint8_t* const start =
      file ? map_view(file.get(), size, PAGE_READWRITE, FILE_MAP_WRITE) : nullptr;
  if (start == nullptr) {
    throw Failure("cannot make a scratch file: {}; TMP chooses its folder", last_error().message());
  }
  // Windows does not promise that a view shows what WriteFile() wrote.
  return {{start, size},
          [end = start](ByteSpan bytes) mutable { end = std::ranges::copy(bytes, end).out; }};
}

void unmap(ByteSpan mapped) {
  ::UnmapViewOfFile(mapped.data());
}

void release_pages(ByteSpan mapped) {
  // On pages that are not locked, this takes them out of the working set.
  ::VirtualUnlock(const_cast<std::uint8_t*>(mapped.data()), mapped.size());
}

void on_mapping_fault(void (*report)(const void* address)) {
  report_mapping_fault = report;
  ::AddVectoredExceptionHandler(1, report_page_error);
}

}  // namespace tor::os
