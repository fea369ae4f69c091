// The other program in the tests of tor.exe: a codec to cross-check, and a holder of locks and
// files.

#include <fmt/format.h>

#include <iostream>
#include <thread>

#include "harness/support/folder_lock.hpp"
#include "harness/support/os/system.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#endif

namespace {

std::string all_input() {
#ifdef _WIN32
  ::_setmode(::_fileno(stdin), _O_BINARY);
#endif
  return {std::istreambuf_iterator<char>(std::cin), {}};
}

void print(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
}

int hold_until_input_ends() {
  print("held\n");
  all_input();
  return 0;
}

/// A codec that knows one entry, and refuses all else.
int replay(const std::string& entry_file, const std::string& rows_file, const std::string& verb) {
  const tor::Bytes entry = tor::read_file(entry_file);
  const std::string input = all_input();
  if (verb == "decode" && input != tor::as_text(entry)) return 1;
  print(tor::as_text(tor::read_file(verb == "decode" ? rows_file : entry_file)));
  return 0;
}

}  // namespace

int main(int argc, char** argv) {
  tor::os::prepare_process();
  const std::vector<std::string> words = tor::os::arguments(argc, argv);
  const std::string& mode = words.at(0);
  if (mode == "replay") return replay(words.at(1), words.at(2), words.at(3));
  if (mode == "lock-to-read" || mode == "lock-to-write") {
    std::vector<tor::fs::path> made;
    const auto lock = mode == "lock-to-read" ? tor::FolderLock::for_reading(words.at(1))
                                             : tor::FolderLock::for_writing(words.at(1), made);
    return hold_until_input_ends();
  }
  if (mode == "open") {
    const tor::os::InputFile file(words.at(1));
    return hold_until_input_ends();
  }
  if (mode == "hang") std::this_thread::sleep_for(std::chrono::hours(1));
  if (mode == "crash") __builtin_trap();
  while (mode == "flood") print(std::string(1 << 16, 'x'));
  for (const std::string& word : words) fmt::print(stderr, "<{}>", word);
  return 3;
}
