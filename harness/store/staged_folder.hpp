#pragma once

#include <mutex>
#include <set>

#include "harness/support/files.hpp"

namespace tor {

/// New files for a folder, written aside. Nothing in the folder changes before a commit, and the
/// files are discarded without one. Threads may write at the same time.
class StagedFolder {
 public:
  explicit StagedFolder(const fs::path& target);
  ~StagedFolder();
  StagedFolder(const StagedFolder&) = delete;
  StagedFolder& operator=(const StagedFolder&) = delete;

  const fs::path& target() const { return target_; }

  /// `relative` must be plain and not yet written.
  void write(const std::string& relative, const Pieces& pieces);
  void write(const std::string& relative, ByteSpan bytes) { write(relative, pieces_of(bytes)); }

  /// Leaves a file of the old folder out of the new one, unless it is written again.
  void drop(const std::string& relative);

  /// Replaces the folder in one step, so that a reader finds all the old files or all the new.
  /// Old files that were neither written nor dropped are kept. Swapping makes its subfolders anew,
  /// so it is done only if they are all among `own_folders`. Any other folder gets commit_each(),
  /// as does one that is a mount point, is another user's or holds the working folder.
  void commit_whole(const std::set<std::string>& own_folders = {});

  /// Replaces each file in one step.
  void commit_each();

 private:
  void check_place(const std::string& relative) const;
  void discard_stage() const noexcept;
  void link_kept_files();
  bool rename_into_place();

  fs::path shown_;
  fs::path target_;
  fs::path stage_;
  bool stage_is_inside_ = false;
  std::mutex mutex_;
  std::set<std::string> written_;
  std::set<std::string> dropped_;
};

}  // namespace tor
