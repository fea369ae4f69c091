#pragma once

#include "harness/verify/totals.hpp"

namespace tor::report {

/// The name of a review that was given none, which any number of reports can have.
inline constexpr const char* unnumbered = "unnumbered";

inline constexpr Guard warned_guard{"report.warned", "--check or --verify of a WARNED report",
                                    "accepts it"};
inline constexpr Guard edited_guard{"report.since_edited", "--since a report that was edited",
                                    "lists the changes anyway"};

/// What to run on, and what to check its origin against.
struct Inputs {
  std::vector<fs::path> paths;
  Expectations expected;
  std::optional<fs::path> golden;
  std::optional<fs::path> executable;
};

struct WriteOptions {
  fs::path out;
  std::string review;
  std::string reviewer;
  std::vector<std::string> command;  ///< The words after the program's name.
  std::optional<fs::path> since;
  bool include_content = false;
  bool force = false;
  bool recompress = false;
  std::vector<std::string> warnings;  ///< About the command line.
};

/// Runs every check and writes the three forms of a report, whether it passes or fails.
Outcome write_report(const Workspace& workspace, const Inputs& inputs, const WriteOptions& options);

/// Runs a stored report's checks again. It holds if it passed and every result is the same.
Outcome verify_report(const Workspace& workspace, const Inputs& inputs, const fs::path& file);

/// Needs no data. Says in words what changed, and fails only if a report was edited.
Outcome compare_reports(const fs::path& earlier, const fs::path& later);

/// Needs no data. It holds if the report passed, and its formats have the same code and tables
/// here.
Outcome check_report(const Workspace& workspace, const Expectations& expected,
                     const fs::path& file);

}  // namespace tor::report
