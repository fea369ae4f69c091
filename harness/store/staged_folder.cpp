#include "harness/store/staged_folder.hpp"

#include <ranges>

#include "harness/support/commit.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/hash.hpp"
#include "harness/support/mapped_files.hpp"

namespace tor {
namespace {

bool same_content(const fs::path& a, const fs::path& b) {
  if (file_size(a) != file_size(b)) return false;
  const Pieces first = pieces_of_file(a);
  const Pieces second = pieces_of_file(b);
  for (ByteSpan piece = first(); !piece.empty(); piece = first()) {
    if (!same_bytes(piece, second())) return false;
  }
  return true;
}

/// A file with its folder, so that a second link to it from elsewhere is another.
auto place_of(const fs::path& path) {
  return std::pair(os::id_of(path.parent_path()), os::id_of(path));
}

}  // namespace

StagedFolder::StagedFolder(const fs::path& target) : shown_(target), target_(resolved(target)) {
  try {
    lock_ = FolderLock::for_writing(shown_, made_);
    // The stage of a run that was killed before its commit.
    std::error_code error;
    os::remove_tree(stage_of(target_), error);
    if (!error) create_directory(stage_of(target_), error);
    if (error) throw Failure("{}: cannot write: {}", path_text(shown_), error.message());
    began_ = os::change_time(stage_of(target_));
  } catch (...) {
    remove_made_folders();
    throw;
  }
}

StagedFolder::~StagedFolder() {
  std::error_code ignored;
  if (!has_unfinished_commit(target_)) os::remove_tree(stage_of(target_), ignored);
  remove_made_folders();
}

void StagedFolder::remove_made_folders() const noexcept {
  std::error_code not_empty;
  for (const fs::path& folder : std::views::reverse(made_)) fs::remove(folder, not_empty);
}

void StagedFolder::write(const std::string& relative, const Pieces& pieces) {
  if (!is_plain_relative(relative) || is_scratch_name(relative)) {
    throw Failure("\"{}\" leads outside {}", relative, path_text(shown_));
  }
  require_usable_names(shown_, relative);
  {
    const std::scoped_lock lock(mutex_);
    if (!written_.insert(relative).second) {
      throw Failure("{}: two files would be written here", path_text(shown_ / relative));
    }
  }
  const fs::path staged = staged_path(target_, relative);
  std::error_code error;
  create_directories(staged.parent_path(), error);
  if (error) throw Failure("{}: cannot write: {}", path_text(shown_ / relative), error.message());
  if (exists(staged, error)) {
    throw Failure("{}: cannot write: this disk takes its name for that of another file of this run",
                  path_text(shown_ / relative));
  }
  os::write_new_file(staged, pieces, shown_ / relative);

  const fs::file_status old = os::link_status(target_ / relative, error);
  if (!is_regular_file(old)) return;
  if (same_content(staged, target_ / relative)) {
    // Emptied, not removed: a name that this disk takes for the same must still collide with it.
    resize_file(staged, 0);
    const std::scoped_lock lock(mutex_);
    unchanged_.insert(relative);
  } else {
    permissions(staged, old.permissions() & fs::perms::all, error);
  }
}

void StagedFolder::drop(const std::string& relative) {
  const std::scoped_lock lock(mutex_);
  if (!is_plain_relative(relative)) return;
  require_usable_names(shown_, relative);
  dropped_.insert(relative);
}

bool StagedFolder::settles(const std::string& relative) const {
  const std::scoped_lock lock(mutex_);
  return written_.contains(relative) || dropped_.contains(relative);
}

void StagedFolder::commit() {
  require_mapped_files_unchanged();
  std::erase_if(dropped_, [&](const std::string& path) { return written_.contains(path); });
  if (!dropped_.empty()) {
    // On a disk that ignores case, a file can be dropped by one name and written by another.
    std::set<decltype(place_of({}))> places;
    for (const std::string& path : written_) places.insert(place_of(target_ / path));
    std::erase_if(dropped_, [&](const std::string& path) {
      return places.contains(place_of(target_ / path));
    });
  }
  std::erase_if(written_, [&](const std::string& path) { return unchanged_.contains(path); });
  commit_files(is_directory(shown_) ? shown_ : target_, written_, dropped_, began_);
  made_.clear();
}

std::string storable_name(const std::string& name, std::string_view suffix) {
  constexpr std::size_t longest_name = 255;
  // Of the 4096 bytes of a path, the rest is for the output folder and the files inside this one.
  constexpr std::size_t longest_path = 3072;
  const std::string_view own = std::string_view(name).substr(name.rfind('/') + 1);
  const bool too_deep = name.size() > longest_path;
  if (!too_deep && own.size() + suffix.size() <= longest_name) return name + std::string(suffix);
  std::size_t kept = std::min<std::size_t>(own.size(), 128);
  while (kept > 0 && kept < own.size() && (own[kept] & 0xC0) == 0x80) --kept;
  return fmt::format("{}{}~{:.16}{}", too_deep ? "" : name.substr(0, name.size() - own.size()),
                     own.substr(0, kept), sha256(name), suffix);
}

}  // namespace tor
