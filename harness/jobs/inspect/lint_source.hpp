#pragma once

#include "codec/core/surroundings.hpp"
#include "harness/jobs/inspect/lint_baseline.hpp"

namespace tor {

struct LintContext {
  const Workspace& workspace;
  const Corpus& corpus;
  const GameFiles& story;
  const LintBaseline* baseline = nullptr;
  Overlay overlay;  ///< Of the corpus.
};

struct Linted {
  bool known_format = false;
  std::vector<EntryFinding> findings;
  std::uint64_t in_baseline = 0;
  std::vector<Problem> problems;
  std::vector<Problem> guards;
  std::vector<std::string> warnings;
};

/// Lints a source, and each archive in it as its folder would be. `twin` is an earlier source of
/// the same name. The entries of the findings count from the whole file.
Linted lint_source(const LintContext& context, const Source& source, const Source* twin);

}  // namespace tor
