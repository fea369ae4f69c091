#pragma once

#include "harness/jobs/report/changes.hpp"
#include "harness/jobs/report/model.hpp"
#include "harness/support/files.hpp"

/// A report's JSON file: an in-toto Statement v1 with the test-result predicate.
namespace tor::report {

inline constexpr std::string_view index_name = "index.md";

/// The first line of an index, which tells it from a file of the user's.
inline constexpr std::string_view index_mark = "<!-- Each tor report writes this file anew. -->";

std::string statement_text(const Report& report);

struct StoredReport {
  Report report;
  Json results;               ///< As the file has them, which is what its seals cover.
  std::vector<Change> edits;  ///< From what the file has to what its other parts give.
  std::string sha256;         ///< Of the file.
};

/// Throws Json::Error if it is not a report that this program can read.
StoredReport parse_report(std::string_view text);

/// The same, but throws Failure.
StoredReport read_report(const fs::path& path);

/// A file's text with CRLF as LF, because a checkout on Windows is no edit.
std::string read_with_lf(const fs::path& path);

/// Whether a file is one of the three forms of some report, its signature, or a folder's index.
bool is_report_file(const fs::path& path);

}  // namespace tor::report
