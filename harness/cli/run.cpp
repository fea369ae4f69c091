#include "harness/cli/run.hpp"

#include "codec/base/text.hpp"
#include "harness/cli/arguments.hpp"
#include "harness/cli/ci_output.hpp"
#include "harness/cli/licences.hpp"
#include "harness/cli/print.hpp"
#include "harness/cli/project_settings.hpp"
#include "harness/cli/slips.hpp"
#include "harness/cli/workspace_setup.hpp"
#include "harness/corpus/wildcards.hpp"
#include "harness/support/build_info.hpp"
#include "harness/support/escape.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/folder_lock.hpp"
#include "harness/support/log.hpp"
#include "harness/support/mapped_files.hpp"
#include "harness/support/os/files.hpp"

namespace tor::cli {
namespace {

bool has_flag(const std::vector<std::string>& words, std::string_view flag) {
  const auto end = std::ranges::find(words, "--");
  return std::find(words.begin(), end, flag) != end;
}

Command find_command(const std::string& name) {
  std::vector<std::string> names{"--help", "--version", "--licences"};
  for (Command& command : commands()) {
    if (command.name == name) return std::move(command);
    names.push_back(command.name);
  }
  const std::string near = suggestion(name, names);
  if (name.starts_with('-') && near.empty())
    throw Failure("expected a command before {}; see tor --help", name);
  throw Failure("there is no command \"{}\"{}", name, near.empty() ? "; see tor --help" : near);
}

/// Call in a catch block.
std::string describe_exception() {
  try {
    throw;
  } catch (const Failure& failure) {
    return failure.what();
  } catch (const PageError& error) {
    return error.what();
  } catch (const Json::Error& error) {
    return error.message;
  } catch (const fs::filesystem_error& error) {
    const fs::path& path = error.path2().empty() ? error.path1() : error.path2();
    return fmt::format("{}: {}", path_text(path), error.code().message());
  } catch (const std::bad_alloc&) {
    return "out of memory; try --jobs 1, or fewer files at a time";
  } catch (const std::exception& bug) {
    if (std::ferror(stdout) != 0) return "cannot write to standard output";
    return fmt::format("a bug in tor, not a fault in the input: {}", bug.what());
  }
}

/// Finishes what a killed run left half-written in each folder that the command line names, or
/// names something in. A search finds those further down by itself.
void finish_interrupted_writes(const Command& command, const Given& given) {
  std::set<fs::path> folders;
  for (const Argument& argument : command.all_arguments()) {
    if (!argument.is_path()) continue;
    for (const std::string& word : given.all(argument.name)) {
      std::error_code error;
      // The word may have wildcards, or be no path at all. That is for the command to deal with.
      fs::path path = fs::weakly_canonical(fs::absolute(fs::path(word), error), error);
      while (!error && folders.insert(path).second) path = path.parent_path();
    }
  }
  for (const fs::path& folder : folders) finish_interrupted_write(shown_path(folder));
}

/// The --root under which the entry of a refusal keeps the folders in its name, if it has any.
std::string root_flag(const Problem& problem) {
  const std::string& path = problem.show.front();
  if (problem.entry.find('/') == std::string::npos || !('/' + path).ends_with('/' + problem.entry))
    return {};
  return " --root " + shell_word(path == problem.entry
                                     ? "."
                                     : path.substr(0, path.size() - problem.entry.size()));
}

/// Ends each refusal with the command that shows its place, with the flags that decide how the file
/// is read.
void add_show_commands(const Workspace& workspace, const Given& given, Outcome& outcome) {
  const std::set<std::string_view> of_this_run{"--exclude", "--jobs",    "--strict", "--quiet",
                                               "--verbose", "--timings", "--json",   "--no-strict"};
  std::string flags;
  for (const Argument& argument : common_arguments()) {
    if (!given.has(argument.name) || of_this_run.contains(argument.name)) continue;
    if (argument.value.empty()) {
      flags += ' ' + argument.name;
      continue;
    }
    for (const std::string& value : given.all(argument.name))
      flags += ' ' + argument.name + (value.starts_with('-') ? '=' : ' ') + shell_word(value);
  }
  // A user's page may know its files only by their paths from the root.
  const bool needs_root =
      !given.has("--root") &&
      std::ranges::any_of(workspace.registry->spec().locations(),
                          [](const Location& location) { return location.table->outside; });
  for (std::vector<Problem>* list : {&outcome.problems, &outcome.left_out}) {
    for (Problem& problem : *list) {
      if (problem.show.empty()) continue;
      if (problem.show.front().starts_with('-')) problem.show.front().insert(0, "./");
      std::string command = "tor show";
      for (const std::string& word : problem.show) command += ' ' + shell_word(word);
      problem.details.push_back(command.append(flags).append(needs_root ? root_flag(problem) : ""));
    }
  }
}

Outcome run_job(const Command& command, Given& given, StageClock* clock) {
  const std::vector<std::string> project_notes = take_project_settings(command, given);
  refuse_missing_arguments(command, given);
  refuse_misquoted_path(given);
  finish_interrupted_writes(command, given);
  Workspace workspace = [&] {
    const Stage stage(clock, "load pages");
    return open_workspace(given);
  }();
  workspace.decoding.clock = clock;

  Outcome outcome;
  const std::vector<Problem> of_pages = workspace.guards_of_pages();
  if (workspace.allowed.lifts_all(of_pages)) {
    // A command with no guards of its own only reads, so what would stop a build is a warning.
    if (command.guards.empty()) workspace.allowed.all = true;
    outcome = command.run(workspace, given);
    require_mapped_files_unchanged();
  }
  outcome.notes.insert(outcome.notes.begin(), project_notes.begin(), project_notes.end());
  append(outcome.guards, of_pages);
  advise_on_unknown_sources(given, outcome);
  append(outcome.notes, workspace.notes_of_pages());
  workspace.conclude(outcome);
  add_show_commands(workspace, given, outcome);
  return outcome;
}

/// Any other file may be a source, even one that is XML.
void refuse_junit_over_other_file(const Given& given) {
  constexpr std::size_t longest_prologue = 1024;
  const std::optional<fs::path> path = given.path("--junit");
  if (!path || !is_regular_file(*path) || fs::is_empty(*path)) return;
  const Bytes old = read_file(*path);
  if (as_text(old).substr(0, longest_prologue).find("<testsuite") != std::string_view::npos) return;
  throw Failure("--junit {}: the file exists and holds no JUnit results, so it is not overwritten",
                path_text(*path));
}

void report_to_ci(const Command& command, const Given& given, const Outcome& outcome) {
  if (!command.has(junit_argument().name)) return;
  if (const std::optional<fs::path> path = given.path("--junit"))
    write_file(*path, as_bytes(junit_xml(command.name, outcome)));
  const char* const actions = std::getenv("GITHUB_ACTIONS");
  if (actions == nullptr || std::string_view(actions) != "true") return;
  // The runner reads both streams, and standard output must stay one JSON object.
  fmt::print(given.has("--json") ? stderr : stdout, "{}",
             github_annotations(command.name, outcome));
  const char* const summary = std::getenv("GITHUB_STEP_SUMMARY");
  if (summary != nullptr && *summary != '\0') {
    os::append_to_file(summary, as_bytes(github_summary(command.name, outcome)));
  }
}

int run_command(const Command& command, Given given) {
  log::start(given.has("--verbose"));
  refuse_junit_over_other_file(given);
  Timings timings;
  Outcome outcome;
  try {
    outcome = run_job(command, given, given.has("--timings") ? &timings : nullptr);
  } catch (...) {
    const std::string message = with_project_line(describe_exception(), given);
    // A CI server must not go on showing the results of an earlier run.
    report_to_ci(command, given, {.problems = {{"", verdict::error, message}}});
    throw Failure("{}", message);
  }
  report_to_ci(command, given, outcome);
  if (given.has("--json")) {
    print_json(outcome);
  } else {
    print_text(outcome, given.has("--quiet"));
  }
  if (given.has("--timings")) print_timings(timings);
  return outcome.exit_code();
}

int dispatch(const std::vector<std::string>& words) {
  if (words.empty()) {
    fmt::print(stderr, "{}", program_help());
    return 2;
  }
  const std::string& first = words.front();
  if (first == "--version") {
    fmt::print("tor {} (commit {})\n", build_info.version, build_info.commit);
  } else if (first == "--licences") {
    fmt::print("{}", static_cast<const char*>(licences));
  } else if (first == "--help" || first == "-h" || first == "help") {
    fmt::print("{}", words.size() > 1 ? command_help(find_command(words[1])) : program_help());
  } else if (has_flag(words, "--help") || has_flag(words, "-h")) {
    fmt::print("{}", command_help(find_command(first)));
  } else {
    const Command command = find_command(first);
    return run_command(command, parse_arguments(command, {words.begin() + 1, words.end()}));
  }
  return 0;
}

}  // namespace

int run(const std::vector<std::string>& words) {
  try {
    const int code = dispatch(words);
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0)
      throw Failure("cannot write to standard output");
    return code;
  } catch (...) {
    const std::string message = describe_exception();
    log::error(message);
    if (has_flag(words, "--json")) print_json({.problems = {{"", verdict::error, message}}});
    return 2;
  }
}

}  // namespace tor::cli
