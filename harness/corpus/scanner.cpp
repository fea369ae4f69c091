#include "harness/corpus/scanner.hpp"

#include <unordered_set>

#include "codec/core/member_path.hpp"
#include "harness/support/folder_lock.hpp"
#include "harness/support/identity.hpp"
#include "harness/support/os/files.hpp"

namespace tor {
namespace {

class Scanner {
 public:
  Scanner(Corpus& corpus, const std::optional<fs::path>& ignored)
      : corpus_(corpus), shown_root_(shown_path(corpus.root)), ignored_(ignored) {}

  void add_argument(const PathArgument& argument, const std::string& name) {
    if (!name.empty() && corpus_.exclusions->excludes(name, shown_root_)) return;
    if (is_directory(argument.path)) {
      add_folders({path_text(argument.path), path_text(argument.path), name});
    } else if (is_litter(path_text(argument.path.filename()))) {
      corpus_.warnings.push_back(name + ": passed over: a file manager or tor left it");
    } else {
      std::error_code error;
      const std::uint64_t size = os::size_of(argument.path, error);
      if (error) throw fs::filesystem_error("size", argument.path, error);
      corpus_.sources.push_back(Source{argument.path, name, size}.with_entry(argument.entry));
      corpus_.sources.back().given_entry = argument.entry;
    }
  }

  /// Linked folders come last, so that a folder which is also reached directly keeps its own name.
  void add_linked_folders() {
    while (!links_.empty()) {
      const auto link = links_.extract(links_.begin());
      const fs::path real = resolved(link.mapped());
      if (is_ignored(path_text(real))) continue;
      if (is_within(corpus_.root, real) || visited_.contains(path_text(real))) {
        corpus_.warnings.push_back(link.key() +
                                   ": passed over a link to a folder that is already listed");
      } else {
        add_folders({link.mapped(), path_text(real), link.key()});
      }
    }
  }

 private:
  /// Its paths are text and come from its parent's, as resolving each would cost its depth squared.
  struct Folder {
    std::string path;
    std::string real;
    std::string name;
  };

  static std::string below(const std::string& folder, const std::string& own) {
    return folder.empty() || folder.ends_with('/') ? folder + own : folder + '/' + own;
  }

  bool is_ignored(const std::string& folder) const {
    return ignored_ && is_same_file(folder, *ignored_);
  }

  void add_folders(Folder top) {
    std::vector<Folder> pending{std::move(top)};
    while (!pending.empty()) {
      const Folder folder = std::move(pending.back());
      pending.pop_back();
      if (!visited_.insert(folder.real).second) continue;
      finish_interrupted_write(folder.path);
      std::error_code error;
      for (fs::directory_iterator item(folder.path, error);
           !error && item != fs::directory_iterator(); item.increment(error)) {
        add_item(folder, *item, pending);
      }
      if (!error) continue;
      corpus_.problems.push_back(
          {folder.name, verdict::unreadable, "cannot list: " + error.message()});
    }
  }

  void add_item(const Folder& folder, const fs::directory_entry& item,
                std::vector<Folder>& pending) {
    const std::string own = path_text(item.path().filename());
    const std::string name = below(folder.name, own);
    if (own == ".git" || is_scratch_name(own) || is_litter(own) ||
        corpus_.exclusions->excludes(name, shown_root_)) {
      return;
    }
    if (const std::string fault = os::fault_in_name(own); !fault.empty()) {
      corpus_.problems.push_back({name, verdict::unreadable, "cannot read: " + fault});
      return;
    }
    std::error_code error;
    const fs::file_status kind = status(item.path(), error);
    if (is_regular_file(kind)) {
      corpus_.sources.push_back({item.path(), name, os::size_of(item.path(), error)});
    } else if (is_directory(kind) && is_symlink(os::link_status(item.path(), error))) {
      links_.emplace(name, path_text(item.path()));
    } else if (is_directory(kind)) {
      if (!is_ignored(path_text(item.path())))
        pending.push_back({path_text(item.path()), below(folder.real, own), name});
    } else if (error == std::errc::too_many_symbolic_link_levels) {
      corpus_.warnings.push_back(name + ": passed over a link that leads back to itself");
    } else if (error) {
      corpus_.problems.push_back({name, verdict::unreadable, "cannot read: " + error.message()});
    } else {
      corpus_.warnings.push_back(name + ": passed over: it is not a regular file");
    }
  }

  Corpus& corpus_;
  std::string shown_root_;
  const std::optional<fs::path>& ignored_;
  std::unordered_set<std::string> visited_;
  std::map<std::string, std::string> links_;
};

}  // namespace

void list_sources(Corpus& corpus, const std::vector<PathArgument>& arguments,
                  const std::optional<fs::path>& ignored) {
  Scanner scanner(corpus, ignored);
  for (std::size_t at = 0; at < arguments.size(); ++at)
    scanner.add_argument(arguments[at], corpus.parts[at]);
  scanner.add_linked_folders();
}

}  // namespace tor
