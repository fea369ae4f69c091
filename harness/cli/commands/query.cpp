#include "harness/jobs/query/query.hpp"

#include "harness/cli/commands/commands.hpp"
#include "harness/cli/slips.hpp"
#include "harness/store/export_sources.hpp"
#include "harness/support/failure.hpp"

namespace tor::cli {
namespace {

sql::Style style_of(const Given& given) {
  if (!given.has("--csv")) {
    if (given.has("--verbatim")) throw Failure("--verbatim needs --csv");
    return given.has("--json") ? sql::Style::json : sql::Style::table;
  }
  if (given.has("--json")) throw Failure("expected --csv or --json, found both");
  return given.has("--verbatim") ? sql::Style::verbatim_csv : sql::Style::csv;
}

}  // namespace

Command query_command() {
  return {"query",
          "Run read-only SQL over the rows",
          {{"SQL", "", "One SELECT, in SQLite's dialect", true},
           paths_or_exports_argument(),
           {"--csv", "", "Print comma-separated values"},
           {"--verbatim", "", "With --csv, leave formulas and control characters as they are"}},
          {"tor query \"select name from sqlite_schema\" Data",
           "tor query \"select * from sections\" Data --csv"},
          [](const Workspace& workspace, const Given& given) {
            refuse_misplaced_sql(given);
            return sql::query(with_tables_of_exports(workspace, given.paths()), *given.value("SQL"),
                              given.paths(), style_of(given));
          }};
}

}  // namespace tor::cli
