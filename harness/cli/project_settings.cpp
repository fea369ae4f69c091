#include "harness/cli/project_settings.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/cli/project_file.hpp"
#include "harness/corpus/corpus.hpp"
#include "harness/corpus/wildcards.hpp"
#include "harness/support/escape.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/identity.hpp"

namespace tor::cli {
namespace {

void require_paths(const ProjectSetting& paths) try {
  for (const std::string& word : paths.values) {
    if (is_pattern(word)) {
      throw Failure(
          "{}: a pattern would hide a file that is missing; give its folder, and use exclude",
          word);
    }
    const fs::path path = typed_path(word);
    if (!exists(PathArgument::split(path).path))
      throw Failure("{}: No such file or directory", path_text(path));
  }
} catch (const Failure& failure) {
  throw Failure("{}:{}: paths: {}", project_file_name, paths.line, failure.what());
}

/// Whether the command line names the same files as `paths` does, however it spells them.
bool names_all_of(const ProjectSetting& paths, const Given& given) {
  const auto places = [](const Given& of) {
    std::set<fs::path> found;
    for (const fs::path& path : of.paths()) found.insert(spelling_on_disk(path));
    return found;
  };
  Given own;
  own.set("PATH", paths.values);
  return places(own) == places(given);
}

bool is_root_of(const fs::path& root, const std::vector<fs::path>& paths) {
  // A root that is not there is reported by the scan.
  return !is_directory(root) || std::ranges::all_of(paths, [&](const fs::path& path) {
    // A linked file keeps its own place.
    return lies_in(is_directory(path) ? path : absolute(path).parent_path(), root);
  });
}

/// Whether the setting is for this command at all. The files of diff, merge and build are no
/// sources of the project, and a forgotten `exclude` would leave some out of their result.
bool is_for(const Command& command, const Given& given, std::string_view name) {
  const bool has_sources = command.has("PATH") && !given.has("--check");
  if (name == "--strict") return !given.has("--no-strict");
  if (given.has("--compare")) return false;
  // build has the export's own pages, and import writes those that `docs` may name.
  if (name == "--docs") return command.name != "build" && command.name != "import";
  if (name == "--root") return has_sources || command.name == "show";
  if (name == "--expect") return command.has(name);
  return has_sources && (name == "--exclude" || command.has(name));
}

/// Why a setting that is for the command does not fit this run; empty if it does.
std::string_view why_unfit(const Command& command, const Given& given, std::string_view name,
                           const ProjectSettings& settings) {
  if (name == "--root") {
    const auto paths = given.paths(command.has("PATH") ? "PATH" : "FILE");
    return is_root_of(settings.find(name)->second.values.front(), paths) ? ""
                                                                         : "a path lies outside it";
  }
  const bool is_about_all_paths =
      name == "--expect" || (name == "--golden" && command.name == "report");
  const auto paths = settings.find("PATH");
  return !is_about_all_paths || paths == settings.end() || !given.has("PATH") ||
                 names_all_of(paths->second, given)
             ? ""
             : "other paths are given";
}

std::vector<std::string> words_for(const std::string& name,
                                   const std::vector<std::string>& values) {
  if (values.empty()) return {name};
  std::vector<std::string> words;
  for (const std::string& value : values) {
    if (name == "PATH") {
      words.push_back(value.starts_with('-') ? "./" + value : value);
    } else if (value.starts_with('-')) {
      words.push_back(fmt::format("{}={}", name, value));
    } else {
      words.insert(words.end(), {name, value});
    }
  }
  return words;
}

}  // namespace

std::vector<std::string> take_project_settings(const Command& command, Given& given) {
  if (given.has("--strict") && given.has("--no-strict"))
    throw Failure("expected --strict or --no-strict, found both");
  if (given.has("--no-config")) return {};
  const ProjectSettings settings = read_project_file();
  std::string taken;
  std::vector<std::string> notes;
  // The paths come first, as the others are held against them.
  for (const std::string name :
       {"PATH", "--docs", "--root", "--golden", "--expect", "--exclude", "--strict"}) {
    const auto found = settings.find(name);
    if (found == settings.end() || given.has(name) || !is_for(command, given, name)) continue;
    if (const std::string_view why = why_unfit(command, given, name, settings); !why.empty()) {
      notes.push_back(
          fmt::format("{}: {} is not used, as {}", project_file_name, name.substr(2), why));
      continue;
    }
    std::vector<std::string> values = found->second.values;
    if (name == "PATH") require_paths(found->second);
    if (name == "--expect" && given.has("--format")) {
      // The other formats are not decoded, and so cannot be counted.
      const std::string start = *given.value("--format") + '=';
      std::erase_if(values, [&](const std::string& count) { return !count.starts_with(start); });
      if (values.empty()) continue;
    }
    const std::vector<std::string> words = words_for(name, values);
    for (const std::string& word : words) taken += ' ' + shell_word(word);
    given.words.insert(std::ranges::find(given.words, "--"), words.begin(), words.end());
    given.set(name, std::move(values));
    given.project_lines[name] = found->second.line;
  }
  if (!taken.empty())
    notes.insert(notes.begin(), fmt::format("from {}:{}", project_file_name, taken));
  return notes;
}

std::string with_project_line(std::string error, const Given& given) {
  for (const auto& [name, line] : given.project_lines) {
    if (name != "PATH" && error.starts_with(name))
      return fmt::format("{}:{}: {}", project_file_name, line, error.substr(2));
  }
  return error;
}

}  // namespace tor::cli
