#include "harness/cli/commands/commands.hpp"

namespace tor::cli {

std::vector<Command> commands() {
  return {
      round_trip_command(),  export_command(), read_back_command(), build_command(),
      merge_command(),       diff_command(),   accept_command(),    gate_command(),
      cross_check_command(), report_command(), query_command(),     survey_command(),
      import_command(),      show_command(),   lint_command(),      bench_command(),
  };
}

}  // namespace tor::cli
