#include "harness/cli/arguments.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "codec/base/text.hpp"
#include "harness/cli/help.hpp"
#include "harness/support/failure.hpp"

namespace tor::cli {
namespace {

/// CLI11's help, with the usage line that the man page has too.
class Help final : public CLI::Formatter {
 public:
  explicit Help(std::string usage) : usage_(std::move(usage)) {
    column_width(24);
    label("Positionals", "Arguments");
  }

  std::string make_usage(const CLI::App* /*app*/, std::string /*name*/) const override {
    return fmt::format("\nUsage: {}\n", usage_);
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_option_text();
  }

 private:
  std::string usage_;
};

void describe(CLI::App& app, std::string summary, std::string usage,
              const std::vector<std::string>& examples) {
  app.set_help_flag();
  app.description(std::move(summary));
  app.formatter(std::make_shared<Help>(std::move(usage)));
  app.footer(fmt::format("Examples:\n  {}\n\n{}", join(examples, "\n  "), exit_codes));
}

CLI::Validator amount_up_to(std::uint64_t most) {
  const auto check = [most](std::string& text) {
    const std::string given = text;
    // CLI11 would take the last digits of 0x1F for a unit.
    const bool is_size = parse_number(text) || CLI::AsSizeValue(/*kb_is_1000=*/false)(text).empty();
    const std::uint64_t number = is_size ? parse_number(text).value_or(0) : 0;
    return number >= 1 && number <= most
               ? std::string()
               : fmt::format("expected a number from 1 to {}, found \"{}\"", most, given);
  };
  return {check, ""};
}

/// A positional argument that repeats is declared for one word, and then takes those left over:
/// as a list, CLI11 would split a name such as "[a,b]".
void declare(CLI::App& app, const std::vector<Argument>& arguments, const std::string& group) {
  for (const Argument& argument : arguments) {
    const bool is_switch = !argument.positional() && argument.value.empty();
    CLI::Option* option = is_switch ? app.add_flag(argument.name)->disable_flag_override()
                                    : app.add_option(argument.name)->expected(1);
    option->description(argument_help(argument))->group(group)->required(argument.required);
    option->option_text(argument_form(argument).substr(argument.name.size()));
    if (argument.repeats) option->take_all();
    if (!argument.choices.empty()) option->check(CLI::IsMember(argument.choices));
    if (argument.most > 0) option->transform(amount_up_to(argument.most));
  }
}

void declare(CLI::App& app, const Command& command) {
  describe(app, command.summary, usage_line(command), command.examples);
  app.allow_extras();
  declare(app, command.arguments, "Options");
  declare(app, common_arguments(), "Options of every command");
}

/// The words that no argument took. Throws Failure for an unknown flag.
std::vector<std::string> left_over(const CLI::App& app, const std::string& hint) {
  std::vector<std::string> rest = app.remaining();
  const auto end_of_flags = std::ranges::find(rest, "--");
  for (const std::string& word : std::span(rest.begin(), end_of_flags)) {
    if (word.size() < 2 || !word.starts_with('-')) continue;
    std::vector<std::string> flags;
    for (const CLI::Option* option : app.get_options()) flags.push_back(option->get_name());
    const std::string near = suggestion(word.substr(0, word.find('=')), flags);
    throw Failure("tor {} has no option {}{}", app.get_name(), word, near.empty() ? hint : near);
  }
  if (end_of_flags != rest.end()) rest.erase(end_of_flags);
  return rest;
}

}  // namespace

Given parse_arguments(const Command& command, const std::vector<std::string>& words) {
  CLI::App app("", command.name);
  declare(app, command);
  const std::string hint = fmt::format("; see tor {} --help", command.name);
  const auto end = command.takes_program ? std::ranges::find(words, "--") : words.end();
  try {
    app.parse(std::vector<std::string>(std::make_reverse_iterator(end), words.rend()));
  } catch (const CLI::RequiredError&) {
    // A misspelt flag is the likelier mistake, so it is reported first.
    left_over(app, hint);
    const auto missing = std::ranges::find_if(command.arguments, [&](const Argument& argument) {
      return argument.required && app.count(argument.name) == 0;
    });
    throw Failure("tor {} needs {}{}", command.name, trim(missing->name + ' ' + missing->value),
                  hint);
  } catch (const CLI::ParseError& error) {
    throw Failure("{}{}", error.what(), hint);
  }

  std::vector<std::string> rest = left_over(app, hint);
  std::vector<Argument> arguments = command.arguments;
  append(arguments, common_arguments());
  Given given;
  for (const Argument& argument : arguments) {
    std::vector<std::string> values = app.get_option(argument.name)->results();
    if (values.empty()) continue;
    if (argument.positional() && argument.repeats) append(values, std::exchange(rest, {}));
    if (!argument.positional() && argument.value.empty()) values.clear();
    given.set(argument.name, std::move(values));
  }
  if (!rest.empty())
    throw Failure("tor {} did not expect \"{}\"{}", command.name, rest.front(), hint);
  if (end != words.end()) given.program.assign(end + 1, words.end());
  given.words = words;
  given.words.insert(given.words.begin(), command.name);
  return given;
}

std::string program_help() {
  CLI::App app("", "tor");
  std::vector<std::string> examples;
  for (const Command& command : commands()) {
    app.add_subcommand(command.name, command.summary)->group("Commands");
    examples.push_back(command.examples.front());
  }
  describe(app, fmt::format("tor: {}", program_summary),
           "tor COMMAND [arguments]\n       tor COMMAND --help\n       tor --version", examples);
  return app.help();
}

std::string command_help(const Command& command) {
  CLI::App app("", command.name);
  declare(app, command);
  return app.help();
}

}  // namespace tor::cli
