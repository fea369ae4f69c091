#pragma once

#include <filesystem>

#include "harness/support/pieces.hpp"

/// Every operating-system call that the standard library does not cover. A port replaces posix.cpp.
/// Errors are thrown as Failure, with the path and the cause.
namespace tor::os {

/// A regular file, open for reading. Opening a FIFO or a device fails instead of waiting.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  /// The size when it was opened.
  std::uint64_t size() const { return size_; }

  /// Fills `into` with the next bytes. Fails if the file has changed size.
  void read(std::span<std::uint8_t> into);

  /// Fills `into` from this offset, and leaves the place of read() alone.
  void read_at(std::uint64_t offset, std::span<std::uint8_t> into) const;

 private:
  std::filesystem::path path_;
  int descriptor_;
  std::uint64_t size_ = 0;
  std::uint64_t position_ = 0;
};

/// Creates a file that must not exist yet. Errors name `shown`, the path that the user knows.
void write_new_file(const std::filesystem::path& path, const Pieces& pieces,
                    const std::filesystem::path& shown);

void append_to_file(const std::filesystem::path& path, ByteSpan bytes);

/// Waits until a file or folder is on the disk, so that a rename cannot get there first.
void flush_to_disk(const std::filesystem::path& path);

/// Swaps two folders in one step. False, with nothing changed, where that cannot be done.
bool exchange(const std::filesystem::path& a, const std::filesystem::path& b);

/// Whether a folder could be swapped with a new one beside it: it is this user's alone, and its
/// parent is writable and on the same file system.
bool replaceable(const std::filesystem::path& folder);

enum class Stream { output, errors };
bool is_terminal(Stream stream);

/// With the shell's `*`, `?` and `[...]`, for one name.
bool matches_glob(const std::string& glob, const std::string& name);

long process_id();
bool process_is_running(long id);

/// Makes freed memory be reused rather than returned: faulting fresh pages in for each file or
/// table would cost more than decoding it. Also turns a write past a file-size limit into an error.
void prepare_process();

}  // namespace tor::os
