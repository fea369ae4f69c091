#pragma once

#include <algorithm>
#include <set>

#include "harness/support/outcome.hpp"

namespace tor {

/// A reason to stop a command that could go on, but would then give a wrong result or lose
/// something. A job adds what raise() returns to Outcome::guards, and writes only if
/// Workspace::passes(). So the command exits 1 and writes nothing, unless the user lifts the guard.
struct Guard {
  Rule rule;
  std::string_view stops;  ///< For --help: "a rows file that is now empty".

  /// What the command does if it is lifted. The message ends with "--allow RULE" and this.
  std::string_view if_allowed = "goes on";

  Problem raise(std::string entry, std::string message) const {
    return {.entry = std::move(entry),
            .verdict = verdict::refused,
            .message = std::move(message),
            .rule = std::string(rule),
            .if_allowed = if_allowed};
  }

  /// For a fault in a text file, such as edited rows. `line` is 0 for the whole file.
  Problem raise_in(std::string file, std::size_t line, std::string entry,
                   std::string message) const {
    Problem problem = raise(std::move(entry), std::move(message));
    problem.file = std::move(file);
    problem.line = line;
    return problem;
  }
};

/// The guards that the user has lifted.
struct Allowed {
  std::set<std::string, std::less<>> rules;  ///< By --allow.
  bool all = false;                          ///< By --force.

  bool names(Rule rule) const { return rules.contains(rule); }
  bool lifts(Rule rule) const { return all || names(rule); }
  bool lifts_all(const std::vector<Problem>& guards) const {
    return std::ranges::all_of(guards, [&](const Problem& guard) { return lifts(guard.rule); });
  }
};

}  // namespace tor
