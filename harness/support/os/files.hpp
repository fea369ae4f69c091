#pragma once

#include <memory>
#include <optional>

#include "harness/support/os/path.hpp"
#include "harness/support/pieces.hpp"

/// What the standard library lacks for files, or gets wrong on one of the systems. Errors are
/// thrown as Failure, with the path and the cause.
namespace tor::os {

#ifdef _WIN32
using FileHandle = void*;
#else
using FileHandle = int;
#endif

/// A regular file, open for reading. Opening a FIFO or a device fails instead of waiting.
class InputFile {
 public:
  explicit InputFile(const fs::path& path);
  ~InputFile();
  InputFile(const InputFile&) = delete;
  InputFile& operator=(const InputFile&) = delete;

  /// The size when it was opened.
  std::uint64_t size() const { return size_; }

  const fs::path& path() const { return path_; }

  /// All of it, to be given to unmap(). See map_file().
  ByteSpan map() const;

  /// Fills `into` with the next bytes. Fails if the file has changed size.
  void read(std::span<std::uint8_t> into);

  /// Fills `into` from this offset, and leaves the place of read() alone.
  void read_at(std::uint64_t offset, std::span<std::uint8_t> into) const;

 private:
  /// 0 only at the end of the file.
  std::size_t read_some(std::uint64_t offset, std::span<std::uint8_t> into) const;

  fs::path path_;
  FileHandle handle_;
  std::uint64_t size_ = 0;
  std::uint64_t position_ = 0;
};

/// Creates a file that must not exist yet. Errors name `shown`, the path that the user knows.
void write_new_file(const fs::path& path, const Pieces& pieces, const fs::path& shown);

void append_to_file(const fs::path& path, ByteSpan bytes);

/// Waits until a file, or a folder's list of names, is on the disk.
void flush_to_disk(const fs::path& path);

/// The same for all that is in a folder.
void flush_tree(const fs::path& folder);

/// Replaces a file at `to` in one step. It is on the disk once the folder of `to` is flushed.
void rename(const fs::path& from, const fs::path& to, std::error_code& error);

/// Fails if the file is there, and its own state would stop a rename over it or its removal.
void require_replaceable(const fs::path& path);

/// Why this system would refuse a file of this name, or take it for another. Empty if it would not.
std::string fault_in_name(std::string_view name);

/// What a file is, by whichever name it is reached.
struct FileId {
  std::uint64_t device = 0;
  std::uint64_t number = 0;
  std::uint64_t number_high = 0;  ///< The numbers of ReFS take 128 bits.

  auto operator<=>(const FileId&) const = default;
};

/// Follows links. Nothing if there is no such file.
std::optional<FileId> id_of(const fs::path& path);

/// When a file was last written, renamed or given another mode: nanoseconds by its disk's clock.
/// 0 if there is no such file.
std::int64_t change_time(const fs::path& path);

// As symlink_status(), file_size(), weakly_canonical() and remove_all(), which on Windows know no
// links or junctions.
fs::file_status link_status(const fs::path& path, std::error_code& error);
std::uint64_t size_of(const fs::path& path, std::error_code& error);
fs::path real_path(const fs::path& path, std::error_code& error);
void remove_tree(const fs::path& path, std::error_code& error);

enum class Access { read, write };

/// A folder that can be locked, with no file to show for it. The lock ends with this or the
/// process.
class OpenFolder {
 public:
  /// Null if there is no such folder.
  static std::unique_ptr<OpenFolder> at(const fs::path& path);

  OpenFolder(FileHandle handle, FileId id) : handle_(handle), id_(id) {}
  ~OpenFolder();
  OpenFolder(const OpenFolder&) = delete;
  OpenFolder& operator=(const OpenFolder&) = delete;

  FileId id() const { return id_; }

  /// A lock for writing, once held, stays so. False if the file system has no locks.
  bool lock(Access access, const std::function<void()>& before_waiting);

 private:
  FileHandle handle_;
  FileId id_;
  bool for_writing_ = false;
};

}  // namespace tor::os
