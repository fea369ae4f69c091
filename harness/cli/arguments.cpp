#include "harness/cli/arguments.hpp"

#include <CLI/CLI.hpp>

#include "codec/base/text.hpp"
#include "harness/cli/help.hpp"
#include "harness/cli/slips.hpp"
#include "harness/support/failure.hpp"

namespace tor::cli {
namespace {

/// CLI11's help, with the commands first, and the usage line that the man page has too.
class Help final : public CLI::Formatter {
 public:
  explicit Help(std::string usage) : usage_(std::move(usage)) {
    column_width(24);
    label("Positionals", "Arguments");
  }

  std::string make_help(const CLI::App* app, std::string /*name*/,
                        CLI::AppFormatMode mode) const override {
    return fmt::format("{}\nUsage: {}\n{}{}{}\n{}", make_description(app), usage_,
                       make_subcommands(app, mode), make_positionals(app), make_groups(app, mode),
                       make_footer(app));
  }

  std::string make_option_opts(const CLI::Option* option) const override {
    return option->get_option_text();
  }

 private:
  std::string usage_;
};

void describe(CLI::App& app, std::string summary, std::string usage,
              const std::vector<std::string>& examples, std::string_view before_examples = {}) {
  app.set_help_flag();
  app.description(std::move(summary));
  app.formatter(std::make_shared<Help>(std::move(usage)));
  app.footer(
      fmt::format("{}Examples:\n  {}\n\n{}", before_examples, join(examples, "\n  "), exit_codes));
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
    option->description(argument_help(argument))->group(group);
    option->option_text(argument_form(argument).substr(argument.name.size()));
    if (argument.repeats) option->take_all();
    if (!argument.choices.empty()) option->check(CLI::IsMember(argument.choices));
    if (argument.most > 0) option->transform(amount_up_to(argument.most));
  }
}

/// The words that no argument took. Throws Failure for an unknown flag.
std::vector<std::string> left_over(const CLI::App& app, const Command& command) {
  std::vector<std::string> rest = app.remaining();
  const auto end_of_flags = std::ranges::find(rest, "--");
  for (const std::string& word : std::span(rest.begin(), end_of_flags)) {
    if (word.size() > 1 && word.starts_with('-')) refuse_unknown_flag(command, word);
  }
  if (end_of_flags != rest.end()) rest.erase(end_of_flags);
  return rest;
}

}  // namespace

Given parse_arguments(const Command& command, const std::vector<std::string>& words) {
  CLI::App app("", command.name);
  const std::vector<Argument> arguments = command.all_arguments();
  app.set_help_flag();
  app.allow_extras();
  declare(app, arguments, "Options");
  refuse_flag_without_value(arguments, words);
  const auto end = command.takes_program ? std::ranges::find(words, "--") : words.end();
  try {
    app.parse(std::vector<std::string>(std::make_reverse_iterator(end), words.rend()));
  } catch (const CLI::ParseError& error) {
    for (const Argument& argument : arguments) {
      if (!argument.repeats && !argument.value.empty() && app.count(argument.name) > 1)
        throw Failure("{}: expected one {}, found {}", argument.name, argument.value,
                      app.count(argument.name));
    }
    throw Failure("{}; see tor {} --help", error.what(), command.name);
  }

  std::vector<std::string> rest = left_over(app, command);
  Given given;
  for (const Argument& argument : arguments) {
    std::vector<std::string> values = app.get_option(argument.name)->results();
    if (values.empty()) continue;
    if (argument.positional() && argument.repeats) append(values, std::exchange(rest, {}));
    if (!argument.positional() && argument.value.empty()) values.clear();
    given.set(argument.name, std::move(values));
  }
  if (!rest.empty()) {
    // The word is often the value of a flag that was left out.
    refuse_missing_arguments(command, given);
    throw Failure("tor {} did not expect \"{}\"; usage: {}", command.name, rest.front(),
                  usage_line(command));
  }
  if (end != words.end()) given.program.assign(end + 1, words.end());
  given.words = words;
  given.words.insert(given.words.begin(), command.name);
  return given;
}

std::string program_help() {
  CLI::App app("", "tor");
  std::vector<std::string> examples;
  for (const CommandGroup& group : command_groups()) {
    for (const Command& command : group.commands)
      app.add_subcommand(command.name, command.summary)->group(group.job);
    examples.push_back(group.commands.front().examples.front());
  }
  std::vector<Argument> options = common_arguments();
  std::vector<std::string> limits;
  for (const Limit& limit : limit::all) {
    std::erase_if(options, [&](const Argument& option) { return option.name == limit.flag; });
    limits.emplace_back(limit.flag.substr(std::string_view("--max-").size()));
  }
  options.push_back({"--max-LIMIT", "N", "Change a limit: " + join(limits, ", ")});
  declare(app, options, "Options of every command, after its name");
  describe(app, fmt::format("tor: {}", program_summary),
           "tor COMMAND [arguments]\n       tor COMMAND --help\n       tor --version\n       tor "
           "--licences",
           examples, fmt::format("{}\n\n", project_file_help));
  return app.help();
}

std::string command_help(const Command& command) {
  CLI::App app("", command.name);
  std::string guards;
  for (const Guard& guard : command.guards)
    guards += fmt::format("  {:<26}{}\n", guard.rule, guard.stops);
  if (!guards.empty()) guards = "Guards, each of which --allow RULE lifts:\n" + guards + '\n';
  describe(app, command.summary, usage_line(command), command.examples,
           guards +
               "tor --help lists the options of every command, such as --docs, --format and "
               "--json.\n\n");
  declare(app, command.own_arguments(), "Options");
  return app.help();
}

}  // namespace tor::cli
