#include "harness/cli/commands/commands.hpp"
#include "harness/jobs/inspect/lint.hpp"
#include "harness/jobs/show/show.hpp"
#include "harness/store/export_sources.hpp"

namespace tor::cli {

Command show_command() {
  return {
      "show",
      "Print the layers of a file, or what one entry says",
      {{"FILE", "", "A file, on disk or in an export, or FILE#N for one of its entries", true},
       {"--hex", "", "Dump the bytes, with the path of each field"},
       {"--at", "PLACE", "Show one part in full: a path such as 'chunks[3]', or an offset"},
       {"--html", "FILE", "Write a page that shows the fields beside their bytes"}},
      {"tor show Data/event/chapter/chapter_1.dat",
       "tor show Data/event/chapter/chapter_1.dat#1 --hex",
       "tor show logo.png --docs notes --at 'chunks[3]'",
       "tor show logo.png --docs notes --html logo.html"},
      [](const Workspace& workspace, const Given& given) {
        return show_entry(
            with_tables_of_exports(workspace, given.paths("FILE")), path_text(*given.path("FILE")),
            {given.has("--hex"), given.has("--json"), given.value("--at"), given.path("--html")});
      }};
}

Command lint_command() {
  return {"lint",
          "Find what parses but looks wrong",
          {paths_or_exports_argument(),
           {"--baseline", "PATH", "Leave out the findings that these stock files also have"},
           junit_argument()},
          {"tor lint Data", "tor lint mod --baseline Data"},
          [](const Workspace& workspace, const Given& given) {
            return lint_paths(with_tables_of_exports(workspace, given.paths()), given.paths(),
                              given.path("--baseline"));
          }};
}

}  // namespace tor::cli
