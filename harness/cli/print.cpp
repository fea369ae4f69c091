#include "harness/cli/print.hpp"

#include <fmt/format.h>

#include "harness/support/escape.hpp"
#include "harness/support/log.hpp"

namespace tor::cli {
namespace {

constexpr std::string_view red = "\x1b[1;31m";
constexpr std::string_view green = "\x1b[32m";
constexpr std::string_view yellow = "\x1b[33m";

void put(std::FILE* stream, std::string_view text) {
  // Where both streams go to one log, the rest of a line that was cut in two would start a line.
  if (stream != stdout) static_cast<void>(std::fflush(stdout));
  // run() checks the stream for errors once, at the end.
  static_cast<void>(std::fwrite(text.data(), 1, text.size(), stream));
}

void put_lines(std::FILE* stream, const std::vector<std::string>& lines,
               std::string_view indent = {}) {
  for (const std::string& line : lines)
    put(stream, fmt::format("{}{}\n", indent, inert_line(line)));
}

std::string painted(std::FILE* stream, std::string_view colour, std::string_view text) {
  return log::colour(stream == stdout ? os::Stream::output : os::Stream::errors)
             ? fmt::format("{}{}\x1b[0m", colour, text)
             : std::string(text);
}

}  // namespace

void print_text(const Outcome& outcome, bool quiet) {
  for (const std::string& cause : outcome.causes) put(stdout, inert_line(cause) + '\n');
  for (const std::string& warning : outcome.warnings) log::warning(warning);
  if (outcome.data) put(stdout, outcome.verbatim ? *outcome.data : inert_lines(*outcome.data));
  std::FILE* const stream = outcome.data ? stderr : stdout;
  if (!quiet) {
    put_lines(stream, outcome.notes);
    put_lines(stream, outcome.listing);
  }
  if (!outcome.data) put_lines(stream, outcome.body);
  for (const Problem& problem : outcome.problems) {
    if (problem.folded) continue;
    std::FILE* const to = problem.is_error() ? stderr : stream;
    put(to,
        fmt::format("{}: {}\n", painted(to, outcome.fails(problem) ? red : yellow, problem.verdict),
                    inert_line(problem.text())));
    put_lines(to, problem.details, "    ");
  }
  for (const std::string& line : outcome.summary) {
    put(stream,
        (outcome.ok() ? painted(stream, green, inert_line(line)) : inert_line(line)) + '\n');
  }
}

void print_json(const Outcome& outcome) {
  for (const std::string& warning : outcome.warnings) log::warning(warning);
  Json json = Json::Object{{"schema", 1}, {"ok", outcome.ok()}};
  for (const auto& [key, value] : outcome.json.object()) json.set(key, value);
  Json::Array problems;
  for (const Problem& problem : outcome.problems) problems.push_back(problem.json());
  json.set("problems", std::move(problems))
      .set("warnings", outcome.warnings)
      .set("notes", outcome.notes);
  put(stdout, inert_json(json.dump(2)) + '\n');
}

void print_timings(const Timings& timings) {
  put(stderr, "timings, in seconds over all threads:\n");
  for (const auto& [stage, seconds] : timings.stages()) {
    put(stderr, fmt::format("{:10.4f}  {}\n", seconds, stage));
  }
  put(stderr, fmt::format("{:10.4f}  elapsed in all\n", timings.elapsed()));
}

}  // namespace tor::cli
