#pragma once

#include "harness/jobs/report/model.hpp"

namespace tor::report {

/// "21/21".
std::string identical_of(const RebuildCounts& counts);

/// "21/21 invk entries and 12/12 files": the format under review comes first.
std::string headline_counts(const Results& results);

/// "97.5% of the invk bytes are typed or derived". Empty if the format under review has no bytes.
std::string share_clause(const Results& results);

/// The counts and the share, as sentences.
std::string counts_sentences(const Results& results);

/// What follows the verdict at the top of a report: the counts, the share and the reasons.
std::string headline(const Report& report);

/// Why the report is not safe to post. Empty if it is.
std::string posting_sentence(const Report& report);

std::size_t count_facts(const NamedList<FactResult>& facts, std::string_view result);

/// Rules by how their probes went.
struct ProbeCounts {
  explicit ProbeCounts(const NamedList<RuleProbes>& probes);

  std::size_t held = 0;
  std::size_t failed = 0;
  std::size_t untried = 0;
  std::size_t damaged = 0;  ///< The copies that were tried.
};

/// The carried bytes that belong to no format.
std::uint64_t bytes_of_unknown_entries(const Results& results);

/// How many identical entries of each format have no typed byte. Empty if none has.
std::string untyped_sentence(const Results& results);

/// The builds that claims are made for and that the sources are not known to be of.
std::vector<std::string> other_builds(const Results& results);

/// What the sources are, and so what the report cannot confirm.
std::string provenance_sentence(const Results& results);

/// The run in a few plain sentences.
std::vector<std::string> summary_sentences(const Report& report);

/// One line of Markdown, which fits in a table cell.
std::string method_paragraph(const Report& report);

/// A Markdown code span that is safe in a table cell.
std::string markdown_code(std::string_view text);

}  // namespace tor::report
