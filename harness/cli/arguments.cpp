#include "harness/cli/arguments.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "codec/base/text.hpp"
#include "harness/support/failure.hpp"

namespace tor::cli {

Given parse_arguments(const Command& command, const std::vector<std::string>& words) {
  std::vector<Argument> arguments = command.arguments;
  append(arguments, common_arguments());
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<std::string> flags;
  for (const Argument& argument : arguments) {
    if (argument.positional()) continue;
    flags.push_back(argument.name);
    if (argument.value.empty()) {
      app.add_flag(argument.name)->disable_flag_override();
      continue;
    }
    CLI::Option* option = app.add_option(argument.name)->expected(1);
    if (argument.repeats) option->take_all();
  }
  const std::string hint = fmt::format("; see tor {} --help", command.name);
  const auto end_of_flags = std::ranges::find(words, "--");
  try {
    app.parse(std::vector<std::string>(std::make_reverse_iterator(end_of_flags), words.rend()));
  } catch (const CLI::ParseError& error) {
    throw Failure("{}{}", error.what(), hint);
  }

  // Positional words are dealt out here, because CLI11 would split one such as "[a,b]".
  std::vector<std::string> rest = app.remaining();
  for (const std::string& word : rest) {
    if (word.size() < 2 || !word.starts_with('-') || word.starts_with("-- ")) continue;
    const std::string near = suggestion(word.substr(0, word.find('=')), flags);
    throw Failure("tor {} has no option {}{}", command.name, word, near.empty() ? hint : near);
  }
  if (end_of_flags != words.end()) rest.insert(rest.end(), end_of_flags + 1, words.end());

  Given given;
  auto next = rest.begin();
  for (const Argument& argument : arguments) {
    if (argument.positional()) {
      const auto end = argument.repeats || next == rest.end() ? rest.end() : next + 1;
      if (next != end) given.set(argument.name, {next, end});
      next = end;
    } else if (const CLI::Option* option = app.get_option(argument.name); option->count() > 0) {
      given.set(argument.name, argument.value.empty() ? CLI::results_t() : option->results());
    }
    if (argument.required && !given.has(argument.name)) {
      throw Failure("tor {} needs {}{}", command.name, trim(argument.name + ' ' + argument.value),
                    hint);
    }
    const std::optional<std::string> value = given.value(argument.name);
    if (value && !argument.choices.empty() && std::ranges::count(argument.choices, *value) == 0) {
      throw Failure("{}: expected one of {}, found \"{}\"", argument.name,
                    join(argument.choices, ", "), *value);
    }
  }
  if (next != rest.end())
    throw Failure("tor {} did not expect \"{}\"{}", command.name, *next, hint);
  given.words = words;
  given.words.insert(given.words.begin(), command.name);
  return given;
}

}  // namespace tor::cli
