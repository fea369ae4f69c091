#include "harness/corpus/corpus.hpp"

#include "codec/base/text.hpp"
#include "codec/core/member_path.hpp"
#include "harness/corpus/load.hpp"
#include "harness/corpus/names.hpp"
#include "harness/corpus/scanner.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/identity.hpp"

namespace tor {
namespace {

/// Absolute, with the links in its folder resolved. A linked file keeps its own name and place.
fs::path argument_path(const fs::path& path) {
  if (path.empty()) throw Failure("expected a path, found an empty argument");
  std::error_code error;
  const fs::file_status kind = status(path, error);
  if (error) throw Failure("{}: {}", path_text(path), error.message());
  if (is_directory(kind)) return resolved(path);
  if (!is_regular_file(kind)) {
    throw Failure("{}: expected a regular file or a folder, found a pipe or device",
                  path_text(path));
  }
  return resolved(path.has_parent_path() ? path.parent_path() : ".") / path.filename();
}

fs::path choose_root(const Workspace& workspace, const std::vector<fs::path>& paths) {
  if (workspace.root) {
    if (!is_directory(*workspace.root)) {
      throw Failure("--root {}: no such folder", path_text(*workspace.root));
    }
    return resolved(*workspace.root);
  }
  fs::path common = is_directory(paths.front()) ? paths.front() : paths.front().parent_path();
  for (const fs::path& path : paths) {
    for (; !is_within(path, common); common = common.parent_path()) {
      if (common.has_relative_path()) continue;
      throw Failure(
          "{} and {} are on different drives, so no folder holds both; give each to a run of its "
          "own",
          shown_path(paths.front()), shown_path(path));
    }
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

}  // namespace

Source Source::with_entry(const std::string& other) const {
  Source source = *this;
  source.name.replace(name.size() - entry.size(), entry.size(), other);
  source.entry = other;
  return source;
}

std::vector<std::string> names_of(const std::vector<Source>& sources) {
  std::vector<std::string> names;
  names.reserve(sources.size());
  for (const Source& source : sources) names.push_back(source.name);
  return names;
}

PathArgument PathArgument::split(const fs::path& given,
                                 const std::function<bool(const fs::path&)>& names_file) {
  const auto is_file = [&](const std::string& path) {
    std::error_code error;
    return names_file ? names_file(path) : fs::exists(path, error);
  };
  std::string file = path_text(given);
  std::string entry;
  while (file.find('#') != file.npos && !is_file(file)) {
    const std::string index = file.substr(file.rfind('#') + 1);
    file.resize(file.rfind('#'));
    if (const auto number = parse_number(index)) {
      entry.insert(0, fmt::format("#{}", *number));
    } else if (is_file(file)) {
      throw Failure("{}: expected an entry's number after #, found \"{}\"", path_text(given),
                    index);
    } else {
      return {given};
    }
  }
  return {file, entry};
}

Corpus Corpus::scan_entries(const Workspace& workspace, const std::vector<fs::path>& paths,
                            const std::optional<fs::path>& ignored) {
  const Stage stage(workspace.clock(), "list files");
  std::vector<PathArgument> arguments;
  std::vector<fs::path> files;
  for (const fs::path& path : paths) {
    PathArgument& argument = arguments.emplace_back(PathArgument::split(path));
    argument.path = files.emplace_back(argument_path(argument.path));
    if (!argument.entry.empty() && is_directory(argument.path))
      throw Failure("{}: expected a file before #, found a folder", path_text(path));
  }
  Corpus corpus{.root = choose_root(workspace, files), .exclusions = workspace.exclusions};
  corpus.disk = std::make_shared<FolderFiles>(corpus.root);
  for (const fs::path& path : files) {
    if (!is_within(path, corpus.root)) {
      throw Failure("{} is not under the root, {}", shown_path(path), shown_path(corpus.root));
    }
    corpus.parts.push_back(
        path == corpus.root ? "" : path.lexically_relative(corpus.root).generic_string());
    corpus.parts_by_key.emplace(name_key(corpus.parts.back()), corpus.parts.back());
  }
  list_sources(corpus, arguments, ignored);
  corpus.sort_sources();
  std::ranges::sort(corpus.problems, {}, &Problem::entry);
  std::ranges::sort(corpus.warnings);
  return corpus;
}

Corpus Corpus::scan(const Workspace& workspace, const std::vector<fs::path>& paths,
                    const std::optional<fs::path>& ignored) {
  Corpus corpus = scan_entries(workspace, paths, ignored);
  for (Source& source : corpus.sources) {
    if (source.entry.empty()) continue;
    if (is_as_about_entry(workspace, source)) {
      throw Failure(
          "{}: this command takes whole files, so --as {} cannot be for one entry; list "
          "the entry in the page's Path table",
          source.name, workspace.decoding.read_as());
    }
    const std::optional<Problem> problem = load(workspace, source).problem;
    if (problem && problem->verdict == verdict::unreadable) throw Failure("{}", problem->text());
    corpus.widened.push_back(source.name);
    source = source.with_entry("");
  }
  corpus.sort_sources();
  return corpus;
}

void Corpus::sort_sources() {
  std::ranges::sort(sources, {}, &Source::name);
  std::vector<bool> repeats(sources.size());
  for (std::size_t at = 0; at < sources.size(); ++at) {
    const Source& source = sources[at];
    repeats[at] = at > 0 && sources[at - 1].name == source.name;
    for (std::string outer = source.entry; !outer.empty() && !repeats[at];) {
      outer.resize(outer.rfind('#'));
      repeats[at] = find(source.with_entry(outer).name) != nullptr;
    }
  }
  std::vector<Source> kept;
  for (std::size_t at = 0; at < sources.size(); ++at) {
    if (!repeats[at]) kept.push_back(std::move(sources[at]));
  }
  sources = std::move(kept);
}

const Source* Corpus::find(std::string_view name) const {
  const auto found = std::ranges::lower_bound(sources, name, std::less(), &Source::name);
  return found != sources.end() && found->name == name ? &*found : nullptr;
}

void Corpus::adopt_spellings(const std::vector<std::string>& known) {
  const auto places = pair_names(names_of(sources), known);
  for (std::size_t at = 0; at < sources.size(); ++at) {
    if (!places[at] || sources[at].name == known[*places[at]]) continue;
    respelled.push_back(fmt::format("{} is {}", sources[at].name, known[*places[at]]));
    sources[at].name = known[*places[at]];
  }
  sort_sources();
}

bool Corpus::covers(std::string_view name) const {
  if (find(name) != nullptr) return true;
  if (is_litter(name) || exclusions->excludes(name, shown_path(root))) return false;
  for (std::string_view part = name;;) {
    const auto [first, last] = parts_by_key.equal_range(name_key(part));
    for (auto given = first; given != last; ++given) {
      // Under another spelling it may lie beside the PATH, and not in it.
      std::error_code error;
      if (given->second == part || !exists(root / name, error)) return true;
    }
    if (part.empty()) return false;
    part = folder_of(part);
    if (!part.empty()) part.remove_suffix(1);
  }
}

void Corpus::refuse_output_over_sources(const fs::path& folder) const {
  const fs::path target = resolved(folder);
  if (!exists(target)) return;
  for (const Source& source : sources) {
    if (lies_in(source.path.parent_path(), target) || lies_in(source.path, target)) {
      throw Failure("{} holds the source {}, which must not be overwritten; choose another folder",
                    path_text(folder), source.name);
    }
  }
}

Outcome Corpus::begin_outcome() const {
  Outcome outcome{.notes = {"root: " + shown_path(root)},
                  .problems = problems,
                  .guards = guards,
                  .warnings = warnings};
  for (const std::string& entry : widened)
    outcome.notes.push_back(entry + " is taken with the rest of its file");
  outcome.json.set("root", shown_path(root));
  return outcome;
}

}  // namespace tor
