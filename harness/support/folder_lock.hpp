#pragma once

#include <memory>

#include "harness/support/files.hpp"
#include "harness/support/os/files.hpp"

namespace tor {

/// Keeps other runs of tor out of a folder: a writer shuts out all, and readers shut out writers.
/// Taking one waits, and says so. It then finishes any commit that a killed run left half done.
/// Within one process, locks on a folder share.
class FolderLock {
 public:
  /// Holds nothing if there is no such folder.
  static FolderLock for_reading(const fs::path& folder);

  /// Makes the folder if need be, and adds what it made to `made`, the innermost last.
  static FolderLock for_writing(const fs::path& folder, std::vector<fs::path>& made);

 private:
  /// False if the folder is gone, which it can be by the time that a wait ends.
  bool take(const fs::path& folder, os::Access access);

  std::shared_ptr<os::OpenFolder> held_;
};

/// Makes a folder whole before it is read, if a killed run left it with old and new files mixed.
void finish_interrupted_write(const fs::path& folder);

}  // namespace tor
