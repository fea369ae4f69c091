// tor-manual man|bash NAME: prints the man page or the bash completion, for a program installed as
// NAME.

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/cli/help.hpp"
#include "harness/support/build_info.hpp"

namespace tor::cli {
namespace {

std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char letter : text) {
    escaped += letter == '-'    ? "\\-"
               : letter == '\\' ? "\\e"
               : letter == '\'' ? "\\(aq"
                                : std::string{letter};
  }
  return escaped;
}

std::string roff_arguments(const std::vector<Argument>& arguments) {
  std::string text;
  for (const Argument& argument : arguments) {
    text += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(argument_form(argument)),
                        roff(argument_help(argument)));
  }
  return text;
}

std::string roff_guards(const std::vector<Guard>& guards) {
  std::vector<Argument> arguments;
  arguments.reserve(guards.size());
  for (const Guard& guard : guards) {
    arguments.push_back(
        {"--allow", std::string(guard.rule), fmt::format("Do not stop at {}", guard.stops)});
  }
  return roff_arguments(arguments);
}

std::string man_page(const std::string& name) {
  const auto as_installed = [&](const std::string& line) {
    return roff(name + line.substr(line.find(' ')));
  };
  std::string text = fmt::format(
      ".TH {0} 1 \"\" \"{0} {1}\"\n.SH NAME\n{0} \\- {2}\n.SH SYNOPSIS\n.B {0}\n.I "
      "COMMAND\n[arguments]\n"
      ".SH DESCRIPTION\nTurns binary entries into rows, or refuses them by a named rule, and "
      "rebuilds each from\n"
      "its rows. An entry is named like event/event_data.dat#7. This is not the Tor daemon.\n.SH "
      "COMMANDS\n",
      name, build_info.version, program_summary);
  for (const Command& command : commands()) {
    text += fmt::format(".SS {}\n{}.\n{}.PP\n.nf\n", as_installed(usage_line(command)),
                        roff(command.summary),
                        roff_arguments(command.own_arguments()) + roff_guards(command.guards));
    for (const std::string& example : command.examples) text += as_installed(example) + '\n';
    text += ".fi\n";
  }
  return text +
         fmt::format(
             ".SH OPTIONS\nEvery command takes these, after its name.\n{}.SH EXIT STATUS\n{}\n"
             ".SH ENVIRONMENT\n.TP\n.B NO_COLOR\nTurns colour off.\n.TP\n.B SOURCE_DATE_EPOCH\n"
             "Sets the date of a report.\n.TP\n.B GITHUB_ACTIONS\n"
             "If true, problems are also printed as annotations, and added to the step summary.\n"
             ".SH FILES\n{}\n",
             roff_arguments(common_arguments()), roff(exit_codes), roff(project_file_help));
}

std::string flag_names(const std::vector<Argument>& arguments) {
  std::vector<std::string> names;
  for (const Argument& argument : arguments) {
    if (!argument.positional()) names.push_back(argument.name);
  }
  return join(names, " ");
}

std::string bash_completion(const std::string& name) {
  std::vector<std::string> names;
  std::string flags;
  for (const Command& command : commands()) {
    names.push_back(command.name);
    flags += fmt::format("      {}) words+=' {}' ;;\n", command.name,
                         flag_names(command.own_arguments()));
  }
  std::string choices =
      fmt::format("    --as | --format) words='{}' ;;\n", join(Registry().names(), " "));
  for (const Argument& argument : common_arguments()) {
    if (argument.choices.empty()) continue;
    choices += fmt::format("    {}) words='{}' ;;\n", argument.name, join(argument.choices, " "));
  }
  return fmt::format(R"sh(# shellcheck shell=bash
_{0}_complete() {{
  local current=${{COMP_WORDS[COMP_CWORD]}} words=''
  case ${{COMP_WORDS[COMP_CWORD - 1]}} in
{1}  esac
  if ((COMP_CWORD == 1)); then
    words='{2} --help --version --licences'
  elif [[ $current == -* ]]; then
    words='--help {3}'
    case ${{COMP_WORDS[1]}} in
{4}    esac
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}}
complete -o default -F _{0}_complete {0}
)sh",
                     name, choices, join(names, " "), flag_names(common_arguments()), flags);
}

}  // namespace
}  // namespace tor::cli

int main(int argc, char** argv) try {
  if (argc != 3) throw std::runtime_error("usage: tor-manual man|bash NAME");
  const bool man = std::string_view(argv[1]) == "man";
  fmt::print("{}", man ? tor::cli::man_page(argv[2]) : tor::cli::bash_completion(argv[2]));
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
