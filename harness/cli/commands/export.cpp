#include "harness/jobs/export/export.hpp"

#include "harness/cli/commands/commands.hpp"
#include "harness/cli/slips.hpp"
#include "harness/jobs/build/build.hpp"
#include "harness/sql/views.hpp"
#include "harness/store/guards.hpp"

namespace tor::cli {

Command export_command() {
  return {"export",
          "Write the rows as JSON Lines or CSV",
          {whole_files_argument(),
           {"--out", "DIR", "Where to write (default: data/game)"},
           {"--csv", "", "Write the tables as CSV, for a spreadsheet"},
           {"--force", "", "Lift every guard, and so overwrite rows that were edited"},
           expect_argument()},
          {"tor export Data --out data/game", "tor export Data --csv --out sheets"},
          [](const Workspace& workspace, const Given& given) {
            const auto doubts = doubt_last_path(given, {"--out", sql::views_name});
            Outcome outcome = export_rows(workspace, given.paths(),
                                          {given.path("--out").value_or("data/game"),
                                           expectations(workspace, given), given.has("--csv")});
            append(outcome.warnings, doubts);
            return outcome;
          },
          /*takes_program=*/false,
          {edited_rows, replaces_mod}};
}

Command build_command() {
  std::vector<Guard> guards = guard::of_building();
  guards.push_back(game_differs);
  return {"build",
          "Make the files from an export, edited or not",
          {{"DIR", "", "The export", true},
           {"--out", "DIR", "Where to write", true},
           {"--changed-only", "", "Write only the files that differ from their sources"},
           {"--game", "DIR", "The game folder that the files are for, whose file table to update"},
           {"--normalize", "", "Write stock layout, dropping every layout note"},
           {"--force", "", "Lift every guard, and build even what would break the game"}},
          {"tor build data/game --out rebuilt", "tor build data/game --out mod --changed-only"},
          [](const Workspace& workspace, const Given& given) {
            refuse_one_file_of_export(*given.path("DIR"));
            return build(workspace, {*given.path("DIR"), *given.path("--out"), given.path("--game"),
                                     given.has("--changed-only"), given.has("--normalize")});
          },
          /*takes_program=*/false,
          guards};
}

}  // namespace tor::cli
