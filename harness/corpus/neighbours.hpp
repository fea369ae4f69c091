#pragma once

#include <mutex>
#include <unordered_map>

#include "codec/core/format.hpp"
#include "harness/support/files.hpp"

/// Where a file that another one names is looked for. A name matches as name_key() says, and one
/// that is spelt the same comes first.
namespace tor {

/// The files on disk, by their plain paths from one folder. Each folder is listed once, however
/// many paths are asked for. Threads may share it.
class FolderFiles final : public Neighbours {
 public:
  explicit FolderFiles(fs::path top) : top_(std::move(top)) {}

  bool visible() const override { return true; }
  std::optional<std::uint64_t> size_of(std::string_view path) const override;
  /// Where that file is, as the disk spells it.
  std::optional<fs::path> path_of(std::string_view path) const;

 private:
  /// The names in a folder, by their keys.
  using Listing = std::multimap<std::string, std::string>;

  const Listing& listing(const std::string& folder) const;
  std::vector<std::string> follow(const std::vector<std::string>& folders,
                                  const std::string& name) const;

  fs::path top_;
  mutable std::mutex mutex_;
  mutable std::unordered_map<std::string, Listing> listings_;
};

/// Files that are known by a list of plain paths, as those of an archive are.
class ListedFiles final : public Neighbours {
 public:
  /// It is `whole` if no other file is to be expected.
  explicit ListedFiles(bool whole = true) : whole_(whole) {}

  void add(const std::string& path, std::uint64_t size);

  bool visible() const override { return whole_; }
  std::optional<std::uint64_t> size_of(std::string_view path) const override;

 private:
  bool whole_;
  std::map<std::string, std::uint64_t, std::less<>> by_spelling_;
  std::map<std::string, std::uint64_t> by_key_;
};

/// What one file sees from its own folder. It resolves the paths that a file holds, such as
/// `./a.bin` and `..\bin\a.bin`.
class FilesNear final : public Neighbours {
 public:
  FilesNear() = default;

  /// The file is `name` among `files`, which must outlive this.
  FilesNear(const Neighbours& files, std::string_view name) { add_beneath(files, name); }

  /// Adds files that the earlier ones hide, as a mod's files hide the game's.
  void add_beneath(const Neighbours& files, std::string_view name);

  bool visible() const override;
  std::optional<std::uint64_t> size_of(std::string_view path) const override;

 private:
  std::vector<std::pair<const Neighbours*, std::string>> folders_;
};

/// The plain path of what a file in `folder` calls `path`. Nothing if that is absolute.
std::optional<std::string> path_from(std::string_view folder, std::string_view path);

}  // namespace tor
