#pragma once

#include "codec/base/bytes.hpp"
#include "codec/core/refusal.hpp"
#include "harness/support/json.hpp"

namespace tor {

namespace verdict {
inline constexpr std::string_view refused = "refused";
inline constexpr std::string_view different = "different";
inline constexpr std::string_view nothing_verified = "nothing_verified";
inline constexpr std::string_view unexpected_count = "unexpected_count";
/// A path could not be read. The other results stand, but the exit code is 2.
inline constexpr std::string_view unreadable = "unreadable";
/// The command could not run. Exit code 2.
inline constexpr std::string_view error = "error";
/// Listed with the problems, but fails nothing without --strict.
inline constexpr std::string_view warning = "warning";
}  // namespace verdict

struct Problem {
  std::string entry;  ///< Empty if it is about the whole run.
  std::string_view verdict;
  std::string message;
  std::string rule;
  std::optional<std::uint64_t> offset;
  std::string field;
  std::string place;  ///< Within the entry: "attack_turn_start id 6 step 1".
  std::string file;   ///< A text file at fault, such as edited rows.
  std::size_t line = 0;
  std::vector<std::string> details;         ///< More lines, such as a hex excerpt.
  bool folded = false;                      ///< Another line stands for it in the log.
  std::string_view if_allowed = "goes on";  ///< If it is a guard: see Guard.
  std::vector<std::string> show;  ///< The arguments with which `tor show` leads to a refusal.

  static Problem from(std::string entry, const Refusal& refusal);

  /// Whether the command could not do its job, which is not the same as a bad result.
  bool is_error() const { return verdict == verdict::unreadable || verdict == verdict::error; }

  /// With only what holds no game content: the entry, verdict, rule, offset and field.
  Problem without_content() const;

  /// One line, without the details.
  std::string text() const;
  Json json() const;
};

/// "000078  31 00 [00] ff ff": a few bytes around a field. `base` is the offset of `bytes`.
std::string hex_excerpt(ByteSpan bytes, std::size_t offset, std::size_t size,
                        std::uint64_t base = 0, std::size_t around = 4);

/// All that a command found. Only cli/ prints it.
struct Outcome {
  std::vector<std::string> causes;   ///< What lies behind many problems. The log starts with them.
  std::vector<std::string> notes;    ///< Context. Not printed with --quiet.
  std::vector<std::string> listing;  ///< A line for each file. Not printed with --quiet.
  std::vector<std::string> body;     ///< What was asked for, such as a query's rows.
  std::vector<Problem> problems;
  std::vector<Problem> guards;    ///< Workspace::conclude() makes each a problem, or a warning.
  std::vector<Problem> left_out;  ///< Those past the cap, which only --junit lists.
  std::vector<std::string> summary;
  std::vector<std::string> warnings;  ///< For standard error.
  std::vector<std::string> checked;   ///< The entries that were checked, for --junit.
  Json json = Json::Object();         ///< The command's own keys for --json.

  /// All of standard output, in place of `body`, for data such as CSV. Everything else then goes
  /// to standard error.
  std::optional<std::string> data;
  bool verbatim = false;  ///< The user asked for `data` without any escapes.

  bool strict = false;  ///< Problems that are only warnings fail too.

  bool fails(const Problem& problem) const { return strict || problem.verdict != verdict::warning; }
  int exit_code() const;
  bool ok() const { return exit_code() == 0; }
};

/// Moves the items of `more` to the end of `list`.
template <class T>
void append(std::vector<T>& list, std::vector<T> more) {
  list.insert(list.end(), std::make_move_iterator(more.begin()),
              std::make_move_iterator(more.end()));
}

}  // namespace tor
