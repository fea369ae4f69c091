#include "harness/cli/commands/commands.hpp"
#include "harness/jobs/diff/diff_paths.hpp"

namespace tor::cli {

Command diff_command() {
  return {"diff",
          "Say what differs between two files or folders, by entry, row and field",
          {{"A", "", "The first file or folder", true},
           {"B", "", "The second", true},
           junit_argument()},
          {"tor diff Data rebuilt", "tor diff Data/event/event_data.dat edited.pack"},
          [](const Workspace& workspace, const Given& given) {
            return diff_paths(workspace, *given.path("A"), *given.path("B"));
          }};
}

}  // namespace tor::cli
