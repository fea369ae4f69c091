#pragma once

#include <atomic>
#include <deque>

#include "harness/support/outcome.hpp"

namespace tor {

/// The patterns of --exclude. Threads may share it.
class Exclusions {
 public:
  /// Throws Failure if it is empty.
  void add(const std::string& glob);

  /// They are a project's settings, which hold for all of its runs and may be only a precaution.
  bool may_match_nothing = false;

  /// Whether a file, or a folder above it, is excluded. `name` is its path from the top of its
  /// folder or archive. A pattern may also spell that top, as `root`.
  bool excludes(std::string_view name, std::string_view root = {}) const;

  /// Says which patterns left something out, and warns of the others.
  void report(Outcome& outcome) const;

 private:
  struct Pattern {
    std::string glob;
    std::vector<std::string> names;
    mutable std::atomic<bool> matched = false;
  };

  std::deque<Pattern> patterns_;
};

}  // namespace tor
