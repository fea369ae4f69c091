#include "harness/corpus/corpus.hpp"

#include <set>

#include "harness/support/failure.hpp"
#include "harness/support/identity.hpp"

namespace tor {
namespace {

/// Absolute, with the links in its folder resolved. A linked file keeps its own name and place.
fs::path argument_path(const fs::path& path) {
  if (path.empty()) throw Failure("expected a path, found an empty argument");
  std::error_code error;
  const fs::file_status kind = status(path, error);
  if (error) throw Failure("{}: {}", path.string(), error.message());
  if (is_directory(kind)) return resolved(path);
  if (!is_regular_file(kind)) {
    throw Failure("{}: expected a regular file or a folder, found a pipe or device", path.string());
  }
  return resolved(absolute(path).parent_path()) / path.filename();
}

fs::path choose_root(const Workspace& workspace, const std::vector<fs::path>& paths) {
  if (workspace.root) {
    if (!is_directory(*workspace.root)) {
      throw Failure("--root {}: no such folder", workspace.root->string());
    }
    return resolved(*workspace.root);
  }
  fs::path common = is_directory(paths.front()) ? paths.front() : paths.front().parent_path();
  for (const fs::path& path : paths) {
    while (!is_within(path, common)) common = common.parent_path();
  }
  // Most listed paths start alike, so the folders above are searched once for each first name.
  for (fs::path folder = common;; folder = folder.parent_path()) {
    std::map<std::string, bool> starts;
    for (const Location& location : workspace.registry->spec().locations()) {
      const std::string first = location.path.substr(0, location.path.find('/'));
      if (!starts.contains(first)) starts[first] = find_any_case(folder, first).has_value();
      if (starts[first] && find_any_case(folder, location.path)) return folder;
    }
    if (folder == folder.parent_path()) return common;
  }
}

class Scanner {
 public:
  Scanner(Corpus& corpus, const std::optional<fs::path>& ignored) : corpus_(corpus) {
    if (ignored) ignored_ = resolved(*ignored);
  }

  void add(const fs::path& path, const std::string& name, bool is_argument) {
    std::error_code error;
    const fs::file_status kind = status(path, error);
    if (is_directory(kind)) {
      add_folder(path, name, is_argument);
    } else if (is_regular_file(kind)) {
      corpus_.sources.push_back({path, name, file_size(path, error)});
    } else if (error == std::errc::too_many_symbolic_link_levels) {
      corpus_.warnings.push_back(name + ": passed over a link that leads back to itself");
    } else if (error) {
      corpus_.problems.push_back({name, verdict::unreadable, "cannot read: " + error.message()});
    } else {
      corpus_.warnings.push_back(name + ": passed over: it is not a regular file");
    }
  }

  /// Linked folders come last, so that a folder which is also reached directly keeps its own name.
  void add_linked_folders() {
    while (!links_.empty()) {
      const auto link = links_.extract(links_.begin());
      add_folder(link.mapped(), link.key(), false);
    }
  }

 private:
  void add_folder(const fs::path& folder, const std::string& name, bool is_argument) {
    const fs::path real = resolved(folder);
    if (is_same_file(real, ignored_) && !is_argument) return;
    const bool above = !is_argument && is_within(corpus_.root, real);
    if (above || !visited_.insert(real).second) {
      if (!is_argument && is_symlink(folder)) {
        corpus_.warnings.push_back(name +
                                   ": passed over a link to a folder that is already listed");
      }
      return;
    }
    std::error_code error;
    for (fs::directory_iterator item(folder, error); !error && item != fs::directory_iterator();
         item.increment(error)) {
      const std::string own = item->path().filename().string();
      if (own == ".git" || is_scratch_name(own)) continue;
      const std::string inner = name.empty() ? own : name + '/' + own;
      std::error_code ignored;
      if (item->is_symlink(ignored) && item->is_directory(ignored)) {
        links_.emplace(inner, item->path());
      } else {
        add(item->path(), inner, false);
      }
    }
    if (error) {
      corpus_.problems.push_back({name, verdict::unreadable, "cannot list: " + error.message()});
    }
  }

  Corpus& corpus_;
  fs::path ignored_;
  std::set<fs::path> visited_;
  std::map<std::string, fs::path> links_;
};

}  // namespace

Corpus Corpus::scan(const Workspace& workspace, const std::vector<fs::path>& paths,
                    const std::optional<fs::path>& ignored) {
  const Stage stage(workspace.clock(), "list files");
  std::vector<fs::path> arguments;
  arguments.reserve(paths.size());
  for (const fs::path& path : paths) arguments.push_back(argument_path(path));
  Corpus corpus{.root = choose_root(workspace, arguments)};
  Scanner scanner(corpus, ignored);
  for (const fs::path& path : arguments) {
    if (!is_within(path, corpus.root)) {
      throw Failure("{} is not under the root, {}", shown_path(path), shown_path(corpus.root));
    }
    corpus.parts.push_back(
        path == corpus.root ? "" : path.lexically_relative(corpus.root).generic_string());
    scanner.add(path, corpus.parts.back(), true);
  }
  scanner.add_linked_folders();
  std::ranges::sort(corpus.sources, {}, &Source::name);
  const auto repeats = std::ranges::unique(corpus.sources, {}, &Source::name);
  corpus.sources.erase(repeats.begin(), repeats.end());
  std::ranges::sort(corpus.problems, {}, &Problem::entry);
  std::ranges::sort(corpus.warnings);
  return corpus;
}

bool Corpus::covers(std::string_view name) const {
  return std::ranges::any_of(parts, [&](const std::string& part) {
    return part.empty() || name == part || name.starts_with(part + '/');
  });
}

void Corpus::refuse_output_over_sources(const fs::path& folder) const {
  const fs::path target = resolved(folder);
  if (!exists(target)) return;
  for (const Source& source : sources) {
    if (lies_in(source.path.parent_path(), target) || lies_in(source.path, target)) {
      throw Failure("{} holds the source {}, which must not be overwritten; choose another folder",
                    folder.string(), source.name);
    }
  }
}

Outcome Corpus::begin_outcome() const {
  Outcome outcome{
      .notes = {"root: " + shown_path(root)}, .problems = problems, .warnings = warnings};
  outcome.json.set("root", shown_path(root));
  return outcome;
}

}  // namespace tor
