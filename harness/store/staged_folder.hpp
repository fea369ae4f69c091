#pragma once

#include <mutex>
#include <set>

#include "harness/support/folder_lock.hpp"

namespace tor {

/// The one writer of output folders. It holds the folder's lock, so make it before reading what the
/// folder holds. Nothing changes before commit(), and then only the files that were named.
/// Threads may write at the same time.
class StagedFolder {
 public:
  explicit StagedFolder(const fs::path& target);
  ~StagedFolder();
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;

  const fs::path& target() const { return target_; }

  /// `relative` must be plain and not yet written. A file that has this content already is left
  /// alone, and one that is replaced keeps its mode.
  void write(const std::string& relative, const Pieces& pieces);
  void write(const std::string& relative, ByteSpan bytes) { write(relative, pieces_of(bytes)); }

  /// Removes a file that an earlier run wrote, unless it is written again.
  void drop(const std::string& relative);

  /// Whether the file has been written or dropped.
  bool settles(const std::string& relative) const;

  /// All or nothing: see commit.hpp.
  void commit();

 private:
  void remove_made_folders() const noexcept;

  fs::path shown_;
  fs::path target_;
  std::vector<fs::path> made_;  ///< Folders that go again unless there is a commit.
  FolderLock lock_;
  std::int64_t began_ = 0;
  mutable std::mutex mutex_;
  std::set<std::string> written_;
  std::set<std::string> unchanged_;  ///< Among `written_`.
  std::set<std::string> dropped_;
};

/// A name for the folder that stands for the source `name`, and ends with `suffix`. One that a file
/// system could not hold is cut short and told apart by a hash.
std::string storable_name(const std::string& name, std::string_view suffix = {});

}  // namespace tor
