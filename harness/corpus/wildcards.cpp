#include "harness/corpus/wildcards.hpp"

#include <sqlite3.h>

#include "harness/corpus/names.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/files.hpp"

namespace tor {
namespace {

bool has_wildcard(std::string_view text) {
  return text.find_first_of("*?") != text.npos;
}

void add_matches(const fs::path& folder, const std::string& pattern, std::vector<fs::path>& found) {
  std::string glob;
  for (const char letter : name_key(pattern))
    glob += letter == '[' ? "[[]" : std::string(1, letter);
  std::error_code error;
  for (fs::directory_iterator item(folder.empty() ? "." : folder, error);
       !error && item != fs::directory_iterator(); item.increment(error)) {
    const std::string name = path_text(item->path().filename());
    if ((!name.starts_with('.') || glob.starts_with('.')) && matches_glob(glob, name_key(name)))
      found.push_back(folder / item->path().filename());
  }
  if (error && error != std::errc::not_a_directory && error != std::errc::no_such_file_or_directory)
    throw Failure("{}: cannot list: {}", path_text(folder), error.message());
}

/// If `path` has no wildcard, itself.
std::vector<fs::path> matches_of(const fs::path& path) {
  if (!has_wildcard(path_text(path.relative_path()))) return {path};
  const std::string name = path_text(path.filename());
  std::vector<fs::path> found;
  for (const fs::path& folder : matches_of(path.parent_path())) {
    std::error_code error;
    if (has_wildcard(name)) {
      add_matches(folder, name, found);
    } else if (exists(folder / name, error)) {
      found.push_back(folder / name);
    }
  }
  std::ranges::sort(found);
  return found;
}

}  // namespace

bool matches_glob(std::string glob, const std::string& name) {
  // SQLite's GLOB is the same on every system. It spells "[!" as "[^".
  for (std::size_t at = glob.find("[!"); at != glob.npos; at = glob.find("[!", at))
    glob[at + 1] = '^';
  return sqlite3_strglob(glob.c_str(), name.c_str()) == 0;
}

fs::path typed_path(const std::string& word) {
  fs::path path(word);
  require_usable_names(path.root_path(), path_text(path.relative_path()));
  return path;
}

bool is_pattern(const fs::path& path) {
  std::error_code error;
  return has_wildcard(path_text(path.relative_path())) && !exists(path, error);
}

std::vector<fs::path> typed_paths(const std::string& word) {
  const fs::path path(word);
  if (!is_pattern(path)) return {typed_path(word)};
  std::vector<fs::path> found = matches_of(path);
  if (found.empty()) throw Failure("{}: no file has that name, or matches it", path_text(path));
  return found;
}

}  // namespace tor
