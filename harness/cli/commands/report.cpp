#include "harness/jobs/report/report.hpp"

#include "harness/cli/commands/commands.hpp"
#include "harness/cli/slips.hpp"
#include "harness/support/failure.hpp"

namespace tor::cli {
namespace {

void refuse_beside(const Given& given, std::string_view mode,
                   std::initializer_list<std::string_view> others) {
  for (const std::string_view other : others) {
    if (given.has(mode) && given.has(other))
      throw Failure("tor report {} takes no {}", mode, other);
  }
}

Outcome run_report(const Workspace& workspace, const Given& given) {
  for (const std::string_view mode : {"--verify", "--check", "--compare"}) {
    refuse_beside(
        given, mode,
        {"--out", "--review", "--reviewer", "--since", "--include-content", "--recompress"});
  }
  refuse_beside(given, "--check", {"PATH", "--verify", "--golden", "--executable"});
  refuse_beside(given, "--compare",
                {"--verify", "--check", "--golden", "--executable", "--expect", "--force"});
  if (given.has("--compare")) {
    const std::vector<fs::path> files = given.paths();
    if (files.size() != 2) {
      throw Failure("tor report --compare: expected the JSON of 2 reports, found {}", files.size());
    }
    return report::compare_reports(files[0], files[1]);
  }
  const report::Inputs inputs{given.paths(), expectations(workspace, given), given.path("--golden"),
                              given.path("--executable")};
  if (const auto file = given.path("--check")) {
    return report::check_report(workspace, inputs.expected, *file);
  }
  if (inputs.paths.empty() && given.has("--verify"))
    throw Failure("tor report --verify needs the PATH of the data; --check needs none");
  if (inputs.paths.empty()) throw Failure("tor report needs PATH{}", as_in(report_command()));
  if (const auto file = given.path("--verify"))
    return report::verify_report(workspace, inputs, *file);
  return report::write_report(
      workspace, inputs,
      {given.path("--out").value_or("reports"),
       given.value("--review").value_or(report::unnumbered), given.value("--reviewer").value_or(""),
       given.words, given.path("--since"), given.has("--include-content"), given.has("--force"),
       given.has("--recompress"), doubt_last_path(given, {"--out", "index.md"})});
}

}  // namespace

Command report_command() {
  Argument paths = whole_files_argument();
  paths.required = false;
  return {"report",
          "Write a confirmation report, check one, or compare two",
          {paths,
           {"--out", "DIR", "Where to write the .md, .html and .json (default: reports)"},
           {"--review", "ID", "The review's name, such as R36 (default: unnumbered)"},
           {"--reviewer", "NAME", "Who ran it"},
           {"--golden", "DIR", "Say whether the sources match this golden set's lock"},
           {"--executable", "FILE", "Identify the game's build by the hash of this file"},
           {"--since", "FILE", "List what changed since this report's JSON"},
           {"--include-content", "", "Also quote bytes and rows; such a report is not for posting"},
           {"--recompress", "", "Search for the zlib settings of every stream, even past 8 MiB"},
           {"--force", "", "Overwrite a report of the same date and name, and lift every guard"},
           {"--verify", "FILE", "Run this report's checks again, and compare the results"},
           {"--check", "FILE", "With no data: is this a passing report of this codec and tables?"},
           {"--compare", "", "With no data: say what changed between two reports, given as PATH"},
           expect_argument()},
          {"tor report Data --out reports --review R36",
           "tor report Data --verify reports/2026-10-13-R36.json",
           "tor report --check reports/2026-10-13-R36.json",
           "tor report --compare reports/2026-10-13-R36.json reports/2026-10-20-R37.json"},
          run_report,
          false,
          {report::warned_guard, report::edited_guard}};
}

}  // namespace tor::cli
