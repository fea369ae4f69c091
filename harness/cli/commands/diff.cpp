#include "harness/cli/commands/commands.hpp"
#include "harness/jobs/diff/diff_paths.hpp"
#include "harness/store/export_sources.hpp"

namespace tor::cli {

Command diff_command() {
  return {"diff",
          "Say what differs between two files or folders, by entry, row and field",
          {{"A", "", "The first file, entry, folder, archive or export", true},
           {"B", "", "The second", true},
           junit_argument()},
          {"tor diff Data rebuilt", "tor diff Data/event/event_data.dat edited.pack"},
          [](const Workspace& workspace, const Given& given) {
            const fs::path a = *given.path("A");
            const fs::path b = *given.path("B");
            return diff_paths(with_tables_of_exports(workspace, {a, b}), a, b);
          }};
}

}  // namespace tor::cli
