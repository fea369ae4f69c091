#include "harness/cli/help.hpp"

#include "codec/base/text.hpp"

namespace tor::cli {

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
  return line + " [options]" + (command.takes_program ? " [-- CMD...]" : "");
}

}  // namespace tor::cli
