#include <fmt/format.h>

#include "codec/core/decode.hpp"
#include "harness/cli/command.hpp"

namespace tor::cli {
namespace {

constexpr std::uint64_t most_jobs = 1024;
constexpr std::uint64_t largest_limit = std::uint64_t{1} << 48;
// Layers are decoded by recursion, which the stack bounds.
constexpr std::uint64_t deepest = 256;

std::string show_amount(std::uint64_t amount) {
  return amount % Limits::mebibyte == 0 ? fmt::format("{}M", amount / Limits::mebibyte)
                                        : std::to_string(amount);
}

}  // namespace

std::vector<Argument> common_arguments() {
  std::vector<Argument> arguments{
      {"--docs", "DIR", "Take tables from the pages in DIR/formats/, over the built-in ones"},
      {"--root", "DIR", "Name files relative to DIR"},
      {"--as", "NAME", "Read each given file as this format, without recognising it"},
      {"--format", "NAME", "Decode only this format and its containers"},
      {.name = "--exclude",
       .value = "GLOB",
       .help = "Leave out the files, folders and archive members that match",
       .repeats = true},
      {.name = "--jobs",
       .value = "N",
       .help = "Files to work on at once (default: one for each core)",
       .most = most_jobs},
      {.name = "--allow",
       .value = "RULE",
       .help = "Lift the guard of this name, which would stop the command",
       .repeats = true},
      {"--strict", "", "Fail if there is any warning"},
      {"--no-strict", "", "Do not, even if tor.toml says so"},
      {"--no-config", "", "Do not read tor.toml"},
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
    arguments.push_back({.name = std::string(limit.flag),
                         .value = "N",
                         .help = fmt::format("Most {} (default: {})", limit.bounds,
                                             show_amount(Limits().*limit.value)),
                         .most = limit.value == &Limits::depth ? deepest : largest_limit});
  }
  return arguments;
}

Argument paths_argument() {
  return {"PATH", "", "Files, folders to search, or FILE#N for one entry", true, true};
}

Argument whole_files_argument() {
  return {"PATH", "", "Files, or folders to search; FILE#N stands for its whole file", true, true};
}

Argument paths_or_exports_argument() {
  return {"PATH", "", "Files, folders to search, exports, or FILE#N for one entry", true, true};
}

Argument expect_argument() {
  return {"--expect", "FORMAT=N", "Fail unless there are exactly N entries of FORMAT, or N files",
          false, true};
}

Argument junit_argument() {
  return {"--junit", "FILE", "Also write the results as JUnit XML"};
}

}  // namespace tor::cli
