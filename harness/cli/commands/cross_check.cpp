#include "harness/jobs/cross_check/cross_check.hpp"

#include <charconv>

#include "harness/cli/commands/commands.hpp"
#include "harness/cli/slips.hpp"
#include "harness/jobs/cross_check/check_edits.hpp"
#include "harness/support/failure.hpp"

namespace tor::cli {
namespace {

std::chrono::milliseconds read_timeout(const std::string& text) {
  constexpr double day = 24 * 60 * 60;
  double seconds = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), seconds);
  const bool in_range = seconds >= 0.001 && seconds <= day;
  if (error != std::errc() || end != text.data() + text.size() || !in_range)
    throw Failure("--timeout: expected seconds from 0.001 to {}, found \"{}\"", day, text);
  return std::chrono::round<std::chrono::milliseconds>(std::chrono::duration<double>(seconds));
}

Outcome run_cross_check(const Workspace& workspace, const Given& given) {
  if (!given.has("--format") && given.has("--as")) {
    Workspace narrowed = workspace;
    narrowed.decoding.only_format = workspace.decoding.read_as();
    Given with_format = given;
    with_format.set("--format", given.all("--as"));
    return run_cross_check(narrowed, with_format);
  }
  if (!given.has("--format"))
    throw Failure("tor cross-check needs --format NAME{}", as_in(cross_check_command()));
  const std::chrono::milliseconds timeout = read_timeout(given.value("--timeout").value_or("10"));
  if (given.has("--edit")) {
    if (given.has("--rows")) throw Failure("tor cross-check --edit takes no --rows");
    if (given.program.empty())
      throw Failure("tor cross-check --edit needs a reader after --, as in: -- gzip -t");
    return check_edits(workspace, given.paths(),
                       {given.all("--edit"), given.program, timeout, given.path("--keep"),
                        expectations(workspace, given)});
  }
  if (given.has("--keep")) throw Failure("tor cross-check --keep needs --edit");
  if (given.has("--rows") != given.program.empty()) {
    throw Failure("tor cross-check needs either --rows DIR or a command after --, and found {}",
                  given.has("--rows") ? "both" : "neither");
  }
  if (given.has("--rows") && given.has("--timeout"))
    throw Failure("tor cross-check --rows takes no --timeout");
  return cross_check(
      workspace, given.paths(),
      {given.program, timeout, given.path("--rows"), expectations(workspace, given)});
}

}  // namespace

Command cross_check_command() {
  return {
      "cross-check",
      "Judge another codec of one --format, or have another reader judge edited files",
      {{"PATH", "", "Files, folders to search, or FILE#N (its whole file with --rows or --edit)",
        true, true},
       {"--rows", "DIR", "Compare these files of rows instead of running CMD"},
       {.name = "--edit",
        .value = "TABLE[.COLUMN]",
        .help = "Edit this, or all, and run CMD on each file that is built",
        .repeats = true},
       {"--keep", "DIR", "With --edit: keep the files that CMD did not accept"},
       {"--timeout", "SECONDS", "How long one run of CMD may take (default: 10)"},
       expect_argument(),
       junit_argument()},
      {"tor cross-check Data --format invk -- python3 mine.py",
       "tor cross-check Data --format invk --rows my-rows",
       "tor cross-check mod.zip --format zip --edit zip.name -- unzip -tq"},
      run_cross_check,
      /*takes_program=*/true};
}

}  // namespace tor::cli
