#pragma once

#include "harness/corpus/workspace.hpp"

namespace tor::cli {

/// A flag ("--out") or a positional argument ("PATH").
struct Argument {
  std::string name;
  std::string value;  ///< What a flag takes, such as "DIR". Empty for a switch.
  std::string help;
  bool required = false;
  bool repeats = false;
  std::vector<std::string> choices;
  std::uint64_t most = 0;  ///< If set, it takes a number up to this, with K, M or G if need be.

  bool positional() const { return !name.starts_with('-'); }
  bool is_path() const {
    return positional() ? name != "SQL" : value == "DIR" || value == "FILE" || value == "PATH";
  }
};

/// The arguments that were given, by name.
class Given {
 public:
  void set(const std::string& name, std::vector<std::string> values) {
    values_[name] = std::move(values);
  }

  bool has(std::string_view name) const { return values_.contains(name); }
  std::vector<std::string> all(std::string_view name) const;
  std::optional<std::string> value(std::string_view name) const;
  std::optional<std::uint64_t> amount(std::string_view name) const;
  std::optional<fs::path> path(std::string_view name) const;
  std::vector<fs::path> paths(std::string_view name = "PATH") const;

  /// What follows "--", for a command that takes a program there.
  std::vector<std::string> program;

  /// The whole command line after the program's name, with what tor.toml added to it.
  std::vector<std::string> words;

  /// The line of each argument that came from tor.toml.
  std::map<std::string, std::size_t, std::less<>> project_lines;

 private:
  std::map<std::string, std::vector<std::string>, std::less<>> values_;
};

/// One description gives a command its parsing, its --help, its man page and its completion.
struct Command {
  std::string name;
  std::string summary;
  std::vector<Argument> arguments;  ///< Besides those that all commands take.
  std::vector<std::string> examples;
  Outcome (*run)(const Workspace&, const Given&) = nullptr;
  bool takes_program = false;  ///< After "--", which otherwise only ends the flags.
  std::vector<Guard> guards;

  /// Whether it has an argument of this name, besides those that all commands take.
  bool has(std::string_view argument) const;

  /// With --force, if it has guards.
  std::vector<Argument> own_arguments() const;

  /// Its own, and those that all commands take.
  std::vector<Argument> all_arguments() const;
};

struct CommandGroup {
  std::string job;
  std::vector<Command> commands;
};

/// In the order of --help.
std::vector<CommandGroup> command_groups();
std::vector<Command> commands();

/// The flags that every command takes, the formats' own among them.
std::vector<Argument> common_arguments();

// Arguments that several commands take.
Argument paths_argument();
Argument whole_files_argument();
Argument paths_or_exports_argument();
Argument expect_argument();
Argument junit_argument();  ///< A command that takes it also reports to GitHub Actions.

}  // namespace tor::cli
