#pragma once

#include "harness/verify/check.hpp"

namespace tor {

struct Counts {
  std::size_t identical = 0;
  std::size_t different = 0;
  std::size_t refused = 0;

  std::size_t total() const { return identical + different + refused; }
  void add(Verdict verdict);
  Json json() const;
};

struct FormatTotals {
  const Format* format = nullptr;
  Counts counts;
  Tally tally;
  std::uint64_t reused = 0;
  std::size_t untyped = 0;       ///< Identical entries with no typed byte. Containers do not count.
  std::size_t listed = 0;        ///< Entries that the page requires of a whole game folder.
  std::size_t listed_found = 0;  ///< How many of those were in these files.
};

/// The results of a run, added up.
struct Totals {
  Counts files;
  std::size_t skipped = 0;
  std::vector<FormatTotals> formats;  ///< Those that were met, in the registry's order.
  Tally tally;
  std::uint64_t reused = 0;
  std::vector<CarriedPart> carried;
  std::size_t carried_entries = 0;
  std::size_t not_decoded = 0;
  std::size_t streams_reused = 0;
  std::size_t streams_compressed = 0;
  std::map<std::string, std::size_t> layout_notes;
  std::map<std::string, std::size_t> zlib_settings;

  Totals(const Registry& registry, const std::vector<FileResult>& results);
  const FormatTotals* find(std::string_view format) const;
};

Json tally_json(const Tally& tally);

/// --expect: the number of entries of each format, or of "files".
using Expectations = std::vector<std::pair<std::string, std::size_t>>;

/// Adds a problem if nothing was verified, or if a count is not as expected.
void require_counts(const Workspace& workspace, const Totals& totals, const Expectations& expected,
                    Outcome& outcome);

/// The outcome of a round trip or a read-back.
Outcome summarise(const Workspace& workspace, const Corpus& corpus,
                  const std::vector<FileResult>& results, const Expectations& expected);

}  // namespace tor
