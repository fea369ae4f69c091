#pragma once

#include <set>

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
  Json results;               ///< As the file has them.
  std::vector<Change> edits;  ///< From what the file has to what its other parts give.
  std::string sha256;         ///< Of the file.

  /// Keys of the results that its program recorded in other cases than this one does. Their
  /// values can be compared only where both have one.
  std::set<std::string> unmatched_keys;

  /// From its results to those of a run, wording aside.
  std::vector<Change> changes_to(const Results& run) const;
};

// The parts of a statement, for the reader of each version.

/// `predicate.tor`, and the results in it. They throw Json::Error.
const Json& extension_of(const Json& statement);
Json results_in(const Json& extension);

/// The start of `predicate.tor`. `about` and `results` are the report's own, as they are stored.
Json sealed_results(std::int64_t version, const Report& report, const Json& about,
                    const Json& results);

/// Adds the rest of `predicate.tor`, and the hash of it all.
void seal_the_rest(const Report& report, Json& extension);

Json statement_around(Json extension, const Report& report, const Report::Tests& tests,
                      std::string_view verdict);

/// Throws Json::Error if it is not a report that this program can read.
StoredReport parse_report(std::string_view text);

/// The same, but throws Failure.
StoredReport read_report(const fs::path& path);

/// A file's text with CRLF as LF, because a checkout on Windows is no edit.
std::string read_with_lf(const fs::path& path);

/// Whether a file is one of the three forms of some report, its signature, or a folder's index.
bool is_report_file(const fs::path& path);

}  // namespace tor::report
