#pragma once

#include "harness/jobs/cross_check/edit_targets.hpp"
#include "harness/support/outcome.hpp"

namespace tor::cross {

/// What became of one edit.
struct EditResult {
  enum class End {
    accepted,
    rejected,
    failed,   ///< The reader crashed, hung or flooded.
    refused,  ///< By `build`, so the reader never saw it.
  };

  End end = End::accepted;
  std::string_view kind;  ///< As Edit::kind.
  Problem problem;        ///< Has only its entry if the edit was accepted.
};

struct TargetResults {
  EditTarget target;
  bool has_sites = false;  ///< In some file that the reader accepts.
  std::vector<EditResult> edits;
};

/// Adds a line for each target, the problems, the summary and the JSON.
void report_edits(const std::vector<TargetResults>& targets, bool verbose, Outcome& outcome);

}  // namespace tor::cross
