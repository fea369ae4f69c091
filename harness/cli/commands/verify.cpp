#include "harness/verify/verify.hpp"

#include "harness/cli/commands/commands.hpp"
#include "harness/cli/slips.hpp"
#include "harness/sql/views.hpp"

namespace tor::cli {

Command round_trip_command() {
  return {
      "round-trip",
      "Hash, decode, rebuild and compare every file and entry",
      {paths_argument(),
       expect_argument(),
       junit_argument(),
       {"--recompress", "", "Also search for zlib settings that reproduce each stream"}},
      {"tor round-trip Data", "tor round-trip Data/event Data/WarrenReport --docs docs --quiet"},
      [](const Workspace& workspace, const Given& given) {
        const Expectations expected = expectations(workspace, given);
        const Corpus corpus = Corpus::scan_entries(workspace, given.paths());
        return summarise(workspace, corpus,
                         round_trip(workspace, corpus, given.has("--recompress")), expected);
      }};
}

Command read_back_command() {
  return {"read-back",
          "Rebuild from JSON Lines text and compare with the files",
          {paths_argument(),
           {"--rows", "DIR", "The export to read, for whole files (default: text made in memory)"},
           expect_argument(),
           junit_argument()},
          {"tor read-back Data --rows data/game", "tor read-back Data"},
          [](const Workspace& workspace, const Given& given) {
            const Expectations expected = expectations(workspace, given);
            const std::optional<fs::path> rows = given.path("--rows");
            Corpus corpus = rows ? Corpus::scan(workspace, given.paths(), rows)
                                 : Corpus::scan_entries(workspace, given.paths());
            Outcome outcome =
                summarise(workspace, corpus, read_back(workspace, corpus, rows), expected);
            append(outcome.warnings,
                   doubt_last_path(given, {"--rows", sql::views_name, /*is_written=*/false}));
            return outcome;
          }};
}

}  // namespace tor::cli
