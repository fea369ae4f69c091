#include "harness/cli/help.hpp"

#include <fmt/core.h>

#include "codec/base/text.hpp"

namespace tor::cli {
namespace {

std::string list_arguments(const std::vector<Argument>& arguments) {
  std::string text;
  for (const Argument& argument : arguments) {
    text += fmt::format("  {:<22}{}\n", argument_form(argument), argument_help(argument));
  }
  return text;
}

}  // namespace

std::string argument_form(const Argument& argument) {
  if (argument.positional()) return argument.name + (argument.repeats ? "..." : "");
  return argument.value.empty() ? argument.name : argument.name + ' ' + argument.value;
}

std::string argument_help(const Argument& argument) {
  return argument.help + (argument.choices.empty() ? "" : ": " + join(argument.choices, ", "));
}

std::string usage_line(const Command& command) {
  std::string line = "tor " + command.name;
  for (const Argument& argument : command.arguments) {
    if (argument.required) {
      line += ' ' + argument_form(argument);
    } else if (argument.positional()) {
      line += " [" + argument_form(argument) + ']';
    }
  }
  return line + " [options]";
}

std::string program_help() {
  std::string list;
  std::string examples;
  for (const Command& command : commands()) {
    list += fmt::format("  {:<12}{}\n", command.name, command.summary);
    examples += fmt::format("  {}\n", command.examples.front());
  }
  return fmt::format(
      "tor: {}\n\nUsage: tor COMMAND [arguments]\n       tor COMMAND --help\n       tor "
      "--version\n\n"
      "Commands:\n{}\nExamples:\n{}\n{}\n",
      program_summary, list, examples, exit_codes);
}

std::string command_help(const Command& command) {
  return fmt::format(
      "{}\n\nUsage: {}\n\n{}\nOptions of every command:\n{}\nExamples:\n  {}\n\n{}\n",
      command.summary, usage_line(command), list_arguments(command.arguments),
      list_arguments(common_arguments()), join(command.examples, "\n  "), exit_codes);
}

}  // namespace tor::cli
