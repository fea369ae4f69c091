#pragma once

#include "codec/core/format.hpp"
#include "harness/support/files.hpp"

namespace tor {

/// The files on disk below some folders, found in any letter case. Each folder is listed once,
/// however many paths are asked for. Not for sharing between threads.
class FolderFiles final : public Neighbours {
 public:
  /// A file in an earlier folder hides one in a later, as a mod's files hide the game's.
  explicit FolderFiles(std::vector<fs::path> folders) : folders_(std::move(folders)) {}

  bool visible() const override { return !folders_.empty(); }
  std::optional<std::uint64_t> size_of(std::string_view path) const override;

 private:
  /// By lower-case name.
  using Listing = std::multimap<std::string, fs::path>;

  const Listing& listing(const fs::path& folder) const;
  std::optional<std::uint64_t> size_below(const fs::path& folder, std::string_view path) const;

  std::vector<fs::path> folders_;
  mutable std::map<fs::path, Listing> listings_;
};

}  // namespace tor
