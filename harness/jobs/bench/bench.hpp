#pragma once

#include "harness/corpus/workspace.hpp"

namespace tor::bench {

struct Options {
  std::size_t repeats = 7;
  std::vector<std::pair<std::string, std::string>> commands;  ///< For a shell, by name.
  std::optional<fs::path> against;                            ///< The JSON of an earlier run.
};

/// Times the floor, the round trip and its stages on these files, and gives each as a ratio.
Outcome benchmark(const Workspace& workspace, const std::vector<fs::path>& paths,
                  const Options& options);

}  // namespace tor::bench
