#include <fcntl.h>
#include <fmt/format.h>
#include <io.h>

#include <array>
#include <thread>

#include "codec/base/text.hpp"
#include "harness/support/os/system.hpp"
#include "harness/support/os/windows_api.hpp"

// These need windows.h first.
#include <psapi.h>
#include <shellapi.h>

namespace tor::os {
namespace {

std::string machine_setting(const wchar_t* key, const wchar_t* name) {
  std::array<wchar_t, 256> value{};
  DWORD size = sizeof value;
  const LSTATUS status =
      ::RegGetValueW(HKEY_LOCAL_MACHINE, key, name, RRF_RT_REG_SZ, nullptr, value.data(), &size);
  return status == ERROR_SUCCESS ? std::string(trim(to_narrow(value.data()))) : "unknown";
}

}  // namespace

void prepare_process() {
  // Lines end in LF, as on Linux, so that saved output compares equal.
  ::_setmode(::_fileno(stdout), _O_BINARY);
  ::_setmode(::_fileno(stderr), _O_BINARY);
  // The console outlives this process, so its code page is put back.
  static const UINT code_page = ::GetConsoleOutputCP();
  ::SetConsoleOutputCP(CP_UTF8);
  std::atexit([] { ::SetConsoleOutputCP(code_page); });
  // No dialog for an empty drive, or for a crash of a program that this one starts.
  ::SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
}

std::vector<std::string> arguments(int count, char** /*words*/) {
  wchar_t** const wide = ::CommandLineToArgvW(::GetCommandLineW(), &count);
  if (wide == nullptr) throw std::bad_alloc();
  std::vector<std::string> words;
  for (int at = 1; at < count; ++at) words.push_back(to_narrow(wide[at]));
  ::LocalFree(static_cast<void*>(wide));
  return words;
}

bool is_terminal(Stream stream) {
  HANDLE console = ::GetStdHandle(stream == Stream::output ? STD_OUTPUT_HANDLE : STD_ERROR_HANDLE);
  DWORD mode = 0;
  // One that cannot be made to show colours gets plain text.
  return ::GetConsoleMode(console, &mode) &&
         ::SetConsoleMode(console, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

long process_id() {
  return static_cast<long>(::GetCurrentProcessId());
}

bool process_is_running(long id) {
  const Handle process(::OpenProcess(SYNCHRONIZE, FALSE, static_cast<DWORD>(id)));
  return process ? ::WaitForSingleObject(process.get(), 0) == WAIT_TIMEOUT
                 : ::GetLastError() != ERROR_INVALID_PARAMETER;
}

std::string describe_machine() {
  return fmt::format(
      "{}, {}, Windows build {}",
      machine_setting(LR"(HARDWARE\DESCRIPTION\System\CentralProcessor\0)", L"ProcessorNameString"),
      counted(std::thread::hardware_concurrency(), "core"),
      machine_setting(LR"(SOFTWARE\Microsoft\Windows NT\CurrentVersion)", L"CurrentBuildNumber"));
}

std::uint64_t peak_memory() {
  PROCESS_MEMORY_COUNTERS counters{};
  ::GetProcessMemoryInfo(::GetCurrentProcess(), &counters, sizeof counters);
  return counters.PeakWorkingSetSize;
}

}  // namespace tor::os
