#include "harness/cli/command.hpp"

#include <thread>

#include "codec/base/text.hpp"
#include "harness/support/failure.hpp"
#include "harness/support/os/os.hpp"

namespace tor::cli {
namespace {

/// A number, with an optional K, M or G for powers of 1024.
std::uint64_t read_amount(std::string_view flag, const std::string& given, std::uint64_t most) {
  std::string text = lower(given);
  for (const std::string_view unit : {"ib", "b"}) {
    if (text.ends_with(unit) && !text.starts_with("0x")) text.resize(text.size() - unit.size());
  }
  const std::size_t power = text.empty() ? 0 : std::string_view("kmg").find(text.back()) + 1;
  if (power > 0) text.pop_back();
  const std::optional<std::uint64_t> number = parse_number(text);
  if (!number || *number == 0 || *number > most >> (10 * power)) {
    throw Failure("{}: expected a number from 1 to {}, found \"{}\"", flag, most, given);
  }
  return *number << (10 * power);
}

std::string show_amount(std::uint64_t amount) {
  return amount % Limits::mebibyte == 0 ? fmt::format("{}M", amount / Limits::mebibyte)
                                        : std::to_string(amount);
}

void require_format(std::string_view flag, const Registry& registry, const std::string& name) {
  const std::vector<std::string> names = registry.names();
  if (std::ranges::count(names, name) > 0) return;
  throw Failure("{}: expected one of {}, found \"{}\"{}", flag, join(names, ", "), name,
                suggestion(name, names));
}

}  // namespace

std::vector<std::string> Given::all(std::string_view name) const {
  const auto found = values_.find(name);
  return found == values_.end() ? std::vector<std::string>() : found->second;
}

std::optional<std::string> Given::value(std::string_view name) const {
  const std::vector<std::string> values = all(name);
  return values.empty() ? std::nullopt : std::optional(values.back());
}

std::optional<fs::path> Given::path(std::string_view name) const {
  if (value(name) == "") throw Failure("{}: expected a path, found an empty argument", name);
  return value(name);
}

std::vector<fs::path> Given::paths(std::string_view name) const {
  const std::vector<std::string> values = all(name);
  return {values.begin(), values.end()};
}

std::vector<Argument> common_arguments() {
  std::vector<Argument> arguments{
      {"--docs", "DIR", "Take tables from the pages in DIR/formats/, over the built-in ones"},
      {"--root", "DIR", "Name files relative to DIR"},
      {"--format", "NAME", "Decode only this format and its containers"},
      {"--jobs", "N", "Files to work on at once (default: one for each core)"},
      {"--quiet", "", "Print only the summary and the problems"},
      {"--verbose", "", "Print every file and entry, and log progress"},
      {"--json", "", "Print one JSON object"},
      {"--timings", "", "Print where the time went, by stage, on standard error"},
  };
  for (const FormatInfo* format : built_in_formats()) {
    for (const FormatOption& option : format->options) {
      const std::string name = fmt::format("--{}", option.name);
      if (std::ranges::count(arguments, name, &Argument::name) > 0) continue;
      arguments.push_back({.name = name,
                           .value = option.choices.empty() ? "" : "NAME",
                           .help = std::string(option.help),
                           .choices = {option.choices.begin(), option.choices.end()}});
    }
  }
  for (const Limit& limit : limit::all) {
    arguments.push_back(
        {std::string(limit.flag), "N",
         fmt::format("Most {} (default: {})", limit.bounds, show_amount(Limits().*limit.value))});
  }
  return arguments;
}

Argument paths_argument() {
  return {"PATH", "", "Files, or folders to search", true, true};
}

Argument expect_argument() {
  return {"--expect", "FORMAT=N", "Fail unless there are exactly N entries of FORMAT, or N files",
          false, true};
}

Argument junit_argument() {
  return {"--junit", "FILE", "Also write the results as JUnit XML"};
}

Workspace open_workspace(const Given& given) {
  constexpr std::uint64_t most_jobs = 1024;
  // Layers are decoded by recursion, which the stack bounds.
  constexpr std::uint64_t deepest = 256;
  Workspace workspace = Workspace::open(given.path("--docs"));
  workspace.root = given.path("--root");
  workspace.verbose = given.has("--verbose");
  const std::optional<std::string> jobs = given.value("--jobs");
  workspace.workers = {
      jobs ? read_amount("--jobs", *jobs, most_jobs)
           : std::max(1U, std::thread::hardware_concurrency()),
      os::is_terminal(os::Stream::errors) && !given.has("--quiet") && !workspace.verbose};
  DecodeOptions& decoding = workspace.decoding;
  if (const auto format = given.value("--format")) {
    require_format("--format", *workspace.registry, *format);
    decoding.only_format = *format;
  }
  for (const auto& format : workspace.registry->formats()) {
    for (const FormatOption& option : format->info().options) {
      const std::string flag = fmt::format("--{}", option.name);
      if (given.has(flag))
        decoding.settings[std::string(option.name)] = given.value(flag).value_or("true");
    }
  }
  for (const Limit& limit : limit::all) {
    if (const auto amount = given.value(limit.flag)) {
      decoding.limits.*limit.value = read_amount(
          limit.flag, *amount, limit.value == &Limits::depth ? deepest : std::uint64_t{1} << 48);
    }
  }
  return workspace;
}

Expectations expectations(const Workspace& workspace, const Given& given) {
  Expectations expected;
  for (const std::string& item : given.all("--expect")) {
    const std::size_t equals = item.find('=');
    const auto count = equals == item.npos ? std::nullopt : parse_number(item.substr(equals + 1));
    if (!count) throw Failure("--expect: expected FORMAT=N, found \"{}\"", item);
    const std::string name = item.substr(0, equals);
    if (name != "files") require_format("--expect", *workspace.registry, name);
    expected.emplace_back(name, *count);
  }
  return expected;
}

}  // namespace tor::cli
