#pragma once

#include "harness/jobs/report/model.hpp"
#include "harness/support/files.hpp"

/// A report's JSON file: an unsigned in-toto Statement v1 with the test-result predicate.
namespace tor::report {

Json statement_of(const Report& report);

struct StoredReport {
  Report report;
  Json results;    ///< As the file has them, which is what its seal covers.
  Json statement;  ///< The whole file.
  Json unedited;   ///< The statement that those results give.
};

/// Throws Failure if the file is not a report that this program can read.
StoredReport read_report(const fs::path& path);

/// Whether a file is one of the three forms of some report.
bool is_report_file(const fs::path& path);

}  // namespace tor::report
