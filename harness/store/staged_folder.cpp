#include "harness/store/staged_folder.hpp"

#include "harness/support/failure.hpp"
#include "harness/support/os/os.hpp"

namespace tor {

StagedFolder::StagedFolder(const fs::path& target) : shown_(target), target_(resolved(target)) {
  fs::path nearest = target_;
  while (!exists(nearest.parent_path())) nearest = nearest.parent_path();
  if (exists(target_)) {
    if (!is_directory(target_))
      throw Failure("{}: expected a folder, found a file", shown_.string());
    stage_is_inside_ = !os::replaceable(target_) || is_within(fs::current_path(), target_);
  }
  stage_ = scratch_beside(stage_is_inside_ ? target_ / "stage" : nearest);
  std::error_code error;
  create_directory(stage_, error);
  if (error) throw Failure("{}: cannot write: {}", shown_.string(), error.message());
}

StagedFolder::~StagedFolder() {
  discard_stage();
}

void StagedFolder::discard_stage() const noexcept {
  std::error_code ignored;
  remove_all(stage_, ignored);
}

void StagedFolder::write(const std::string& relative, const Pieces& pieces) {
  if (!is_plain_relative(relative)) {
    throw Failure("\"{}\" leads outside {}", relative, shown_.string());
  }
  {
    const std::scoped_lock lock(mutex_);
    if (!written_.insert(relative).second) {
      throw Failure("{}: two files would be written here", (shown_ / relative).string());
    }
  }
  const fs::path path = stage_ / relative;
  std::error_code error;
  create_directories(path.parent_path(), error);
  if (error) throw Failure("{}: cannot write: {}", (shown_ / relative).string(), error.message());
  os::write_new_file(path, pieces, shown_ / relative);
}

void StagedFolder::drop(const std::string& relative) {
  const std::scoped_lock lock(mutex_);
  if (is_plain_relative(relative)) dropped_.insert(relative);
}

/// Fails unless the old folder has room for this file, without following a link out of it.
void StagedFolder::check_place(const std::string& relative) const {
  if (is_directory(fs::symlink_status(target_ / relative))) {
    throw Failure("{}: cannot write: a folder is in the way", (shown_ / relative).string());
  }
  for (fs::path part = fs::path(relative).parent_path(); !part.empty(); part = part.parent_path()) {
    const fs::file_status status = fs::symlink_status(target_ / part);
    if (exists(status) && !is_directory(status)) {
      throw Failure("{}: cannot write: expected a folder, found a {}", (shown_ / part).string(),
                    is_symlink(status) ? "link, which could lead outside it" : "file");
    }
  }
}

void StagedFolder::link_kept_files() {
  for (const fs::directory_entry& item : fs::recursive_directory_iterator(target_)) {
    const std::string relative = item.path().lexically_relative(target_).generic_string();
    if (written_.contains(relative) || dropped_.contains(relative)) continue;
    const fs::path kept = stage_ / relative;
    if (is_directory(item.symlink_status())) {
      // A folder whose files are all dropped goes with them.
      if (fs::is_empty(item)) create_directories(kept);
      continue;
    }
    create_directories(kept.parent_path());
    std::error_code error;
    create_hard_link(item, kept, error);
    if (error) fs::copy(item, kept, fs::copy_options::copy_symlinks);
  }
  permissions(stage_, status(target_).permissions());
}

/// The whole commit, if there is no old folder.
bool StagedFolder::rename_into_place() {
  if (exists(target_)) return false;
  os::flush_to_disk(stage_);
  create_directories(target_.parent_path());
  fs::rename(stage_, target_);
  return true;
}

void StagedFolder::commit_whole(const std::set<std::string>& own_folders) {
  if (stage_is_inside_) return commit_each();
  if (rename_into_place()) return;
  for (const fs::directory_entry& item : fs::directory_iterator(target_)) {
    if (is_directory(item.symlink_status()) &&
        !own_folders.contains(item.path().filename().string())) {
      return commit_each();
    }
  }
  for (const std::string& relative : written_) check_place(relative);
  link_kept_files();
  os::flush_to_disk(stage_);
  if (!os::exchange(stage_, target_)) return commit_each();
  discard_stage();
}

void StagedFolder::commit_each() {
  if (rename_into_place()) return;
  for (const std::string& relative : written_) check_place(relative);
  os::flush_to_disk(stage_);
  for (const std::string& relative : written_) {
    create_directories((target_ / relative).parent_path());
    fs::rename(stage_ / relative, target_ / relative);
  }
  for (const std::string& relative : dropped_) {
    const fs::path path = target_ / relative;
    if (!written_.contains(relative) && is_within(resolved(path.parent_path()), target_)) {
      // Folders that this leaves empty go too. Removing any other fails, which ends the loop.
      fs::remove(path);
      std::error_code not_empty;
      fs::path folder = path.parent_path();
      while (folder != target_ && fs::remove(folder, not_empty)) folder = folder.parent_path();
    }
  }
}

}  // namespace tor
