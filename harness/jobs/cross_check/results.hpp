#pragma once

#include "harness/corpus/workspace.hpp"

namespace tor::cross {

inline constexpr std::string_view rows_differ = "rows_differ";
inline constexpr std::string_view rows_missing = "rows_missing";
inline constexpr std::string_view bytes_differ = "bytes_differ";
inline constexpr std::string_view wrongly_refused = "wrongly_refused";
inline constexpr std::string_view lenient = "lenient";
inline constexpr std::string_view command_failed = "command_failed";
inline constexpr std::string_view edit_rejected = "edit_rejected";

/// One entry of the format that is being checked.
struct Subject {
  const Workspace& workspace;
  const std::string& file;
  const Node& node;

  std::string name() const { return file + node.entry; }
};

struct Score {
  std::size_t total = 0;
  std::size_t passed = 0;

  void add(bool pass) {
    ++total;
    if (pass) ++passed;
  }
  void add(const Score& other) {
    total += other.total;
    passed += other.passed;
  }
};

/// What some entries showed.
struct Results {
  Score rows;
  Score bytes;
  std::map<std::string, Score> probes;  ///< By rule.
  std::size_t unprobed = 0;             ///< Entries that the command did not decode when sound.
  std::size_t in_stock_layout = 0;      ///< Entries that it rebuilt without their layout notes.
  std::vector<std::string> entries;
  std::vector<Problem> problems;
};

}  // namespace tor::cross
