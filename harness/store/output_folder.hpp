#pragma once

#include <map>

#include "harness/store/staged_folder.hpp"
#include "harness/support/outcome.hpp"

namespace tor {

/// Where `build` and `merge` put the game's files. Such a file carries no sign of who made it, so
/// the folder keeps a record of those that tor wrote. Replacing any other file, or one that has
/// changed since, raises a guard. Threads may write at the same time.
///
/// The record names its folder. Installing a mod copies it into the game along with the rest, and
/// there it must count for nothing.
class OutputFolder {
 public:
  /// Takes the folder's lock. Throws Failure if its record cannot be read.
  explicit OutputFolder(const fs::path& folder);

  const fs::path& target() const { return staged_.target(); }

  /// `sha256` is that of `content`.
  void write(const std::string& name, const std::string& sha256, const Pieces& content);

  /// For a file that is stock again, and is not wanted: takes an earlier edit of it out of the
  /// folder. Returns false if removing it would leave a hole, so that it must be written instead.
  bool withdraw(const std::string& name, const std::string& stock_sha256);

  /// Whether the file has been written or removed.
  bool settles(const std::string& name) const { return staged_.settles(name); }

  // Call these once every file is written. Both are sorted by name.
  std::vector<Problem> guards() const;
  const std::set<std::string>& removed() const { return removed_; }

  /// All or nothing, the record included.
  void commit();

 private:
  struct Written {
    std::string sha256;
    bool replaced_other = false;  ///< It took the place of a file that tor had not written.
  };

  void read_record();

  fs::path shown_;
  StagedFolder staged_;
  std::map<std::string, Written> before_;
  std::mutex mutex_;
  std::map<std::string, Written> after_;
  std::set<std::string> foreign_;
  std::set<std::string> removed_;
};

}  // namespace tor
