#pragma once

#include <filesystem>
#include <memory>
#include <optional>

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

/// Waits until a file, or a folder's list of names, is on the disk.
void flush_to_disk(const std::filesystem::path& path);

/// The same for all of a folder's file system, which is far quicker than a call for each small
/// file.
void flush_file_system(const std::filesystem::path& folder);

/// What a file is, by whichever name it is reached.
struct FileId {
  std::uint64_t device = 0;
  std::uint64_t number = 0;

  auto operator<=>(const FileId&) const = default;
};

/// Follows links. Nothing if there is no such file.
std::optional<FileId> id_of(const std::filesystem::path& path);

/// When a file was last written, renamed or given another mode: nanoseconds by its disk's clock.
/// 0 if there is no such file.
std::int64_t change_time(const std::filesystem::path& path);

enum class Access { read, write };

/// A folder that can be locked, with no file to show for it. The lock ends with this or the
/// process.
class OpenFolder {
 public:
  /// Null if there is no such folder.
  static std::unique_ptr<OpenFolder> at(const std::filesystem::path& path);

  OpenFolder(int descriptor, FileId id) : descriptor_(descriptor), id_(id) {}
  ~OpenFolder();
  OpenFolder(const OpenFolder&) = delete;
  OpenFolder& operator=(const OpenFolder&) = delete;

  FileId id() const { return id_; }

  /// A lock for writing, once held, stays so. False if the file system has no locks.
  bool lock(Access access, const std::function<void()>& before_waiting);

 private:
  int descriptor_;
  FileId id_;
  bool for_writing_ = false;
};

enum class Stream { output, errors };
bool is_terminal(Stream stream);

/// With the shell's `*`, `?` and `[...]`, for one name.
bool matches_glob(const std::string& glob, const std::string& name);

long process_id();
bool process_is_running(long id);

/// Makes freed memory be reused rather than returned: faulting fresh pages in for each file or
/// table would cost more than decoding it. Also turns a write past a file-size limit into an error,
/// and fills the place of a closed standard stream, which the next file opened would take.
void prepare_process();

}  // namespace tor::os
