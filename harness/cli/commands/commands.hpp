#pragma once

#include "harness/cli/workspace_setup.hpp"

namespace tor::cli {

Command round_trip_command();
Command export_command();
Command read_back_command();
Command build_command();
Command merge_command();
Command diff_command();
Command accept_command();
Command gate_command();
Command cross_check_command();
Command report_command();
Command query_command();
Command survey_command();
Command import_command();
Command show_command();
Command lint_command();
Command bench_command();

}  // namespace tor::cli
