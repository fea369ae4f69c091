#include "harness/cli/ci_output.hpp"

#include <fmt/format.h>

#include <map>

#include "codec/base/text.hpp"
#include "harness/diff/excerpt.hpp"
#include "harness/support/escape.hpp"

namespace tor::cli {
namespace {

std::string escape_workflow(std::string_view text, std::string_view special = "%") {
  std::string escaped;
  for (const char letter : inert_line(text)) {
    escaped +=
        special.find(letter) == special.npos ? std::string{letter} : fmt::format("%{:02X}", letter);
  }
  return escaped;
}

std::string annotation(std::string_view level, const std::string& command, const Problem& problem) {
  constexpr std::string_view in_property = "%:,";
  std::string where;
  if (!problem.file.empty())
    where = fmt::format("file={},", escape_workflow(problem.file, in_property));
  if (problem.line != 0) where += fmt::format("line={},", problem.line);
  std::string text = escape_workflow(excerpt(printable(problem.text()), 2000));
  for (const std::string& line : problem.details) text += "%0A" + escape_workflow(line);
  return fmt::format(
      "::{} {}title={}::{}\n", level, where,
      escape_workflow(fmt::format("tor {}: {}", command, problem.verdict), in_property), text);
}

}  // namespace

std::string junit_xml(const std::string& command, const Outcome& outcome) {
  std::map<std::string, std::vector<const Problem*>> cases;
  for (const std::string& entry : outcome.checked) cases[entry];
  for (const std::vector<Problem>* list : {&outcome.problems, &outcome.left_out}) {
    for (const Problem& problem : *list) {
      if (outcome.fails(problem)) cases[problem.entry].push_back(&problem);
    }
  }
  if (cases.empty()) cases[""];
  std::string body;
  std::size_t failures = 0;
  std::size_t errors = 0;
  for (const auto& [entry, problems] : cases) {
    body += fmt::format(R"(    <testcase classname="tor.{}" name="{}" time="0")", command,
                        entry.empty() ? "the whole run" : escape_xml(entry));
    if (problems.empty()) {
      body += "/>\n";
      continue;
    }
    std::string text;
    for (const Problem* problem : problems) {
      text += fmt::format("{}: {}\n", problem->verdict, escape_xml(problem->text()));
      for (const std::string& line : problem->details)
        text += fmt::format("    {}\n", escape_xml(line));
    }
    const Problem& first = *problems.front();
    ++(first.is_error() ? errors : failures);
    body += fmt::format(">\n      <{0} type=\"{1}\" message=\"{2}\">{3}</{0}>\n    </testcase>\n",
                        first.is_error() ? "error" : "failure", first.verdict,
                        escape_xml(first.text()), text);
  }
  if (!outcome.causes.empty()) {
    body += "    <system-out>";
    for (const std::string& cause : outcome.causes) body += escape_xml(cause) + '\n';
    body += "</system-out>\n";
  }
  const std::string counts = fmt::format(R"(name="tor {}" tests="{}" failures="{}" errors="{}")",
                                         command, cases.size(), failures, errors);
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {0}>\n"
      "  <testsuite {0} skipped=\"0\" time=\"0\">\n{1}  </testsuite>\n</testsuites>\n",
      counts, body);
}

std::string github_annotations(const std::string& command, const Outcome& outcome) {
  constexpr std::size_t most = 10;
  std::map<std::string_view, std::vector<const Problem*>> by_level;
  std::vector<Problem> causes;
  causes.reserve(outcome.causes.size());
  for (const std::string& cause : outcome.causes)
    by_level["error"].push_back(&causes.emplace_back(Problem{"", "cause", cause}));
  for (const Problem& problem : outcome.problems) {
    by_level[outcome.fails(problem) ? "error" : "warning"].push_back(&problem);
  }
  std::string text;
  for (const auto& [level, problems] : by_level) {
    const std::size_t shown = problems.size() > most ? most - 1 : problems.size();
    for (std::size_t at = 0; at < shown; ++at) text += annotation(level, command, *problems[at]);
    if (shown == problems.size()) continue;
    text += fmt::format("::{} title=tor {}::and {} more; see the log\n", level, command,
                        problems.size() - shown);
  }
  return text;
}

std::string github_summary(const std::string& command, const Outcome& outcome) {
  constexpr std::size_t most = 100;
  const auto cell = [](std::string_view text) { return escape_markdown(text.substr(0, 1000)); };
  std::string text = fmt::format("### tor {}: {}\n\n", command, outcome.ok() ? "passed" : "failed");
  for (std::size_t at = 0; at < std::min(most / 4, outcome.causes.size()); ++at) {
    text += fmt::format("- {}\n", cell(outcome.causes[at]));
  }
  const std::size_t lines = outcome.summary.size();
  for (std::size_t at = lines - std::min(lines, most / 4); at < lines; ++at) {
    text += fmt::format("- {}\n", cell(outcome.summary[at]));
  }
  if (!outcome.problems.empty()) text += "\n| Verdict | Problem |\n|---|---|\n";
  for (std::size_t at = 0; at < std::min(most, outcome.problems.size()); ++at) {
    text += fmt::format("| {} | {} |\n", outcome.problems[at].verdict,
                        cell(outcome.problems[at].text()));
  }
  if (outcome.problems.size() > most) {
    text += fmt::format("\nAnd {}; see the log.\n",
                        counted(outcome.problems.size() - most, "more problem"));
  }
  return text + '\n';
}

}  // namespace tor::cli
