#include "harness/sql/query.hpp"

#include "harness/cli/commands/commands.hpp"
#include "harness/support/failure.hpp"

namespace tor::cli {

Command query_command() {
  return {"query",
          "Run read-only SQL over the rows",
          {{"SQL", "", "One SELECT, in SQLite's dialect", true},
           paths_argument(),
           {"--csv", "", "Print comma-separated values"}},
          {"tor query \"select name from sqlite_schema\" Data",
           "tor query \"select * from sections\" Data --csv"},
          [](const Workspace& workspace, const Given& given) {
            if (given.has("--csv") && given.has("--json")) {
              throw Failure("expected --csv or --json, found both");
            }
            return sql::query(workspace, *given.value("SQL"), given.paths(),
                              given.has("--json")  ? sql::Style::json
                              : given.has("--csv") ? sql::Style::csv
                                                   : sql::Style::table);
          }};
}

}  // namespace tor::cli
