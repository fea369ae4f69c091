#pragma once

#include <set>

#include "harness/support/files.hpp"

/// Changes many files of a folder as one. The new ones wait in a hidden stage inside it. A journal
/// that lists them is written, and only then are they renamed into place, so a run that is killed
/// has either changed nothing or left all that is needed to finish. The caller holds the lock.
namespace tor {

/// The SHA-256 of a regular file, a word for anything else, and empty if nothing is there.
std::string fingerprint(const fs::path& path);

fs::path stage_of(const fs::path& folder);

/// Where the new content of `relative` waits.
fs::path staged_path(const fs::path& folder, const std::string& relative);

/// Puts the staged files `written` in place and removes `dropped`. Throws Failure, with the folder
/// as it was, if that fails or if someone has changed one of them since the stage was made, at
/// `began`.
void commit_files(const fs::path& folder, const std::set<std::string>& written,
                  const std::set<std::string>& dropped, std::int64_t began);

bool has_unfinished_commit(const fs::path& folder);

/// Does the rest, if any. A file that someone has changed in the meantime is kept, with a warning.
void finish_commit(const fs::path& folder);

}  // namespace tor
