#include "harness/support/identity.hpp"

#include <map>
#include <mutex>
#include <set>

#include "harness/support/os/files.hpp"

namespace tor {
namespace {

/// The names in one folder. A file that came later is taken as it is spelt.
class Listing {
 public:
  explicit Listing(const fs::path& folder) : folder_(folder) {
    std::error_code error;
    for (fs::directory_iterator item(folder, error); !error && item != fs::directory_iterator();
         item.increment(error)) {
      names_.insert(path_text(item->path().filename()));
    }
  }

  std::string spelling_of(const std::string& name) {
    if (names_.contains(name)) return name;
    const std::optional<os::FileId> id = os::id_of(folder_ / name);
    if (!id) return name;
    if (by_id_.empty()) {
      for (const std::string& listed : names_) {
        std::error_code error;
        if (!is_symlink(os::link_status(folder_ / listed, error)))
          by_id_.emplace(os::id_of(folder_ / listed), listed);
      }
    }
    const auto found = by_id_.find(id);
    return found == by_id_.end() ? name : found->second;
  }

 private:
  fs::path folder_;
  std::set<std::string> names_;
  std::map<std::optional<os::FileId>, std::string> by_id_;
};

}  // namespace

bool is_same_file(const fs::path& a, const fs::path& b) {
  const std::optional<os::FileId> id = os::id_of(a);
  return id && id == os::id_of(b);
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  const std::optional<os::FileId> id = os::id_of(folder);
  if (!id) return false;
  for (fs::path above = resolved(path); os::id_of(above) != id; above = above.parent_path()) {
    if (!above.has_relative_path()) return false;
  }
  return true;
}

fs::path spelling_on_disk(const fs::path& path) {
  // Each folder is listed once, or a run over its files would be quadratic.
  static std::mutex mutex;
  static std::map<std::string, Listing> listings;
  const fs::path whole = resolved(path);
  const std::scoped_lock lock(mutex);
  fs::path spelt = whole.root_path();
  for (const fs::path& name : whole.relative_path()) {
    spelt /=
        listings.try_emplace(path_text(spelt), spelt).first->second.spelling_of(path_text(name));
  }
  return spelt;
}

}  // namespace tor
