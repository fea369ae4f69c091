#pragma once

#include "harness/jobs/report/pages.hpp"
#include "harness/support/files.hpp"

namespace tor::report {

inline constexpr std::int64_t report_format_version = 1;

/// A report as its JSON holds it.
struct Report {
  Json about;  ///< Who, when and how: none of it changes a result.
  std::string codec_sha256;
  Json results;  ///< See Survey.

  /// The names of its checks, by how they went.
  struct Tests {
    std::vector<std::string> passed;
    std::vector<std::string> warned;  ///< Those that there was nothing to try on, and the like.
    std::vector<std::string> failed;
  };
  Tests tests() const;
  bool passed() const { return tests().failed.empty(); }

  /// An unsigned in-toto Statement v1 with the test-result predicate.
  Json statement() const;
};

struct StoredReport {
  Report report;
  Json statement;
};

/// Throws Failure if the file is not a report that this program can read.
StoredReport read_report(const fs::path& path);

/// Whether a file is one of the three forms of some report.
bool is_report_file(const fs::path& path);

/// Results without their prose.
Json comparable(Json results);

}  // namespace tor::report
