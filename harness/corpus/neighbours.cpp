#include "harness/corpus/neighbours.hpp"

#include <set>

#include "harness/corpus/names.hpp"
#include "harness/support/os/files.hpp"

namespace tor {

const FolderFiles::Listing& FolderFiles::listing(const std::string& folder) const {
  const std::scoped_lock lock(mutex_);
  const auto [found, added] = listings_.try_emplace(folder);
  if (!added) return found->second;
  std::set<std::string> sorted{".."};
  std::error_code error;
  for (fs::directory_iterator item(folder, error); !error && item != fs::directory_iterator();
       item.increment(error)) {
    sorted.insert(path_text(item->path().filename()));
  }
  for (const std::string& name : sorted) found->second.emplace(name_key(name), name);
  return found->second;
}

std::vector<std::string> FolderFiles::follow(const std::vector<std::string>& folders,
                                             const std::string& name) const {
  std::vector<std::string> paths;
  for (const std::string& folder : folders) {
    const auto [first, last] = listing(folder).equal_range(name_key(name));
    const auto start = std::ssize(paths);
    for (auto match = first; match != last; ++match) {
      paths.insert(match->second == name ? paths.begin() + start : paths.end(),
                   folder + '/' + match->second);
    }
  }
  if (paths.size() < 2) return paths;
  // Twin links to one folder would otherwise double the search at each step.
  std::set<fs::path> seen;
  std::erase_if(paths, [&](const std::string& path) {
    std::error_code error;
    return !seen.insert(os::real_path(path, error)).second;
  });
  return paths;
}

std::optional<fs::path> FolderFiles::path_of(std::string_view path) const {
  constexpr std::size_t longest_path = 4096;
  if (path.size() > longest_path) return std::nullopt;
  std::vector<std::string> matches{path_text(top_)};
  for (const fs::path& name : fs::path(path)) matches = follow(matches, path_text(name));
  for (const std::string& match : matches) {
    std::error_code error;
    if (is_regular_file(fs::path(match), error)) return match;
  }
  return std::nullopt;
}

std::optional<std::uint64_t> FolderFiles::size_of(std::string_view path) const {
  const std::optional<fs::path> found = path_of(path);
  if (!found) return std::nullopt;
  std::error_code error;
  const std::uint64_t size = os::size_of(*found, error);
  return error ? std::nullopt : std::optional(size);
}

void ListedFiles::add(const std::string& path, std::uint64_t size) {
  // Unpacking leaves the last of two members with one name.
  by_spelling_[path] = size;
  by_key_[name_key(path)] = size;
}

std::optional<std::uint64_t> ListedFiles::size_of(std::string_view path) const {
  if (const auto same = by_spelling_.find(path); same != by_spelling_.end()) return same->second;
  const auto found = by_key_.find(name_key(path));
  return found == by_key_.end() ? std::nullopt : std::optional(found->second);
}

void FilesNear::add_beneath(const Neighbours& files, std::string_view name) {
  folders_.emplace_back(&files, folder_of(name));
}

bool FilesNear::visible() const {
  return std::ranges::any_of(folders_, [](const auto& one) { return one.first->visible(); });
}

std::optional<std::uint64_t> FilesNear::size_of(std::string_view path) const {
  for (const auto& [files, folder] : folders_) {
    const std::optional<std::string> whole = path_from(folder, path);
    if (const auto size = whole ? files->size_of(*whole) : std::nullopt) return size;
  }
  return std::nullopt;
}

std::optional<std::string> path_from(std::string_view folder, std::string_view path) {
  if (path.starts_with('/') || path.starts_with('\\')) return std::nullopt;
  // A backslash in the folder's own name is no separator.
  std::string rest = plain_path(path);
  while (rest.starts_with("../") && !folder.empty()) {
    folder = folder_of(folder.substr(0, folder.size() - 1));
    rest.erase(0, 3);
  }
  return std::string(folder) + rest;
}

}  // namespace tor
