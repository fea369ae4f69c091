#include "harness/jobs/cross_check/their_command.hpp"

#include <fmt/format.h>

#include "codec/base/text.hpp"
#include "harness/jobs/cross_check/rows_stream.hpp"

namespace tor::cross {
namespace {

/// Python, Mono, Java and Node exit with 1 on an exception that nothing caught, as a refusal does.
bool shows_uncaught_exception(std::string_view errors) {
  constexpr std::array<std::string_view, 7> marks{
      "Traceback (most recent call last):",
      "  + Exception Group Traceback (most recent call last):",
      "  File \"",
      "Unhandled exception",
      "Unhandled Exception",
      "Exception in thread \"",
      "Node.js v"};
  while (!errors.empty()) {
    const std::string_view line = take_line(errors);
    if (std::ranges::any_of(marks, [&](std::string_view mark) { return line.starts_with(mark); }))
      return true;
  }
  return false;
}

std::string failure_of(const os::ProgramRun& run, const os::ProgramLimits& limits) {
  if (run.end != os::ProgramRun::End::exited) return abnormal_end(run, limits);
  if (run.code > 1) return fmt::format("exited with {}, where 1 is a refusal", run.code);
  return run.code == 1 && shows_uncaught_exception(run.errors)
             ? "crashed with an exception that it did not catch"
             : "";
}

TheirCommand::Answer ask(const TheirCommand& command, std::string_view verb,
                         std::string_view format, ByteSpan input, std::uint64_t expected_size) {
  using Kind = TheirCommand::Answer::Kind;
  std::vector<std::string> words = command.words;
  words.emplace_back(verb);
  words.emplace_back(format);
  const os::ProgramLimits limits{command.timeout, 4 * expected_size + 16 * Limits::mebibyte};
  os::ProgramRun run = os::run_program(words, input, limits);
  std::string failure = failure_of(run, limits);
  const Kind kind = !failure.empty() ? Kind::failed : run.code == 0 ? Kind::gave : Kind::refused;
  return {kind, std::move(failure), std::move(run.output), last_lines("stderr", run.errors)};
}

}  // namespace

std::vector<std::string> last_lines(std::string_view stream, std::string_view text) {
  constexpr std::size_t most = 6;
  constexpr std::size_t longest = 300;
  const std::vector<std::string_view> lines = split(text, '\n');
  std::vector<std::string> last;
  for (const std::string_view line : std::span(lines).last(std::min(most, lines.size())))
    last.push_back(
        fmt::format("{}: {}", stream, line.substr(line.size() - std::min(longest, line.size()))));
  return last;
}

std::string abnormal_end(const os::ProgramRun& run, const os::ProgramLimits& limits) {
  using End = os::ProgramRun::End;
  switch (run.end) {
    case End::crashed:
      return "crashed with " + run.crash;
    case End::timed_out:
      return fmt::format("did not end within {} s; --timeout allows longer",
                         std::chrono::duration<double>(limits.time).count());
    case End::flooded_output:
      return "flooded its standard output, and was stopped";
    case End::flooded_errors:
      return "flooded its standard error, and was stopped";
    case End::exited:
      break;
  }
  return "";
}

TheirCommand::Answer TheirCommand::decode(std::string_view format, ByteSpan bytes,
                                          std::uint64_t expected_size) const {
  Answer answer = ask(*this, "decode", format, bytes, expected_size);
  if (answer.kind == Answer::Kind::failed) return answer;
  answer.output = normalise_text(std::move(answer.output));
  if (const std::string rubbish = find_rubbish(answer.output); !rubbish.empty()) {
    answer.kind = Answer::Kind::failed;
    answer.failure = "printed rubbish; " + rubbish;
  }
  return answer;
}

TheirCommand::Answer TheirCommand::encode(std::string_view format, ByteSpan rows,
                                          std::uint64_t expected_size) const {
  return ask(*this, "encode", format, rows, expected_size);
}

}  // namespace tor::cross
