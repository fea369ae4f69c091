#include "harness/corpus/folder_files.hpp"

#include <set>

#include "codec/base/text.hpp"

namespace tor {

std::optional<std::uint64_t> FolderFiles::size_of(std::string_view path) const {
  for (const fs::path& folder : folders_) {
    if (const auto size = size_below(folder, path)) return size;
  }
  return std::nullopt;
}

const FolderFiles::Listing& FolderFiles::listing(const fs::path& folder) const {
  const auto [found, added] = listings_.try_emplace(folder);
  if (!added) return found->second;
  std::set<fs::path> sorted;
  std::error_code error;
  for (fs::directory_iterator item(folder, error); !error && item != fs::directory_iterator();
       item.increment(error)) {
    sorted.insert(item->path());
  }
  for (const fs::path& path : sorted) found->second.emplace(lower(path.filename().string()), path);
  return found->second;
}

// Only listed names are followed, so ".." and absolute paths find nothing.
std::optional<std::uint64_t> FolderFiles::size_below(const fs::path& folder,
                                                     std::string_view path) const {
  const std::size_t slash = path.find('/');
  const auto [first, last] = listing(folder).equal_range(lower(path.substr(0, slash)));
  for (auto match = first; match != last; ++match) {
    if (slash != path.npos) {
      if (const auto size = size_below(match->second, path.substr(slash + 1))) return size;
      continue;
    }
    std::error_code error;
    const std::uint64_t size = file_size(match->second, error);
    if (!error) return size;
  }
  return std::nullopt;
}

}  // namespace tor
