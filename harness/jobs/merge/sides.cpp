#include "harness/jobs/merge/sides.hpp"

#include "codec/base/text.hpp"
#include "harness/corpus/archive.hpp"
#include "harness/corpus/load.hpp"
#include "harness/corpus/names.hpp"
#include "harness/jobs/merge/guards.hpp"
#include "harness/store/export_sources.hpp"
#include "harness/support/failure.hpp"

namespace tor::merging {
namespace {

Side scan(const Workspace& workspace, const fs::path& path) {
  Side side{path, scan_with_exports(workspace, {path})};
  if (!side.corpus.problems.empty())
    throw Failure("{}: {}", path_text(path), side.corpus.problems.front().text());
  if (side.corpus.sources.empty()) throw Failure("{}: it holds no files", path_text(path));
  if (!side.corpus.sources.front().entry.empty())
    throw Failure("{}: expected whole files, found an entry", path_text(path));
  return side;
}

/// Makes the members of a lone archive its files. False if it is not one.
bool unpack(const Workspace& workspace, Side& side) {
  if (side.corpus.sources.size() != 1) return false;
  std::vector<Source> members = members_of(workspace, side.corpus.sources.front());
  if (members.empty()) return false;
  for (Source& member : members) {
    if (!is_plain_relative(member.name)) {
      throw Failure("{}: its member \"{}\" would lie outside the game's folder",
                    path_text(side.path), member.name);
    }
    // So that the archive is known as a source, which must not be overwritten.
    member.path = side.corpus.sources.front().path;
  }
  side.corpus.sources = std::move(members);
  side.corpus.parts = {""};
  side.corpus.disk = std::make_shared<Neighbours>();
  return true;
}

/// The names of the base's files and folders.
class BaseNames {
 public:
  BaseNames(const Workspace& workspace, const Side& base) {
    const std::vector<std::string> names = names_of(base.corpus.sources);
    for (const std::string& name : names) {
      files_.emplace(name_key(name), name);
      for (std::string_view folder = folder_of(name); !folder.empty();
           folder = folder_of(folder.substr(0, folder.size() - 1))) {
        if (!folders_.emplace(name_key(folder), folder).second) break;
      }
    }
    game_top = game_prefix(names, [&](std::string_view name) {
      return std::ranges::any_of(
          workspace.registry->spec().locations(),
          [&](const Location& listed) { return equal_any_case(name, listed.path); });
    });
  }

  bool has(const std::string& name) const { return files_.contains(name_key(name)); }

  /// With the base's spelling of as much of it as the base has.
  std::string spelling_of(const std::string& name) const {
    const auto [first, last] = files_.equal_range(name_key(name));
    if (first != last) {
      const bool exact =
          std::any_of(first, last, [&](const auto& one) { return one.second == name; });
      return exact ? name : first->second;
    }
    for (std::string_view folder = folder_of(name); !folder.empty();
         folder = folder_of(folder.substr(0, folder.size() - 1))) {
      if (const auto found = folders_.find(name_key(folder)); found != folders_.end())
        return found->second + name.substr(folder.size());
    }
    return name;
  }

  /// The one file that has this last name. Empty if there are none or several.
  std::string only_named(const std::string& name) const {
    const std::string end = '/' + name_key(name.substr(folder_of(name).size()));
    std::vector<std::string> found;
    for (const auto& [key, spelt] : files_) {
      if (('/' + key).ends_with(end)) found.push_back(spelt);
    }
    return found.size() == 1 ? found.front() : "";
  }

  std::string game_top;  ///< The base's folder that is the game's, such as "Data/".

 private:
  std::multimap<std::string, std::string> files_;
  std::map<std::string, std::string> folders_;
};

/// A folder of a side, and the folder of the base that it stands for.
struct Fitting {
  std::string own;
  std::string base;
};

std::optional<Fitting> fit(const std::vector<std::string>& names, const BaseNames& base) {
  for (const std::string& top : {std::string(), base.game_top}) {
    bool any = false;
    std::string own = game_prefix(names, [&](std::string_view name) {
      const bool known = base.has(top + std::string(name));
      any = any || known;
      return known;
    });
    if (any) return Fitting{std::move(own), top};
  }
  return std::nullopt;
}

void rename_files(Side& side, const Fitting& fitting, const BaseNames& base, Outcome& outcome) {
  const std::string shown = path_text(side.path);
  std::vector<Source> inside;
  for (Source& source : side.corpus.sources) {
    const std::optional<std::string> below = name_below(fitting.own, source.name);
    const bool astray = (!below || !base.has(fitting.base + *below)) && fit({source.name}, base);
    if (!below && astray) {
      throw Failure("{} holds the game's files both in {} and as {}; give just one of its folders",
                    shown, fitting.own, source.name);
    }
    if (!below) {
      outcome.warnings.push_back(fmt::format("{}: {} lies outside {}, so it is left out", shown,
                                             source.name, fitting.own));
      continue;
    }
    if (astray) {
      outcome.guards.push_back(misplaced_file.raise(
          shown, fmt::format("the base has no {}, but has a file like it in a folder above",
                             source.name)));
    }
    source.name = base.spelling_of(fitting.base + *below);
    inside.push_back(std::move(source));
  }
  side.corpus.sources = std::move(inside);
}

/// A side's two spellings of one name would be one file in the game, unless the base has both.
void refuse_twins(const Side& side, const Side& base) {
  const std::vector<std::string> names = names_of(side.corpus.sources);
  const auto twins = earlier_twins(names);
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (!twins[at] || (names[at] != names[*twins[at]] && base.corpus.find(names[at]) != nullptr))
      continue;
    throw Failure("{} holds two files named {}, letter case and Unicode form aside; remove one",
                  path_text(side.path), names[at]);
  }
}

}  // namespace

bool Side::is_one_file() const {
  return corpus.sources.size() == 1 && !corpus.parts.front().empty() &&
         corpus.sources.front().name == corpus.parts.front();
}

bool is_table_of_sizes(const Registry& registry, std::string_view name) {
  return std::ranges::any_of(registry.formats(), [&](const auto& format) {
    return is_size_table(registry, format->name(), name);
  });
}

Side open_base(const Workspace& workspace, const fs::path& path) {
  Side base = scan(workspace, path);
  if (base.is_one_file()) {
    unpack(workspace, base);
  } else if (!base.corpus.parts.front().empty()) {
    throw Failure("--base {}: expected the whole game, found a part of {}", path_text(path),
                  shown_path(base.corpus.root));
  }
  return base;
}

Side open_side(const Workspace& workspace, const fs::path& path, const Side& base,
               Outcome& outcome) {
  Workspace rooted_alone = workspace;
  rooted_alone.root.reset();
  Side side = scan(rooted_alone, path);
  append(outcome.guards, side.corpus.guards);
  append(outcome.warnings, side.corpus.warnings);
  if (base.is_one_file()) {
    if (side.corpus.sources.size() != 1)
      throw Failure("{}: expected one file, as --base is, found several", path_text(path));
    side.corpus.sources.front().name = base.corpus.sources.front().name;
    return side;
  }
  const BaseNames names(workspace, base);
  std::optional<Fitting> fitting = fit(names_of(side.corpus.sources), names);
  if (!fitting && unpack(workspace, side)) fitting = fit(names_of(side.corpus.sources), names);
  if (!fitting && side.corpus.sources.size() == 1) {
    Source& lone = side.corpus.sources.front();
    if (std::string name = names.only_named(lone.name); !name.empty()) {
      outcome.notes.push_back(
          fmt::format("{}: {} is taken as {}", path_text(path), lone.name, name));
      lone.name = std::move(name);
      return side;
    }
    const Loaded loaded = load(workspace, lone);
    std::vector<Problem> faults =
        loaded.tree ? refusals_in(*loaded.tree, lone.name) : std::vector<Problem>();
    if (loaded.problem) faults.push_back(*loaded.problem);
    if (!faults.empty()) throw Failure("{}: {}", path_text(path), faults.front().text());
  }
  if (!fitting && !is_directory(path)) {
    throw Failure("{}: none of its files is in {}, so it is not clear where they go",
                  path_text(path), path_text(base.path));
  }
  if (!fitting) {
    outcome.warnings.push_back(
        fmt::format("{}: none of its files is in {}, so all are taken as new", path_text(path),
                    path_text(base.path)));
  }
  rename_files(side, fitting.value_or(Fitting{"", names.game_top}), names, outcome);
  refuse_twins(side, base);
  return side;
}

std::vector<FileVersions> line_up(const std::vector<Side>& sides) {
  // New files that differ only in spelling are one file, and take the spelling that sorts first.
  std::map<std::string, FileVersions> files;
  for (std::size_t version = 0; version < sides.size(); ++version) {
    for (const Source& source : sides[version].corpus.sources) {
      const bool is_new = version > 0 && sides[0].corpus.find(source.name) == nullptr;
      FileVersions& file = files[is_new ? name_key(source.name) : source.name];
      if (file.name.empty() || source.name < file.name) file.name = source.name;
      file.sources.resize(sides.size());
      file.sources[version] = &source;
      if (version > 0) file.size += source.size;
    }
  }
  std::vector<FileVersions> lined_up;
  lined_up.reserve(files.size());
  for (auto& [key, file] : files) lined_up.push_back(std::move(file));
  std::ranges::sort(lined_up, {}, &FileVersions::name);
  return lined_up;
}

}  // namespace tor::merging
