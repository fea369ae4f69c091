#include "harness/corpus/exclusions.hpp"

#include "codec/core/member_path.hpp"
#include "harness/corpus/names.hpp"
#include "harness/corpus/wildcards.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/files.hpp"

namespace tor {
namespace {

constexpr std::string_view any_folders = "**";

std::vector<std::string> keys_along(std::string_view path) {
  std::vector<std::string> keys;
  for (const fs::path& name : fs::path(name_key(path)).relative_path()) {
    if (!name.empty() && name != ".") keys.push_back(path_text(name));
  }
  return keys;
}

/// Whether `globs` match the start of `names`, and more than `least` of them.
bool matches_start(std::span<const std::string> globs, const std::vector<std::string>& names,
                   std::size_t least, bool anywhere) {
  // For each count of names, whether the globs so far can have taken that many.
  std::vector<bool> taken(names.size() + 1, anywhere);
  taken[0] = true;
  for (const std::string& glob : globs) {
    std::vector<bool> next(taken.size());
    for (std::size_t count = 0; count < taken.size(); ++count) {
      next[count] = glob == any_folders
                        ? taken[count] || (count > 0 && next[count - 1])
                        : count > 0 && taken[count - 1] && matches_glob(glob, names[count - 1]);
    }
    taken = std::move(next);
  }
  return std::find(taken.begin() + static_cast<std::ptrdiff_t>(least) + 1, taken.end(), true) !=
         taken.end();
}

}  // namespace

void Exclusions::add(const std::string& glob) {
  std::vector<std::string> names = keys_along(with_slashes(glob));
  if (names.empty()) throw Failure("--exclude: expected a name or pattern, found \"{}\"", glob);
  Pattern& pattern = patterns_.emplace_back();
  pattern.glob = with_slashes(glob);
  pattern.names = std::move(names);
}

bool Exclusions::excludes(std::string_view name, std::string_view root) const {
  if (patterns_.empty()) return false;
  const std::vector<std::string> own = keys_along(name);
  std::vector<std::string> from_root = keys_along(root);
  const std::size_t root_depth = from_root.size();
  append(from_root, own);
  bool excluded = false;
  for (const Pattern& pattern : patterns_) {
    const bool anywhere = !pattern.glob.starts_with('/') && !pattern.glob.starts_with("./");
    const bool may_spell_root = root_depth > 0 && pattern.names.size() > 1 &&
                                pattern.names.front().find('*') == std::string::npos;
    if (matches_start(pattern.names, own, 0, anywhere) ||
        (may_spell_root && matches_start(pattern.names, from_root, root_depth, false))) {
      pattern.matched = true;
      excluded = true;
    }
  }
  return excluded;
}

void Exclusions::report(Outcome& outcome) const {
  for (const Pattern& pattern : patterns_) {
    if (pattern.matched) {
      outcome.notes.push_back("excluded: " + pattern.glob);
    } else if (!may_match_nothing) {
      outcome.warnings.push_back(fmt::format("--exclude {} matched nothing", pattern.glob));
    }
  }
}

}  // namespace tor
