#include "harness/support/folder_lock.hpp"

#include <map>
#include <mutex>

#include "harness/support/commit.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/log.hpp"

namespace tor {
namespace {

void make_folders(const fs::path& folder, const fs::path& shown, std::vector<fs::path>& made) {
  if (exists(folder)) return;
  if (!folder.has_relative_path())
    throw Failure("{}: cannot write: there is no drive {}", path_text(shown), path_text(folder));
  make_folders(folder.parent_path(), shown, made);
  std::error_code error;
  if (create_directory(folder, error)) made.push_back(folder);
  if (error) throw Failure("{}: cannot write: {}", path_text(shown), error.message());
}

void lock_or_wait(os::OpenFolder& open, const fs::path& folder, os::Access access) {
  const bool locked = open.lock(access, [&] {
    log::delay(fmt::format("{}: waiting for another run that is using it", path_text(folder)));
  });
  if (!locked && access == os::Access::write) {
    log::warning(fmt::format("{}: its file system has no locks; start no other run that uses it",
                             path_text(folder)));
  }
}

}  // namespace

bool FolderLock::take(const fs::path& folder, os::Access access) {
  // A process that opened the folder twice would wait for itself.
  static std::mutex mutex;
  static std::map<os::FileId, std::weak_ptr<os::OpenFolder>> held_by_process;
  const std::scoped_lock guard(mutex);

  std::shared_ptr<os::OpenFolder> open = os::OpenFolder::at(folder);
  if (!open) return false;
  std::weak_ptr<os::OpenFolder>& known = held_by_process[open->id()];
  if (auto earlier = known.lock()) open = std::move(earlier);
  known = open;
  lock_or_wait(*open, folder, access);
  if (os::id_of(folder) != open->id()) return false;
  if (has_unfinished_commit(folder)) {
    lock_or_wait(*open, folder, os::Access::write);
    finish_commit(folder);
  }
  held_ = std::move(open);
  return true;
}

FolderLock FolderLock::for_reading(const fs::path& folder) {
  FolderLock lock;
  while (is_directory(folder) && !lock.take(folder, os::Access::read)) {
  }
  return lock;
}

FolderLock FolderLock::for_writing(const fs::path& folder, std::vector<fs::path>& made) {
  const fs::path whole = resolved(folder);
  FolderLock lock;
  do {
    make_folders(whole, folder, made);
    if (exists(whole) && !is_directory(whole)) {
      throw Failure("{}: expected a folder, found a file", path_text(folder));
    }
  } while (!lock.take(is_directory(folder) ? folder : whole, os::Access::write));
  return lock;
}

void finish_interrupted_write(const fs::path& folder) {
  if (has_unfinished_commit(folder)) FolderLock::for_reading(folder);
}

}  // namespace tor
