#include "harness/jobs/survey/survey.hpp"

#include "harness/cli/commands/commands.hpp"
#include "harness/store/export_sources.hpp"
#include "harness/support/failure.hpp"

namespace tor::cli {

Command survey_command() {
  return {
      "survey",
      "Map what is known and unknown, and draft a page for what is not",
      {paths_or_exports_argument(),
       {"--magic", "MAGIC", "Test hypotheses on the entries that start so: text, or hex:DIGITS"},
       {"--draft", "", "With --magic, print the hypotheses as a page"},
       {"--field", "TABLE.COLUMN", "Give a column's values, and the columns that predict it"}},
      {"tor survey Data", "tor survey sounds --magic RIFF --draft",
       "tor survey Data --field pgrs.unknown_2a"},
      [](const Workspace& given_workspace, const Given& given) {
        const std::optional<std::string> magic = given.value("--magic");
        const std::optional<std::string> field = given.value("--field");
        if (magic && field) throw Failure("expected --magic or --field, found both");
        if (given.has("--draft") && !magic) throw Failure("--draft needs --magic");
        const Workspace workspace = with_tables_of_exports(given_workspace, given.paths());
        const Corpus corpus = scan_with_exports(workspace, given.paths());
        if (field) return survey::study_field(workspace, corpus, *field);
        if (magic) return survey::study_group(workspace, corpus, *magic, given.has("--draft"));
        return survey::map_formats(workspace, corpus);
      }};
}

}  // namespace tor::cli
