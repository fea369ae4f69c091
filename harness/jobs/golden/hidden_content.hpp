#pragma once

#include "harness/corpus/workspace.hpp"

namespace tor {

/// Keeps the bytes of sources out of what a hashes-only run prints. Otherwise it changes nothing.
class ContentFilter {
 public:
  ContentFilter(const Workspace& given, bool hides);

  /// What the sources must be loaded with: the given one would quote them, to say why a page
  /// applied to nothing.
  const Workspace& workspace() const { return workspace_; }

  Problem shown(Problem problem) const;

  /// Adds the warnings that the given workspace does not know of. Call it once all is loaded.
  void finish(Outcome& outcome) const;

 private:
  Workspace workspace_;
  std::shared_ptr<PageUse> shown_use_;
  bool hides_;
};

}  // namespace tor
