#pragma once

#include "harness/jobs/report/pages.hpp"
#include "harness/store/source_lock.hpp"
#include "harness/verify/check.hpp"

namespace tor::report {

/// What is known of where the sources came from.
struct Origin {
  bool synthetic = false;
  std::string executable_sha256;  ///< Empty if none was given.

  /// How many files match, or hold an entry that matches, each published edition.
  std::map<std::string, std::size_t> editions;
  std::size_t files_of_no_edition = 0;  ///< Of a known format, and not a published entry.

  /// Each entry that matches a published hash, and the name of the real entry.
  std::vector<std::pair<std::string, std::string>> published;

  std::optional<LockComparison> golden;

  /// The builds that the sources can be said to be of. None if they are synthetic.
  PageSet builds(const Spec& spec) const;
  Provenance provenance(const Spec& spec) const;
};

/// Whether a SYNTHETIC.md lies in or above the folder of any source.
bool has_synthetic_source(const std::vector<Source>& sources);

LockComparison compare_with_lock(const Corpus& corpus, const std::vector<FileResult>& files,
                                 const Lock& lock);

}  // namespace tor::report
