#include "harness/cli/commands/commands.hpp"

namespace tor::cli {

std::vector<CommandGroup> command_groups() {
  return {{"Verify",
           {round_trip_command(), read_back_command(), accept_command(), gate_command(),
            cross_check_command(), report_command(), bench_command()}},
          {"Explore",
           {show_command(), diff_command(), query_command(), survey_command(), import_command()}},
          {"Edit", {export_command(), lint_command(), build_command(), merge_command()}}};
}

std::vector<Command> commands() {
  std::vector<Command> all;
  for (CommandGroup& group : command_groups()) append(all, std::move(group.commands));
  return all;
}

}  // namespace tor::cli
